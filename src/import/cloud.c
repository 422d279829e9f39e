/* The points are put in k-d order, and a point's neighbours are sought in its own run of that order alone. At a run's
 * edge that makes a point a little large, which does no harm. A large cloud is sorted in its own memory. */
#include "import/cloud.h"

#include <stdlib.h>

#include "base/arena.h"
#include "base/sort.h"
#include "import/kd_order.h"

enum {
    RUN_POINTS = 64,
    NEIGHBOURS = 6,
    MEDIAN_SAMPLES = 1023,
    TASK_POINTS = 4096,
    MOST_MEASURED = 1 << 19, /* in a larger cloud, a few points that lie together share a radius and a normal */
    MOST_SHARING = 16,
};

/* Of the distance to the last neighbour. Discs of that size cover 92% of a surface sampled at random, and all of a
 * grid. */
static const float RADIUS_SHARE = 0.65F;

/* Points that fill a volume, as in a tree, lie behind each other, and so need less. */
static const float VOLUME_RADIUS_SHARE = 0.42F;

/* A run's positions, by axis. Spare places are infinitely far away. */
typedef struct Neighbourhood {
    float at[3][RUN_POINTS];
} Neighbourhood;

typedef struct Cloud {
    Mesh *mesh;
    const KdPoint *order; /* NULL where the mesh itself is in that order */
    size_t sharing;
} Cloud;

/* Points at the very same place do not count. Each lane keeps its own nearest, and then they are merged. */
static float reach_of(const float distances2[RUN_POINTS]) {
    Float4 nearest[NEIGHBOURS];
    for (int k = 0; k < NEIGHBOURS; k++)
        nearest[k] = float4_splat(INFINITY);
    for (size_t i = 0; i < RUN_POINTS; i += 4) {
        Float4 value;
        memcpy(&value, &distances2[i], sizeof value);
        value = float4_select(value > 0, value, float4_splat(INFINITY));
        for (int k = 0; k < NEIGHBOURS; k++) {
            const Float4 larger = float4_max(nearest[k], value);
            nearest[k] = float4_min(nearest[k], value);
            value = larger;
        }
    }
    float reach2 = 0;
    int taken[4] = {0};
    for (int k = 0; k < NEIGHBOURS; k++) {
        int lane = 0;
        for (int other = 1; other < 4; other++)
            lane = nearest[taken[other]][other] < nearest[taken[lane]][lane] ? other : lane;
        const float next = nearest[taken[lane]++][lane];
        reach2 = next < INFINITY ? next : reach2;
    }
    return sqrtf(reach2);
}

typedef struct PlaneFit {
    Vec3 normal;
    float thickness; /* about the share of the points' variance that lies along the normal */
} PlaneFit;

static float sum_of(Float4 v) {
    return float4_sum3(v) + v[3];
}

/* The direction in which the neighbours spread least (Hoppe et al., 1992). It is the chief one of the adjugate of their
 * covariance, whose columns all lie close to it. */
static PlaneFit fit_plane(const Neighbourhood *offsets, const float distances2[RUN_POINTS], float reach) {
    Float4 sums[3] = {{0}};
    Float4 products[3][3] = {{{0}}};
    Float4 weight = {0};
    for (size_t i = 0; i < RUN_POINTS && reach > 0; i += 4) {
        Float4 d[3];
        memcpy(&d[0], &distances2[i], sizeof d[0]);
        const Int4 is_near = d[0] <= 12 * square(reach);
        weight += float4_select(is_near, float4_splat(1), float4_splat(0));
        for (int a = 0; a < 3; a++) {
            memcpy(&d[a], &offsets->at[a][i], sizeof d[a]);
            d[a] = float4_select(is_near, d[a] * (1 / reach), float4_splat(0));
            sums[a] += d[a];
            for (int b = 0; b <= a; b++)
                products[a][b] += d[a] * d[b];
        }
    }
    float c[3][3];
    for (int a = 0; a < 3; a++)
        for (int b = 0; b <= a; b++)
            c[a][b] = c[b][a] = sum_of(products[a][b]) - sum_of(sums[a]) * sum_of(sums[b]) / max_f(sum_of(weight), 1);
    const Vec3 x = {c[0][0], c[0][1], c[0][2]};
    const Vec3 y = {c[1][0], c[1][1], c[1][2]};
    const Vec3 z = {c[2][0], c[2][1], c[2][2]};
    const Vec3 columns[3] = {vec3_cross(y, z), vec3_cross(z, x), vec3_cross(x, y)};
    const Vec3 normal = columns[vec3_longest_axis(vec3(columns[0].x, columns[1].y, columns[2].z))];
    const float thickness =
        vec3_dot(x, columns[0]) / ((columns[0].x + columns[1].y + columns[2].z) * (x.x + y.y + z.z));
    return vec3_length(normal) > 1e-6F ? (PlaneFit){normal, thickness} : (PlaneFit){{0, 1, 0}, 0};
}

static size_t index_at(const Cloud *cloud, size_t place) {
    return cloud->order ? cloud->order[place].index : place;
}

/* Measures the point at that place in the order, for itself and for those that share with it. */
static void measure_point(const Cloud *cloud, const Neighbourhood *run, size_t place) {
    Mesh *mesh = cloud->mesh;
    const Vec3 point = mesh->positions.items[index_at(cloud, place)];
    Neighbourhood offsets;
    float distances2[RUN_POINTS];
    for (size_t i = 0; i < RUN_POINTS; i++) {
        offsets.at[0][i] = run->at[0][i] - point.x;
        offsets.at[1][i] = run->at[1][i] - point.y;
        offsets.at[2][i] = run->at[2][i] - point.z;
        distances2[i] = square(offsets.at[0][i]) + square(offsets.at[1][i]) + square(offsets.at[2][i]);
    }
    const float reach = reach_of(distances2);
    const PlaneFit fit = fit_plane(&offsets, distances2, reach);
    const PackedNormal normal = normal_pack(fit.normal);
    const float radius = reach * lerp(RADIUS_SHARE, VOLUME_RADIUS_SHARE, smoothstep(0.04F, 0.1F, fit.thickness));
    for (size_t i = place; i < min_size(place + cloud->sharing, mesh->positions.count); i++) {
        PackedNormal *own = &mesh->point_normals.items[index_at(cloud, i)];
        *own = *own ? *own : normal;
        mesh->radii.items[index_at(cloud, i)] = radius;
    }
}

/* The last run may be short, and then borrows from the one before it. */
static void measure_task(void *context, size_t task) {
    const Cloud *cloud = context;
    const size_t count = cloud->mesh->positions.count;
    for (size_t first = task * TASK_POINTS; first < min_size((task + 1) * TASK_POINTS, count); first += RUN_POINTS) {
        const size_t end = min_size(first + RUN_POINTS, count);
        Neighbourhood run;
        for (size_t i = 0; i < RUN_POINTS; i++) {
            const Vec3 point =
                i < end ? cloud->mesh->positions.items[index_at(cloud, end - 1 - i)] : vec3_splat(INFINITY);
            run.at[0][i] = point.x;
            run.at[1][i] = point.y;
            run.at[2][i] = point.z;
        }
        for (size_t place = first; place < end; place += cloud->sharing)
            measure_point(cloud, &run, place);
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

static bool measure(Cloud cloud, Pool *pool, Progress *progress) {
    const size_t count = cloud.mesh->positions.count;
    if (!progress_report(progress, "finding normals", -1) || !ARRAY_RESIZE(cloud.mesh->radii, count) ||
        !ARRAY_RESIZE(cloud.mesh->point_normals, count))
        return false;
    pool_run(pool, groups_of(count, TASK_POINTS), measure_task, &cloud);
    limit_radii(cloud.mesh);
    return true;
}

/* From the last, so that the points may take the place of the positions. */
static void make_kd_points(const Vec3 *positions, size_t count, KdPoint *points_out) {
    for (size_t i = count; i-- > 0;) {
        Vec3 p;
        memcpy(&p, &positions[i], sizeof p);
        memcpy(&points_out[i], &(KdPoint){{p.x, p.y, p.z}, (uint32_t)i}, sizeof(KdPoint));
    }
}

static bool complete_small(Mesh *mesh, Pool *pool, Progress *progress) {
    KdPoint *order = calloc(mesh->positions.count, sizeof *order);
    if (!order)
        return false;
    make_kd_points(mesh->positions.items, mesh->positions.count, order);
    kd_order(order, mesh->positions.count, RUN_POINTS, pool, progress);
    const bool ok = measure((Cloud){mesh, order, 1}, pool, progress);
    free(order);
    return ok;
}

/* Of an array with an item of `size` bytes, up to four, for each point or for none. */
static inline void reorder(void *items, size_t count, size_t size, const KdPoint *order, char *spare) {
    for (size_t i = 0; i < count; i++)
        memcpy(spare + i * size, (const char *)items + order[i].index * size, size);
    if (count > 0)
        memcpy(items, spare, count * size);
}

#define REORDER(array) reorder((array).items, (array).count, sizeof *(array).items, order, spare)

static bool reorder_attributes(Mesh *mesh, const KdPoint *order) {
    Arena scratch = {0};
    char *spare = arena_alloc(&scratch, mesh->positions.count, 4);
    if (!spare)
        return false;
    REORDER(mesh->colors);
    REORDER(mesh->point_normals);
    REORDER(mesh->alphas);
    REORDER(mesh->submeshes);
    for (size_t i = 0; i < mesh->fields.count; i++)
        REORDER(mesh->fields.items[i].values);
    arena_free(&scratch);
    return true;
}

static bool complete_large(Mesh *mesh, Pool *pool, Progress *progress) {
    const size_t count = mesh->positions.count;
    KdPoint *order = realloc(mesh->positions.items, count * sizeof *order);
    if (!order)
        return false;
    Vec3 *positions = mesh->positions.items = (Vec3 *)order;
    size_t sharing = 1;
    while (sharing < MOST_SHARING && count / sharing > MOST_MEASURED)
        sharing *= 2;
    progress_report(progress, "sorting the points", -1);
    make_kd_points(positions, count, order);
    kd_order(order, count, max_size(sharing, MOST_SHARING / 2), pool, progress);
    if (progress_is_cancelled(progress) || !reorder_attributes(mesh, order))
        return false;
    for (size_t i = 0; i < count; i++)
        memmove(&positions[i], &order[i], sizeof *positions);
    Vec3 *shrunk = realloc(positions, count * sizeof *positions);
    mesh->positions.items = shrunk ? shrunk : positions;
    mesh->positions.capacity = count;
    mesh->is_in_kd_order = true;
    return measure((Cloud){mesh, NULL, sharing}, pool, progress);
}

bool cloud_complete(Mesh *mesh, Pool *pool, Progress *progress) {
    if (mesh_is_splats(mesh)) /* their shapes have told all this */
        return true;
    return (mesh->positions.count > LARGE_CLOUD_POINTS ? complete_large : complete_small)(mesh, pool, progress);
}
