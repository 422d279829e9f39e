/* The points are halved again and again along the longest side, as for a k-d tree, and a point's neighbours are sought
 * in its own leaf alone. At a leaf's edge that makes a point a little large, which does no harm. */
#include "import/cloud.h"

#include "base/arena.h"
#include "base/sort.h"

enum { LEAF_POINTS = 48, NEIGHBOURS = 6, MEDIAN_SAMPLES = 1023 };

/* Of the distance to the last neighbour. Discs of that size cover 92% of a surface sampled at random, and all of a
 * grid. */
static const float RADIUS_SHARE = 0.65F;

typedef struct CloudPoint {
    float at[3];
    uint32_t index;
} CloudPoint;

typedef struct Cloud {
    Mesh *mesh;
    CloudPoint *points;
    int level; /* there are 2^level runs of points */
} Cloud;

static Vec3 position_of(const CloudPoint *point) {
    return vec3(point->at[0], point->at[1], point->at[2]);
}

static size_t run_start(const Cloud *cloud, size_t run, int level) {
    return cloud->mesh->positions.count * run >> level;
}

/* Hoare's selection: afterwards none before `middle` is above any from there on. */
static void partition(CloudPoint *points, ptrdiff_t count, ptrdiff_t middle, int axis) {
    for (ptrdiff_t low = 0, high = count - 1; low < high;) {
        const float pivot = points[middle].at[axis];
        ptrdiff_t left = low;
        ptrdiff_t right = high;
        while (left <= right) {
            while (points[left].at[axis] < pivot)
                left++;
            while (pivot < points[right].at[axis])
                right--;
            if (left <= right) {
                const CloudPoint swapped = points[left];
                points[left++] = points[right];
                points[right--] = swapped;
            }
        }
        low = right < middle ? left : low;
        high = middle < left ? right : high;
    }
}

static void halve_task(void *context, size_t run) {
    const Cloud *cloud = context;
    const size_t start = run_start(cloud, run, cloud->level);
    const size_t count = run_start(cloud, run + 1, cloud->level) - start;
    Bounds box = bounds_empty();
    for (size_t i = 0; i < count; i += 1 + count / 64)
        box = bounds_with_point(box, position_of(&cloud->points[start + i]));
    partition(cloud->points + start, (ptrdiff_t)count,
              (ptrdiff_t)(run_start(cloud, 2 * run + 1, cloud->level + 1) - start),
              vec3_longest_axis(bounds_size(box)));
}

/* Points at the very same place do not count. */
static float reach_of(const CloudPoint *point, const CloudPoint *leaf, size_t count) {
    float nearest[NEIGHBOURS];
    int found = 0;
    for (const CloudPoint *other = leaf; other < leaf + count; other++) {
        const Vec3 offset = vec3_sub(position_of(other), position_of(point));
        const float distance2 = vec3_dot(offset, offset);
        if (distance2 == 0 || (found == NEIGHBOURS && distance2 >= nearest[NEIGHBOURS - 1]))
            continue;
        found = min_i(found + 1, NEIGHBOURS);
        int slot = found - 1;
        for (; slot > 0 && nearest[slot - 1] > distance2; slot--)
            nearest[slot] = nearest[slot - 1];
        nearest[slot] = distance2;
    }
    return found ? sqrtf(nearest[found - 1]) : 0;
}

/* The direction in which the neighbours spread least (Hoppe et al., 1992). It is the chief one of the adjugate of their
 * covariance, whose columns all lie close to it. */
static Vec3 normal_of(const CloudPoint *point, float reach, const CloudPoint *leaf, size_t count) {
    Affine moments = {0};
    float weight = 0;
    for (const CloudPoint *other = leaf; other < leaf + count && reach > 0; other++) {
        const Vec3 d = vec3_scale(vec3_sub(position_of(other), position_of(point)), 1 / reach);
        if (vec3_dot(d, d) > 5)
            continue;
        moments = (Affine){vec3_along(moments.x, d, d.x), vec3_along(moments.y, d, d.y), vec3_along(moments.z, d, d.z),
                           vec3_add(moments.origin, d)};
        weight++;
    }
    const Vec3 mean = vec3_scale(moments.origin, -1 / max_f(weight, 1));
    const Vec3 x = vec3_along(moments.x, moments.origin, mean.x);
    const Vec3 y = vec3_along(moments.y, moments.origin, mean.y);
    const Vec3 z = vec3_along(moments.z, moments.origin, mean.z);
    const Vec3 columns[3] = {vec3_cross(y, z), vec3_cross(z, x), vec3_cross(x, y)};
    const Vec3 normal = columns[vec3_longest_axis(vec3(columns[0].x, columns[1].y, columns[2].z))];
    return vec3_length(normal) > 1e-6F ? normal : vec3(0, 1, 0);
}

static void measure_task(void *context, size_t run) {
    const Cloud *cloud = context;
    const CloudPoint *leaf = cloud->points + run_start(cloud, run, cloud->level);
    const size_t count = run_start(cloud, run + 1, cloud->level) - run_start(cloud, run, cloud->level);
    for (const CloudPoint *point = leaf; point < leaf + count; point++) {
        const float reach = reach_of(point, leaf, count);
        PackedNormal *normal = &cloud->mesh->point_normals.items[point->index];
        cloud->mesh->radii.items[point->index] = RADIUS_SHARE * reach;
        *normal = *normal ? *normal : normal_pack(normal_of(point, reach, leaf, count));
    }
}

/* A stray point must not swell to fill the space round it, nor may a handful of points hide each other. */
static void limit_radii(Mesh *mesh) {
    float samples[MEDIAN_SAMPLES];
    for (size_t i = 0; i < MEDIAN_SAMPLES; i++)
        samples[i] = mesh->radii.items[i * mesh->radii.count / MEDIAN_SAMPLES];
    sort_floats(samples, MEDIAN_SAMPLES);
    const float extent = vec3_max_abs(bounds_size(mesh->bounds));
    const float size = extent > 0 ? extent : 1;
    const float median = samples[MEDIAN_SAMPLES / 2] > 0 ? samples[MEDIAN_SAMPLES / 2] : size / 200;
    for (size_t i = 0; i < mesh->radii.count; i++)
        mesh->radii.items[i] = min_f(clamp_f(mesh->radii.items[i], 0.2F * median, 2.5F * median), size / 25);
}

bool cloud_complete(Mesh *mesh, Pool *pool) {
    const size_t count = mesh->positions.count;
    Arena scratch = {0};
    Cloud cloud = {mesh, ARENA_ARRAY(&scratch, CloudPoint, count), 0};
    const bool has_memory =
        cloud.points && ARRAY_RESIZE(mesh->radii, count) && ARRAY_RESIZE(mesh->point_normals, count);
    if (has_memory) {
        for (uint32_t i = 0; i < count; i++)
            cloud.points[i] =
                (CloudPoint){{mesh->positions.items[i].x, mesh->positions.items[i].y, mesh->positions.items[i].z}, i};
        for (; count >> cloud.level > LEAF_POINTS; cloud.level++)
            pool_run(pool, (size_t)1 << cloud.level, halve_task, &cloud);
        pool_run(pool, (size_t)1 << cloud.level, measure_task, &cloud);
        limit_radii(mesh);
    }
    arena_free(&scratch);
    return has_memory;
}
