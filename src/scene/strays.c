#include "scene/strays.h"

#include "base/random.h"
#include "base/sort.h"

enum {
    BINS_PER_SIZE = 16, /* of the core */
    WIDEST_GAP = 2,     /* in bins, within the body */
};

static const float NEEDLE_RATIO = 8;       /* of its length to its base */
static const float SPIKE_REACH = 5;        /* times the size of the rest, if a tenth of the triangles or fewer do so */
static const float LONE_SPIKE_REACH = 100; /* and if more do */
static const float FAR_CLUSTER_GAP = 20;   /* times the size of the middle three fifths */

static Bounds endless_bounds(void) {
    return (Bounds){vec3_splat(-INFINITY), vec3_splat(INFINITY)};
}

static float size_of(Bounds box) {
    return vec3_max_abs(bounds_size(box));
}

/* The corner at a needle's tip, or 3 if the triangle is no needle. */
static int needle_tip(const Vec3 corners[3]) {
    for (int tip = 0; tip < 3; tip++) {
        const Vec3 base = corners[(tip + 1) % 3];
        if (vec3_max_abs(vec3_sub(corners[tip], base)) >
            NEEDLE_RATIO * vec3_max_abs(vec3_sub(corners[(tip + 2) % 3], base)))
            return tip;
    }
    return 3;
}

/* A pole is made of needles too, but they point both ways, so each end is the base of some. */
Bounds spike_fence(const Mesh *mesh) {
    Bounds rest = bounds_empty();
    Vec3 corners[3];
    for (size_t i = 0; i < mesh->triangles.count; i++) {
        mesh_corners(mesh, i, corners);
        const int tip = needle_tip(corners);
        const bool has_area = tip == 3 || !vec3_equal(corners[(tip + 1) % 3], corners[(tip + 2) % 3]);
        for (int k = 0; k < 3; k++)
            rest = k != tip && has_area ? bounds_with_point(rest, corners[k]) : rest;
    }
    if (!(rest.min.x <= rest.max.x))
        return endless_bounds();
    const Bounds fence = bounds_expanded(rest, SPIKE_REACH * size_of(rest));
    size_t spikes = 0;
    for (size_t i = 0; i < 3 * mesh->triangles.count; i++)
        spikes += !bounds_contain(fence, mesh->positions.items[mesh->triangles.items[i / 3].vertex[i % 3]]);
    return 10 * spikes <= mesh->triangles.count ? fence : bounds_expanded(rest, LONE_SPIKE_REACH * size_of(rest));
}

/* Each axis in turn gets `count` of the values. */
static void sort_axes(const Vec3 *samples, size_t count, float *sorted_out) {
    for (int axis = 0; axis < 3; axis++, sorted_out += count) {
        for (size_t i = 0; i < count; i++)
            sorted_out[i] = vec3_axis(samples[i], axis);
        sort_floats(sorted_out, count);
    }
}

static Bounds bounds_of_ends(float ends[2][3]) {
    return (Bounds){{ends[0][0], ends[0][1], ends[0][2]}, {ends[1][0], ends[1][1], ends[1][2]}};
}

/* Less `tail` samples at each end of each axis. */
static Bounds trimmed_bounds(const float *sorted, size_t count, size_t tail) {
    float ends[2][3];
    for (int axis = 0; axis < 3; axis++, sorted += count) {
        ends[0][axis] = sorted[tail];
        ends[1][axis] = sorted[count - 1 - tail];
    }
    return bounds_of_ends(ends);
}

/* Up to a fifth of the surface may be stray, if a vast gap sets it apart. Returns how many samples are left. */
static size_t drop_far_clusters(Vec3 *samples, size_t count, const float *sorted) {
    const float widest_gap = FAR_CLUSTER_GAP * size_of(trimmed_bounds(sorted, count, count / 5));
    float ends[2][3];
    for (int axis = 0; axis < 3; axis++, sorted += count) {
        size_t low = count / 5;
        size_t high = count - 1 - count / 5;
        while (low > 0 && sorted[low] - sorted[low - 1] <= widest_gap)
            low--;
        while (high + 1 < count && sorted[high + 1] - sorted[high] <= widest_gap)
            high++;
        ends[0][axis] = sorted[low];
        ends[1][axis] = sorted[high];
    }
    size_t kept = 0;
    for (size_t i = 0; i < count && widest_gap > 0; i++)
        if (bounds_contain(bounds_of_ends(ends), samples[i]))
            samples[kept++] = samples[i];
    return kept > 0 ? kept : count;
}

/* In a solid thing, even a rod, all of the samples are within 2.5 times as far from the middle as two fifths
 * are. At least a fifth of them are kept. */
size_t drop_surroundings(Vec3 *samples, size_t count, float *scratch) {
    for (const size_t fewest = count / 2; count > fewest && count >= 100;) {
        sort_axes(samples, count, scratch);
        const Vec3 middle = {scratch[count / 2], scratch[count + count / 2], scratch[2 * count + count / 2]};
        for (size_t i = 0; i < count; i++)
            scratch[i] = vec3_length(vec3_sub(samples[i], middle));
        sort_floats(scratch, count);
        const float near = scratch[count * 2 / 5];
        if (!(scratch[count * 19 / 20] > 4 * near && near > 0))
            break;
        size_t kept = 0;
        for (size_t i = 0; i < count; i++)
            if (vec3_length(vec3_sub(samples[i], middle)) <= 2.5F * near)
                samples[kept++] = samples[i];
        count = kept;
    }
    return count;
}

/* A cloud from photographs trails off into the distance, so more of it counts as stray. */
BodyEstimate body_estimate(Vec3 *samples, size_t count, bool has_cloud, float *scratch) {
    sort_axes(samples, count, scratch);
    const size_t kept = drop_far_clusters(samples, count, scratch);
    if (kept < count)
        sort_axes(samples, kept, scratch);
    const Bounds core = trimmed_bounds(scratch, kept, kept / (has_cloud ? 40 : 100));
    const float size = size_of(core);
    return (BodyEstimate){core, size > 0 ? bounds_expanded(core, size * (has_cloud ? 0.1F : 0.25F)) : endless_bounds()};
}

Outskirts *outskirts_create(BodyEstimate body, Arena *arena) {
    Outskirts *outskirts = ARENA_ARRAY(arena, Outskirts, 1);
    if (outskirts) {
        outskirts->body = body;
        outskirts->bin_width = size_of(body.core) / BINS_PER_SIZE;
    }
    return outskirts;
}

static int bin_of(const Outskirts *outskirts, Vec3 point, int axis) {
    const float offset = vec3_axis(point, axis) - vec3_axis(outskirts->body.core.min, axis);
    return clamp_i(floor_to_int(offset / outskirts->bin_width) + OUTSKIRT_BINS / 2, 0, OUTSKIRT_BINS - 1);
}

void outskirts_add_box(Outskirts *outskirts, Bounds box) {
    for (int axis = 0; axis < 3; axis++) {
        outskirts->changes[axis][bin_of(outskirts, box.min, axis)]++;
        outskirts->changes[axis][bin_of(outskirts, box.max, axis) + 1]--;
    }
}

void outskirts_add_point(Outskirts *outskirts, Vec3 point, size_t cloud_size) {
    uint32_t hash = 0;
    for (int axis = 0; axis < 3; axis++)
        hash = hash_pair(hash, (uint32_t)bin_of(outskirts, point, axis));
    if (++outskirts->cells[hash % OUTSKIRT_CELLS] >= max_size(3, cloud_size / 3000))
        outskirts_add_box(outskirts, (Bounds){point, point});
}

/* Goes by steps of 1 or -1, and returns the middle of the first wide gap. */
static int end_of_body(const bool is_covered[OUTSKIRT_BINS], int start, int step) {
    int last = start;
    for (int bin = start; bin >= 0 && bin < OUTSKIRT_BINS && (bin - last) * step <= WIDEST_GAP + 1; bin += step)
        last = is_covered[bin] ? bin : last;
    return last + step;
}

Bounds outskirts_fence(const Outskirts *outskirts) {
    const BodyEstimate *body = &outskirts->body;
    float ends[2][3];
    for (int axis = 0; axis < 3; axis++) {
        bool is_covered[OUTSKIRT_BINS];
        for (int bin = 0, cover = 0; bin < OUTSKIRT_BINS; bin++)
            is_covered[bin] = (cover += outskirts->changes[axis][bin]) > 0;
        for (int side = 0; side < 2; side++) {
            const int step = side ? 1 : -1;
            const int start = bin_of(outskirts, side ? body->fence.max : body->fence.min, axis) - step * WIDEST_GAP;
            const int bins_out =
                end_of_body(is_covered, clamp_i(start, 0, OUTSKIRT_BINS - 1), step) - OUTSKIRT_BINS / 2;
            ends[side][axis] = vec3_axis(body->core.min, axis) + ((float)bins_out + 0.5F) * outskirts->bin_width;
        }
    }
    return bounds_union(body->fence, bounds_of_ends(ends));
}
