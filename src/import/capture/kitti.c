/* A KITTI scan has no header, only four floats for each point: x, y, z and reflectance. nuScenes adds a fifth, the
 * laser's ring, and names its files .pcd.bin. */
#include <strings.h>

#include "import/bytes.h"
#include "import/capture/colmap.h"
#include "import/capture/point_table.h"

enum { CHECKED_FLOATS = 1024 };

static size_t floats_a_point(const char *path) {
    static const char NUSCENES[] = ".pcd.bin";
    const size_t length = strlen(path);
    return length >= strlen(NUSCENES) && strcasecmp(path + length - strlen(NUSCENES), NUSCENES) == 0 ? 5 : 4;
}

/* Many other things are named .bin. Their bytes, read as floats, are mostly huge or tiny. */
static bool looks_like_a_scan(Stream *stream) {
    const size_t count = min_size(CHECKED_FLOATS, stream->size / 4);
    size_t odd = 0;
    for (size_t i = 0; i < count && stream_fill(stream, 4 * count); i++) {
        const float size = fabsf(float_of_bits(load_32(stream->at + 4 * i, false)));
        odd += size > 1e7F || (size > 0 && size < 1e-20F);
    }
    return odd <= count / 16;
}

static bool read_scan(Model *model, Stream *stream) {
    static const char *const NAMES[] = {"x", "y", "z", "intensity", "ring"};
    const size_t width = floats_a_point(model->path);
    if (!looks_like_a_scan(stream))
        return FAIL(model->error, "is not a KITTI scan, which holds x, y, z and reflectance as floats");
    if (stream->size % (4 * width) != 0)
        return FAIL(model->error,
                    "has %zu bytes, but a KITTI scan has %zu for each point; it is cut short or not a scan",
                    stream->size, 4 * width);
    Column columns[COUNT_OF(NAMES)];
    for (size_t i = 0; i < width; i++)
        columns[i] = column_of(span_of(NAMES[i]), NUMBER_FLOAT32, 4 * i, 4 * width);
    model->up = UP_Z;
    model->hints.view = (Pose){{-5, 0, 7}, {12, 0, -1.5F}, .fov = 45}; /* from above the car, along the road */
    return point_table_read(model, stream, columns, width, stream->size / (4 * width));
}

bool kitti_read(Model *model) {
    if (colmap_is_file(model->path))
        return colmap_read(model);
    Stream stream;
    const bool ok = model_open_stream(model, &stream) &&
                    (read_scan(model, &stream) || FAIL(model->error, "%s: %s", model->path, model->error->message));
    stream_close(&stream);
    return ok;
}
