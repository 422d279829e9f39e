#include "geometry/distance.h"

#include "geometry/surface_samples.h"

enum {
    SAMPLE_COUNT = 1 << 17, /* puts the mean within a few parts in a thousand */
    TASK_SIZE = 2048,
    TASKS_IN_ROUND = 32,
};

typedef struct DistanceSums {
    double sum, sum2, max;
    Vec3 farthest;
} DistanceSums;

typedef struct DistanceRound {
    const FlatMesh *from;
    const NearestTree *to;
    const Vec3 *points;
    size_t count;
    DistanceSums tasks[TASKS_IN_ROUND];
} DistanceRound;

static void add_sums(DistanceSums *sums, DistanceSums more) {
    sums->farthest = more.max >= sums->max ? more.farthest : sums->farthest;
    *sums = (DistanceSums){sums->sum + more.sum, sums->sum2 + more.sum2, fmax(sums->max, more.max), sums->farthest};
}

static void measure_task(void *context, size_t task) {
    DistanceRound *round = context;
    DistanceSums sums = {0};
    for (size_t i = task * TASK_SIZE; i < min_size((task + 1) * TASK_SIZE, round->count); i++) {
        const Vec3d point = flat_mesh_to_file(round->from, round->points[i]);
        const double distance = nearest_tree_find(round->to, point, HUGE_VAL).distance;
        add_sums(&sums, (DistanceSums){distance, distance * distance, distance, round->points[i]});
    }
    round->tasks[task] = sums;
}

static bool measure_points(DistanceRound all, Pool *pool, Progress *progress, DistanceSums *sums) {
    for (size_t first = 0; first < all.count; first += (size_t)TASK_SIZE * TASKS_IN_ROUND) {
        if (!progress_report(progress, "comparing", (double)first / (double)all.count))
            return false;
        DistanceRound round = {all.from, all.to, all.points + first,
                               .count = min_size(all.count - first, (size_t)TASK_SIZE * TASKS_IN_ROUND)};
        pool_run(pool, groups_of(round.count, TASK_SIZE), measure_task, &round);
        for (size_t task = 0; task < groups_of(round.count, TASK_SIZE); task++)
            add_sums(sums, round.tasks[task]);
    }
    return true;
}

/* A file may list vertices that no face uses. */
static size_t gather_used_vertices(const Mesh *mesh, bool *seen, Vec3 *points_out) {
    size_t count = 0;
    for (size_t i = 0; i < mesh->triangles.count; i++)
        for (int k = 0; k < 3; k++) {
            const uint32_t vertex = mesh->triangles.items[i].vertex[k];
            if (!seen[vertex])
                points_out[count++] = mesh->positions.items[vertex];
            seen[vertex] = true;
        }
    return count;
}

bool distance_summarize(const Scene *scene, const Contents *contents, const FlatMesh *flat, const NearestTree *to,
                        Pool *pool, Progress *progress, DistanceSummary *summary_out, Error *error) {
    const Mesh *mesh = &flat->mesh;
    Arena scratch = {0};
    Vec3 *points = ARENA_ARRAY(&scratch, Vec3, max_size(mesh->positions.count, SAMPLE_COUNT));
    bool *seen = ARENA_ARRAY(&scratch, bool, mesh->positions.count);
    SurfaceSampling surface = {{mesh->origin[0], mesh->origin[1], mesh->origin[2]},
                               ARENA_ARRAY(&scratch, SampledPoint, SAMPLE_COUNT),
                               .count = SAMPLE_COUNT};
    bool ok = (!scratch.failed && surface_sample(scene, contents, &surface)) || FAIL_MEMORY(error);
    DistanceRound all = {flat, to, points, .count = ok ? gather_used_vertices(mesh, seen, points) : 0};
    DistanceSums sums = {0};
    ok = ok && (measure_points(all, pool, progress, &sums) || FAIL_CANCELLED(error));
    if (ok && !surface.are_points && surface.count > 0) {
        for (all.count = 0; all.count < surface.count; all.count++)
            points[all.count] = surface.samples[all.count].position;
        sums.sum = sums.sum2 = 0;
        ok = measure_points(all, pool, progress, &sums) || FAIL_CANCELLED(error);
    }
    arena_free(&scratch);
    if (ok)
        *summary_out = (DistanceSummary){sums.sum / (double)all.count, sqrt(sums.sum2 / (double)all.count), sums.max,
                                         flat_mesh_to_file(flat, sums.farthest)};
    return ok;
}
