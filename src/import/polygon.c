/* Ear clipping (Meisters, "Polygons have ears", 1975), seen along the polygon's mean normal. Only a corner that is not
 * convex can lie inside an ear, so those go in a k-d tree; and cutting an ear changes no corner but its two neighbours,
 * so only those are tried again. */
#include "import/polygon.h"

#include <stdlib.h>

#include "base/random.h"

enum { MOST_LAPS = 8 };

typedef struct PlanePoint {
    double at[2];
} PlanePoint;

typedef struct RingCorner {
    PlanePoint point;
    uint32_t previous, next;
    uint32_t slot; /* in the tree, if it blocks */
    bool blocks, is_cut, is_queued;
} RingCorner;

/* The tree is implicit: a run of these has its root in the middle, and its subtrees on either side. */
typedef struct BlockerNode {
    PlanePoint point, min, max; /* the box is that of the subtree's blockers, and inside out if it has none */
    uint32_t corner;
} BlockerNode;

typedef struct EarClipper {
    RingCorner *corners;
    size_t count, left;
    BlockerNode *nodes;
    size_t node_count;
    uint32_t *queue; /* a ring of `count` */
    size_t queue_start, queue_length;
    Triangle *next_out;
} EarClipper;

/* Positive if a, b, c turn the way that the polygon does. */
static double turn(PlanePoint a, PlanePoint b, PlanePoint c) {
    return (b.at[0] - a.at[0]) * (c.at[1] - a.at[1]) - (b.at[1] - a.at[1]) * (c.at[0] - a.at[0]);
}

static bool coincide(PlanePoint a, PlanePoint b) {
    return a.at[0] == b.at[0] && a.at[1] == b.at[1];
}

static double turn_at(const EarClipper *clipper, uint32_t index) {
    const RingCorner *corner = &clipper->corners[index];
    return turn(clipper->corners[corner->previous].point, corner->point, clipper->corners[corner->next].point);
}

static void grow_box(BlockerNode *node, PlanePoint min, PlanePoint max) {
    for (int axis = 0; axis < 2; axis++) {
        node->min.at[axis] = min.at[axis] < node->min.at[axis] ? min.at[axis] : node->min.at[axis];
        node->max.at[axis] = max.at[axis] > node->max.at[axis] ? max.at[axis] : node->max.at[axis];
    }
}

static void empty_box(BlockerNode *node) {
    node->min = (PlanePoint){{HUGE_VAL, HUGE_VAL}};
    node->max = (PlanePoint){{-HUGE_VAL, -HUGE_VAL}};
}

static void update_box(const EarClipper *clipper, size_t start, size_t end) {
    const size_t middle = (start + end) / 2;
    BlockerNode *node = &clipper->nodes[middle];
    empty_box(node);
    if (clipper->corners[node->corner].blocks)
        grow_box(node, node->point, node->point);
    if (start < middle)
        grow_box(node, clipper->nodes[(start + middle) / 2].min, clipper->nodes[(start + middle) / 2].max);
    if (middle + 1 < end)
        grow_box(node, clipper->nodes[(middle + 1 + end) / 2].min, clipper->nodes[(middle + 1 + end) / 2].max);
}

/* Hoare's selection, in linear time: it leaves no greater node before the middle, and no lesser one after it. Its
 * pivots are picked by a hash, because the order of an outline's corners is far from random. */
static void split_at_median(BlockerNode *nodes, int count, int axis) {
    for (int low = 0, high = count - 1; low < high;) {
        const uint32_t pick = hash_pair((uint32_t)low, (uint32_t)high) % (uint32_t)(high - low + 1);
        const double pivot = nodes[low + (int)pick].point.at[axis];
        int up = low;
        int down = high;
        while (up <= down) {
            while (nodes[up].point.at[axis] < pivot)
                up++;
            while (nodes[down].point.at[axis] > pivot)
                down--;
            if (up <= down) {
                const BlockerNode swapped = nodes[up];
                nodes[up++] = nodes[down];
                nodes[down--] = swapped;
            }
        }
        low = down < count / 2 ? up : low;
        high = up > count / 2 ? down : high;
    }
}

static void build_tree(const EarClipper *clipper, size_t start, size_t end) {
    if (start == end)
        return;
    BlockerNode all;
    empty_box(&all);
    for (size_t i = start; i < end; i++)
        grow_box(&all, clipper->nodes[i].point, clipper->nodes[i].point);
    const bool is_wide = all.max.at[0] - all.min.at[0] > all.max.at[1] - all.min.at[1];
    split_at_median(clipper->nodes + start, (int)(end - start), is_wide ? 0 : 1);
    const size_t middle = (start + end) / 2;
    clipper->corners[clipper->nodes[middle].corner].slot = (uint32_t)middle;
    build_tree(clipper, start, middle);
    build_tree(clipper, middle + 1, end);
    update_box(clipper, start, end);
}

static void update_boxes_above(const EarClipper *clipper, size_t slot, size_t start, size_t end) {
    const size_t middle = (start + end) / 2;
    if (slot != middle)
        update_boxes_above(clipper, slot, slot < middle ? start : middle + 1, slot < middle ? middle : end);
    update_box(clipper, start, end);
}

static void stop_blocking(const EarClipper *clipper, RingCorner *corner) {
    if (corner->blocks) {
        corner->blocks = false;
        update_boxes_above(clipper, corner->slot, 0, clipper->node_count);
    }
}

/* By separating axes: the box's own two, and the ear's three sides. */
static bool box_meets_ear(const BlockerNode *node, const PlanePoint ear[3]) {
    for (int axis = 0; axis < 2; axis++) {
        const double low = node->min.at[axis];
        const double high = node->max.at[axis];
        if ((ear[0].at[axis] < low && ear[1].at[axis] < low && ear[2].at[axis] < low) ||
            (ear[0].at[axis] > high && ear[1].at[axis] > high && ear[2].at[axis] > high))
            return false;
    }
    for (int side = 0; side < 3; side++) {
        const PlanePoint from = ear[side];
        const PlanePoint to = ear[(side + 1) % 3];
        const PlanePoint innermost = {{(to.at[1] > from.at[1] ? node->min : node->max).at[0],
                                       (to.at[0] > from.at[0] ? node->max : node->min).at[1]}};
        if (turn(from, to, innermost) < 0)
            return false;
    }
    return true;
}

/* The bridge to a hole visits its ends twice, so a corner at one of the ear's own does not count. */
static bool is_blocked(const EarClipper *clipper, const PlanePoint ear[3], size_t start, size_t end) {
    const size_t middle = (start + end) / 2;
    if (start == end || !box_meets_ear(&clipper->nodes[middle], ear))
        return false;
    const PlanePoint p = clipper->nodes[middle].point;
    if (clipper->corners[clipper->nodes[middle].corner].blocks && turn(ear[2], ear[0], p) >= 0 &&
        turn(ear[0], ear[1], p) >= 0 && turn(ear[1], ear[2], p) >= 0 && !coincide(p, ear[0]) && !coincide(p, ear[1]) &&
        !coincide(p, ear[2]))
        return true;
    return is_blocked(clipper, ear, start, middle) || is_blocked(clipper, ear, middle + 1, end);
}

/* A corner on a straight side makes a triangle of no area, and is cut only when nothing else can be. */
static bool is_ear(const EarClipper *clipper, uint32_t index, bool takes_straight) {
    const RingCorner *corner = &clipper->corners[index];
    const PlanePoint ear[3] = {clipper->corners[corner->previous].point, corner->point,
                               clipper->corners[corner->next].point};
    const double area = turn(ear[0], ear[1], ear[2]);
    if (area == 0)
        return takes_straight || coincide(ear[0], ear[1]) || coincide(ear[1], ear[2]) || coincide(ear[0], ear[2]);
    return area > 0 && !is_blocked(clipper, ear, 0, clipper->node_count);
}

static void enqueue(EarClipper *clipper, uint32_t index) {
    RingCorner *corner = &clipper->corners[index];
    if (corner->is_queued || corner->is_cut)
        return;
    const size_t end = clipper->queue_start + clipper->queue_length++;
    clipper->queue[end < clipper->count ? end : end - clipper->count] = index;
    corner->is_queued = true;
}

static void cut(EarClipper *clipper, uint32_t index) {
    RingCorner *corner = &clipper->corners[index];
    const uint32_t neighbours[2] = {corner->previous, corner->next};
    *clipper->next_out++ = (Triangle){{corner->previous, index, corner->next}};
    clipper->corners[corner->previous].next = corner->next;
    clipper->corners[corner->next].previous = corner->previous;
    corner->is_cut = true;
    clipper->left--;
    stop_blocking(clipper, corner);
    for (int i = 0; i < 2; i++) {
        if (turn_at(clipper, neighbours[i]) > 0)
            stop_blocking(clipper, &clipper->corners[neighbours[i]]);
        enqueue(clipper, neighbours[i]);
    }
}

/* The corner after a cut waits for the next round. Cutting it at once would make a fan of long, thin triangles. */
static void clip_lap(EarClipper *clipper, int lap) {
    for (uint32_t i = 0; i < clipper->count; i++)
        enqueue(clipper, i);
    for (uint32_t waits = UINT32_MAX; clipper->queue_length > 0 && clipper->left >= 3;) {
        const uint32_t index = clipper->queue[clipper->queue_start];
        clipper->queue_start = clipper->queue_start + 1 < clipper->count ? clipper->queue_start + 1 : 0;
        clipper->queue_length--;
        clipper->corners[index].is_queued = false;
        if (index == waits) {
            enqueue(clipper, index);
            waits = UINT32_MAX;
        } else if (clipper->left == 3 || lap == MOST_LAPS || is_ear(clipper, index, lap > 1)) {
            waits = clipper->corners[index].next;
            cut(clipper, index);
        }
    }
}

/* One lap cuts up a simple polygon. The last cuts whatever is left of one that crosses itself. */
static void clip_ears(EarClipper *clipper, const Vec3 *corners, Vec3 normal) {
    const int facing = vec3_longest_axis(normal);
    const bool is_reversed = vec3_axis(normal, facing) < 0;
    const uint32_t count = (uint32_t)clipper->count;
    for (uint32_t i = 0; i < count; i++) {
        clipper->corners[i] = (RingCorner){.previous = (i + count - 1) % count, .next = (i + 1) % count};
        for (int axis = 0; axis < 2; axis++) {
            const float value = vec3_axis(corners[i], (facing + 1 + (axis != is_reversed)) % 3);
            clipper->corners[i].point.at[axis] = isfinite(value) ? (double)value : 0;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        clipper->corners[i].blocks = turn_at(clipper, i) <= 0;
        if (clipper->corners[i].blocks)
            clipper->nodes[clipper->node_count++] = (BlockerNode){clipper->corners[i].point, .corner = i};
    }
    build_tree(clipper, 0, clipper->node_count);
    for (int lap = 1; clipper->left >= 3; lap++)
        clip_lap(clipper, lap);
}

static bool is_convex(const Vec3 *corners, size_t count, Vec3 normal) {
    for (size_t i = 0; i < count; i++) {
        const Vec3 corner = corners[(i + 1) % count];
        if (vec3_dot(vec3_cross(vec3_sub(corner, corners[i]), vec3_sub(corners[(i + 2) % count], corner)), normal) < 0)
            return false;
    }
    return true;
}

bool polygon_triangulate(const Vec3 *corners, size_t count, Triangle *triangles_out) {
    Vec3 normal = vec3_splat(0);
    for (size_t i = 1; i + 1 < count; i++)
        normal = vec3_add(normal, vec3_cross(vec3_sub(corners[i], corners[0]), vec3_sub(corners[i + 1], corners[0])));
    normal = vec3_scale(normal, 1 / max_f(vec3_max_abs(normal), 1e-37F));
    if (count <= 3 || is_convex(corners, count, normal)) {
        for (uint32_t i = 1; i + 1 < count; i++)
            triangles_out[i - 1] = (Triangle){{0, i, i + 1}};
        return true;
    }
    EarClipper clipper = {.corners = calloc(count, sizeof(RingCorner)),
                          .count = count,
                          .left = count,
                          .nodes = calloc(count, sizeof(BlockerNode)),
                          .queue = calloc(count, sizeof(uint32_t)),
                          .next_out = triangles_out};
    const bool has_memory = clipper.corners && clipper.nodes && clipper.queue;
    if (has_memory)
        clip_ears(&clipper, corners, normal);
    free(clipper.corners);
    free(clipper.nodes);
    free(clipper.queue);
    return has_memory;
}
