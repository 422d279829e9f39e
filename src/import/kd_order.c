#include "import/kd_order.h"

#include "base/bounds.h"

enum {
    TASK_POINTS = 1 << 15, /* a run of this many fits in the cache, and one thread finishes it */
    BOUNDS_SAMPLES = 32,
    PIVOT_SAMPLES = 31,
};

typedef struct KdSort {
    KdPoint *points;
    size_t count, leaf_size;
    size_t run_size; /* at the level in hand */
    const Progress *progress;
} KdSort;

/* Lomuto's partition, with no branch to mispredict. Returns how many are below the pivot. */
static size_t partition(KdPoint *points, size_t count, int axis, float pivot) {
    size_t below = 0;
    for (size_t i = 0; i < count; i++) {
        const KdPoint point = points[i];
        const bool is_below = points[i].at[axis] < pivot;
        points[i] = points[below];
        points[below] = point;
        below += is_below;
    }
    return below;
}

/* A value that about `rank` of the points are below. */
static float choose_pivot(const KdPoint *points, size_t count, size_t rank, int axis) {
    const size_t samples = count >= 2048 ? PIVOT_SAMPLES : count >= 128 ? 7 : 3;
    float sorted[PIVOT_SAMPLES];
    for (size_t i = 0; i < samples; i++) {
        float value = points[(2 * i + 1) * count / (2 * samples)].at[axis];
        for (size_t k = 0; k < i; k++) {
            const float other = sorted[k];
            sorted[k] = min_f(other, value);
            value = max_f(other, value);
        }
        sorted[i] = value;
    }
    return sorted[rank * samples / count];
}

/* Quickselect: afterwards none before `rank` is above any from there on. */
static void select_rank(KdPoint *points, size_t count, size_t rank, int axis) {
    while (rank > 0 && rank < count) {
        const float pivot = choose_pivot(points, count, rank, axis);
        size_t below = partition(points, count, axis, pivot);
        if (below > rank) {
            count = below;
            continue;
        }
        if (below == 0) /* those equal to the pivot are set apart instead */
            below = min_size(partition(points, count, axis, nextafterf(pivot, INFINITY)), rank);
        points += below;
        count -= below;
        rank -= below;
    }
}

static void split(KdPoint *points, size_t count, size_t left_count) {
    Bounds box = bounds_empty();
    for (size_t i = 0; i < count; i += 1 + count / BOUNDS_SAMPLES)
        box = bounds_with_point(box, kd_point_position(&points[i]));
    select_rank(points, count, left_count, vec3_longest_axis(bounds_size(box)));
}

static void order_run(KdPoint *points, size_t count, size_t run_size, size_t leaf_size) {
    const size_t half = run_size / 2;
    if (count <= leaf_size)
        return;
    if (count > half) {
        split(points, count, half);
        order_run(points + half, count - half, half, leaf_size);
    }
    order_run(points, min_size(count, half), half, leaf_size);
}

static void run_task(void *context, size_t run) {
    const KdSort *sort = context;
    KdPoint *points = sort->points + run * sort->run_size;
    const size_t count = min_size(sort->run_size, sort->count - run * sort->run_size);
    if (progress_is_cancelled(sort->progress))
        return;
    if (sort->run_size > TASK_POINTS)
        split(points, count, sort->run_size / 2);
    else
        order_run(points, count, sort->run_size, sort->leaf_size);
}

void kd_order(KdPoint *points, size_t count, size_t leaf_size, Pool *pool, const Progress *progress) {
    KdSort sort = {points, count, leaf_size, TASK_POINTS, progress};
    while (sort.run_size < count)
        sort.run_size *= 2;
    for (; sort.run_size >= TASK_POINTS; sort.run_size /= 2)
        pool_run(pool, groups_of(count, sort.run_size), run_task, &sort);
}
