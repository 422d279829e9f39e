/* Colours into L*a*b*, to judge how they differ. */
#include "base/kernel_set.h"
#include "base/lanes_lab.h"
#include "sample/kernel.h"

PackLabs WITH_SET(pack_labs, KERNEL_SET);
FindEdges WITH_SET(find_edges, KERNEL_SET);

/* Of the colours from `first` on, as a display would show them. Lanes past the last repeat it. What is transparent
 * counts as grey, so that a black thing has an outline against it. */
KERNEL_INLINE Lanes3 shown_labs(const Rgb *colors, size_t first, size_t count) {
    const LaneRecords records = lane_records_from(colors, sizeof *colors, first, count);
    const Lanes4 color = records_float4(&records, 0);
    const Lanes backdrop = color.w * 0.2F;
    return lanes3_lab_from_rgb((Lanes3){lanes_saturate(color.xyz.x + backdrop), lanes_saturate(color.xyz.y + backdrop),
                                        lanes_saturate(color.xyz.z + backdrop)});
}

KERNEL_INLINE LaneInts in_steps(Lanes value, float lowest) {
    return ints_from_lanes((value - lowest) * (float)LAB_STEPS + 0.5F);
}

void WITH_SET(pack_labs, KERNEL_SET)(const Rgb *colors, size_t count, PackedLab *labs_out) {
    for (size_t first = 0; first < count; first += LANE_COUNT) {
        const Lanes3 lab = shown_labs(colors, first, count);
        const LaneInts packed =
            in_steps(lab.x, 0) | in_steps(lab.y, -128) << LAB_BITS | in_steps(lab.z, -128) << 2 * LAB_BITS;
        memcpy(labs_out + first, &packed, sizeof packed);
    }
}

enum { ROW_LENGTH = TILE_SIZE + LANE_COUNT };

/* A row of a tile, from the pixel before its first. */
typedef struct LabRow {
    float planes[3][ROW_LENGTH + 1];
} LabRow;

KERNEL_INLINE Lanes3 labs_in(const LabRow *row, int x) {
    return (Lanes3){lanes_load(&row->planes[0][x + 1]), lanes_load(&row->planes[1][x + 1]),
                    lanes_load(&row->planes[2][x + 1])};
}

static void read_row(const Image *picture, int left, int y, LabRow *row_out) {
    const Rgb *colors = image_row(picture, clamp_i(y, 0, picture->height - 1));
    for (int x = -1; x < ROW_LENGTH - 1; x += LANE_COUNT) {
        const int first = max_i(x, -left); /* the picture's first pixel has none before it */
        const int column = left + first;
        const Lanes3 lab = shown_labs(colors, (size_t)column, (size_t)picture->width);
        lanes_store(&row_out->planes[0][first + 1], lab.x);
        lanes_store(&row_out->planes[1][first + 1], lab.y);
        lanes_store(&row_out->planes[2][first + 1], lab.z);
    }
    for (int plane = 0; plane < 3 && left == 0; plane++)
        row_out->planes[plane][0] = row_out->planes[plane][1];
}

void WITH_SET(find_edges, KERNEL_SET)(const Image *picture, Point origin, float contrast,
                                      uint64_t rows_out[TILE_SIZE]) {
    LabRow rows[3];
    read_row(picture, origin.x, origin.y - 1, &rows[0]);
    read_row(picture, origin.x, origin.y, &rows[1]);
    for (int y = 0; y < min_i(TILE_SIZE, picture->height - origin.y); y++) {
        read_row(picture, origin.x, origin.y + y + 1, &rows[(y + 2) % 3]);
        const LabRow *row = &rows[(y + 1) % 3];
        rows_out[y] = 0;
        for (int x = 0; x < TILE_SIZE; x += LANE_COUNT) {
            const Lanes3 own = labs_in(row, x);
            const Lanes across =
                lanes_max(lanes3_distance2(own, labs_in(row, x - 1)), lanes3_distance2(own, labs_in(row, x + 1)));
            const Lanes upright = lanes_max(lanes3_distance2(own, labs_in(&rows[y % 3], x)),
                                            lanes3_distance2(own, labs_in(&rows[(y + 2) % 3], x)));
            rows_out[y] |= (uint64_t)lanes_bits(lanes_over(lanes_max(across, upright), square(contrast))) << x;
        }
    }
}
