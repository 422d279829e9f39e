#include "support/depth_frames.h"

#include <sys/stat.h>

#include "base/error.h"
#include "base/random.h"
#include "support/check.h"

static FILE *open_in(const char *mode, const char *folder, const char *format, ...) PRINTF_LIKE(3);

static FILE *open_in(const char *mode, const char *folder, const char *format, ...) {
    char path[512];
    const int length = snprintf(path, sizeof path, "%s/", folder);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(path + length, sizeof path - length, format, arguments);
    va_end(arguments);
    char *slash = strrchr(path, '/');
    *slash = 0;
    mkdir(folder, 0777);
    mkdir(path, 0777);
    *slash = '/';
    FILE *file = fopen(path, mode);
    CHECK(file, "cannot write %s", path);
    return file;
}

static void store_big(uint8_t *bytes_out, uint32_t value) {
    for (int i = 0; i < 4; i++)
        bytes_out[i] = (uint8_t)(value >> (24 - 8 * i));
}

/* `chunk` has room for its length before its name, and for its checksum after its `size` bytes. */
static void put_chunk(FILE *file, uint8_t *chunk, size_t size) {
    uint32_t table[256];
    for (uint32_t i = 0; i < 256; i++) {
        table[i] = i;
        for (int bit = 0; bit < 8; bit++)
            table[i] = table[i] >> 1 ^ (table[i] & 1 ? 0xEDB88320U : 0);
    }
    uint32_t crc = ~0U;
    for (size_t i = 4; i < 8 + size; i++)
        crc = crc >> 8 ^ table[(crc ^ chunk[i]) & 255];
    store_big(chunk, size);
    store_big(chunk + 8 + size, ~crc);
    fwrite(chunk, 12 + size, 1, file);
}

/* 16-bit grey for 2 bytes a pixel, and colour for 3. Each row is a stored block. It closes the file. */
static void put_png(FILE *file, const uint8_t *pixels, int width, int height, int pixel_bytes) {
    const size_t row = (size_t)width * pixel_bytes;
    uint8_t header[25] = {[4] = 'I', 'H', 'D', 'R', [16] = pixel_bytes == 2 ? 16 : 8, pixel_bytes == 2 ? 0 : 2};
    store_big(header + 8, width);
    store_big(header + 12, height);
    uint8_t *data = calloc(18 + (row + 6) * height, 1);
    CHECK(data, "out of memory");
    memcpy(data + 4, (uint8_t[]){'I', 'D', 'A', 'T', 0x78, 1}, 6);
    uint8_t *at = data + 10;
    uint64_t sums[2] = {1, 0};
    for (int y = 0; y < height; y++, at += row + 6) {
        memcpy(at, (uint8_t[]){y + 1 == height, row + 1, (row + 1) >> 8, ~(row + 1), ~(row + 1) >> 8}, 5);
        memcpy(at + 6, pixels + y * row, row);
        for (size_t i = 5; i < row + 6; i++)
            sums[1] += sums[0] += at[i];
    }
    store_big(at, sums[1] % 65521 << 16 | sums[0] % 65521);
    fputs("\x89PNG\r\n\x1A\n", file);
    put_chunk(file, header, 13);
    put_chunk(file, data, 6 + (row + 6) * height);
    put_chunk(file, (uint8_t[12]){[4] = 'I', 'E', 'N', 'D'}, 0);
    free(data);
    fclose(file);
}

/* The cameras lie on a spiral, 0.9 m from the centre. Each is turned about X by its pitch, and then about Y. */
static Affine pose_of(int frame, int count, float quaternion_out[4]) {
    const float pitch = asinf(1 - (2 * (float)frame + 1) / (float)count) + PI;
    const float yaw = 2.39996F * (float)frame;
    Affine pose = affine_compose(affine_rotation(vec3(0, yaw, 0)), affine_rotation(vec3(pitch, 0, 0)));
    pose.origin = vec3_along(BALL_CENTER, pose.z, -0.9F);
    const float q[4] = {cosf(yaw / 2) * sinf(pitch / 2), sinf(yaw / 2) * cosf(pitch / 2),
                        -sinf(yaw / 2) * sinf(pitch / 2), cosf(yaw / 2) * cosf(pitch / 2)};
    memcpy(quaternion_out, q, sizeof q);
    return pose;
}

static void put_pictures(FILE *depth_file, FILE *color_file, BallCapture capture, const Affine *pose, Random random) {
    const int width = capture.width;
    const int height = width * 3 / 4;
    uint8_t *depths = calloc((size_t)width * height, 2);
    uint8_t *colors = calloc((size_t)width * height, 3);
    CHECK(depths && colors, "out of memory");
    for (int i = 0; i < width * height; i++) {
        const int y = i / width - height / 2;
        const int x = i % width - width / 2;
        const Vec3 ray = {(float)x / (float)width, (float)y / (float)width, 1};
        const float under_root = square(0.9F) - vec3_dot(ray, ray) * (square(0.9F) - square(BALL_RADIUS));
        if (under_root < 0)
            continue;
        const float depth = (0.9F - sqrtf(under_root)) / vec3_dot(ray, ray);
        const float normal =
            sqrtf(-2 * logf(random_between(&random, 1e-9F, 1))) * cosf(random_between(&random, 0, 2 * PI));
        const long units =
            lroundf((depth + capture.noise_m * normal) * (capture.layout == LAYOUT_TUM ? 5000.0F : 1000.0F));
        memcpy(&depths[(size_t)2 * i], (uint8_t[]){units >> 8, units}, 2);
        colors[3 * i + (affine_point(pose, vec3_scale(ray, depth)).y > BALL_CENTER.y ? 0 : 2)] = 200;
    }
    put_png(depth_file, depths, width, height, 2);
    put_png(color_file, colors, width, height, 3);
    free(depths);
    free(colors);
}

static void put_matrix(FILE *file, const Affine *pose) {
    for (int row = 0; row < 3; row++)
        fprintf(file, "%.9g %.9g %.9g %.9g\n", vec3_axis(pose->x, row), vec3_axis(pose->y, row),
                vec3_axis(pose->z, row), vec3_axis(pose->origin, row));
    fputs("0 0 0 1\n", file);
}

/* TUM's lists have times of their own, and more poses than pictures. */
static void put_pose(const char *folder, FrameLayout layout, int frame, const Affine *pose, const float q[4]) {
    static const char *const LISTS[] = {"", "groundtruth.txt", "trajectory.log", "poses.txt"};
    FILE *file = layout == LAYOUT_SEVEN_SCENES ? open_in("w", folder, "frame-%06d.pose.txt", frame)
                                               : open_in("a", folder, "%s", LISTS[layout]);
    if (layout == LAYOUT_TUM)
        fprintf(file, "%d.95 9 9 9 0 0 0 1\n%d.01 ", 1305031228 + frame, 1305031229 + frame);
    if (layout == LAYOUT_REDWOOD)
        fprintf(file, "%d %d %d\n", frame, frame, frame + 1);
    if (layout == LAYOUT_SEVEN_SCENES || layout == LAYOUT_REDWOOD)
        put_matrix(file, pose);
    else
        fprintf(file, "%.9g %.9g %.9g %.9g %.9g %.9g %.9g\n", pose->origin.x, pose->origin.y, pose->origin.z, q[0],
                q[1], q[2], q[3]);
    fclose(file);
    for (int i = 0; i < 2 && layout == LAYOUT_TUM; i++) {
        file = open_in("a", folder, "%s", i ? "rgb.txt" : "depth.txt");
        fprintf(file, "%d.0%d %s/%d.png\n", 1305031229 + frame, 2 * i, i ? "color" : "depth", frame);
        fclose(file);
    }
}

void write_ball_frames(const char *folder, BallCapture capture, int first, int end) {
    FILE *file = open_in("w", folder, "camera-intrinsics.txt");
    fprintf(file, "%d 0 %d\n0 %d %d\n0 0 1\n", capture.width, capture.width / 2, capture.width, capture.width * 3 / 8);
    fclose(file);
    const bool is_flat = capture.layout == LAYOUT_SEVEN_SCENES;
    for (int frame = first; frame < end; frame++) {
        float quaternion[4];
        const Affine pose = pose_of(frame, capture.frame_count, quaternion);
        put_pictures(open_in("w", folder, is_flat ? "frame-%06d.depth.png" : "depth/%d.png", frame),
                     open_in("w", folder, is_flat ? "frame-%06d.color.png" : "color/%d.png", frame), capture, &pose,
                     (Random){frame, 0});
        put_pose(folder, capture.layout, frame, &pose, quaternion);
    }
}

double ball_error_m(const Mesh *mesh) {
    double sum = 0;
    for (size_t i = 0; i < mesh->positions.count; i++)
        sum += square(vec3_length(vec3_sub(mesh->positions.items[i], BALL_CENTER)) - BALL_RADIUS);
    return sqrt(sum / (double)mesh->positions.count);
}
