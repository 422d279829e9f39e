#include "fuse/guess_camera.h"

#include "base/sort.h"
#include "import/capture/records.h"

enum { SAMPLES = 1024, FRAMES = 5, KNOWN_WIDTH = 640 };

static const float AGREEMENT_M = 0.02F;

float guess_depth_scale(const Sequence *sequence, float far_m) {
    DepthFrame frame = {0};
    float depths[SAMPLES];
    size_t count = 0;
    for (size_t i = 0; i < min_size(sequence->frames.count, FRAMES) && count == 0; i++) {
        const FrameFiles files = {.depth = sequence->frames.items[i].depth, .pose = affine_identity()};
        if (!depth_frame_read(&frame, &files, &(DepthSettings){.units_a_metre = 1000, .far_m = INFINITY}, &(Error){""}))
            continue;
        for (size_t k = 0; k < SAMPLES; k++) {
            depths[count] = frame.depths.items[records_sample_at(k, frame.depths.count)];
            count += depths[count] > 0;
        }
    }
    depth_frame_free(&frame);
    sort_floats(depths, count);
    return count > 0 && depths[count / 2] > far_m ? 5000 : 1000;
}

/* How many of some points of one frame the other has at the same depth. */
static size_t count_agreeing(const DepthFrame *from, const DepthFrame *to) {
    const Intrinsics *camera = &to->intrinsics;
    size_t count = 0;
    for (size_t k = 0; k < SAMPLES; k++) {
        const int pixel = (int)records_sample_at(k, from->depths.count);
        const float depth = from->depths.items[pixel];
        const Vec3 point = depth_frame_point(from, pixel % from->width, pixel / from->width, depth);
        const Vec3 seen = affine_covector(&to->pose, vec3_sub(point, to->pose.origin));
        const int x = floor_to_int(seen.x / seen.z * camera->fx + camera->cx + 0.5F);
        const int y = floor_to_int(seen.y / seen.z * camera->fy + camera->cy + 0.5F);
        count += depth > 0 && seen.z > AGREEMENT_M && x >= 0 && y >= 0 && x < to->width && y < to->height &&
                 fabsf(to->depths.items[y * to->width + x] - seen.z) < AGREEMENT_M;
    }
    return count;
}

static size_t agreement_by(Intrinsics camera, DepthFrame *frames, size_t count) {
    size_t agreeing = 0;
    for (size_t i = 0; i < count; i++)
        frames[i].intrinsics = camera;
    for (size_t i = 0; i < count * count; i++)
        agreeing += i / count == i % count ? 0 : count_agreeing(&frames[i / count], &frames[i % count]);
    return agreeing;
}

Intrinsics guess_intrinsics(const Sequence *sequence, DepthSettings settings) {
    static const Intrinsics KNOWN[] = {
        {585, 585, 320, 240},             /* 7-Scenes */
        {481.2F, -480, 319.5F, 239.5F},   /* ICL-NUIM, whose Y points up */
        {481.2F, 480, 319.5F, 239.5F},    /* the same, with its poses turned */
        {577.9F, 577.9F, 319.5F, 239.5F}, /* ScanNet */
    };
    DepthFrame frames[FRAMES] = {0};
    size_t count = 0;
    for (size_t i = 0; i < min_size(sequence->frames.count, FRAMES); i++) {
        FrameFiles files = sequence->frames.items[i * min_size(max_size(sequence->frames.count / FRAMES, 1), 30)];
        files.color = NULL;
        count +=
            depth_frame_read(&frames[count], &files, &settings, &(Error){""}) && frames[count].width == KNOWN_WIDTH;
    }
    Intrinsics best = {0};
    size_t to_beat = 2 * agreement_by(frames->intrinsics, frames, count) + SAMPLES / 4;
    for (const Intrinsics *camera = KNOWN; camera < KNOWN + COUNT_OF(KNOWN); camera++) {
        const size_t agreeing = agreement_by(*camera, frames, count);
        best = agreeing > to_beat ? *camera : best;
        to_beat = max_size(agreeing, to_beat);
    }
    for (size_t i = 0; i < FRAMES; i++)
        depth_frame_free(&frames[i]);
    return best;
}
