/* Branch and bound down the ray tracer's own kind of tree, nearest child first, with four triangles to a test. */
#include "geometry/nearest.h"

#include "base/vec3x4.h"

typedef struct PendingNode {
    BvhRef ref;
    float distance2;
} PendingNode;

bool nearest_tree_build(const Mesh *mesh, Pool *pool, const Progress *progress, NearestTree *tree_out, Error *error) {
    const float size = mesh->triangles.count ? vec3_max_abs(bounds_size(mesh->bounds)) : 0;
    *tree_out =
        (NearestTree){.origin = vec3d_of_array(mesh->origin), .scale = size > 0 ? ldexp(256, -ilogbf(size)) : 1};
    Arena scratch = {0};
    Vec3 *scaled = ARENA_ARRAY(&scratch, Vec3, mesh->positions.count);
    for (size_t i = 0; scaled && i < mesh->positions.count; i++)
        scaled[i] = vec3_scale(mesh->positions.items[i], (float)tree_out->scale);
    const Primitives elements = {
        .positions = scaled, .triangles = mesh->triangles.items, .count = mesh->triangles.count};
    const bool ok = scaled && blas_build(elements, pool, progress, &tree_out->arena, &tree_out->blas);
    arena_free(&scratch);
    return ok || (progress_is_cancelled(progress) ? FAIL_CANCELLED(error) : FAIL_MEMORY(error));
}

void nearest_tree_free(NearestTree *tree) {
    arena_free(&tree->arena);
}

static Float4 load(const float *numbers) {
    Float4 loaded;
    memcpy(&loaded, numbers, sizeof loaded);
    return loaded;
}

static Vec3x4 cross(Vec3x4 a, Vec3x4 b) {
    return (Vec3x4){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* `offset` runs from the start of the edge to the point. */
static Float4 edge_distance2(Vec3x4 edge, Vec3x4 offset) {
    const Float4 along = float4_saturate(vec3x4_dot(offset, edge) / (vec3x4_dot(edge, edge) + 1e-30F));
    const Vec3x4 rest = vec3x4_sub(offset, vec3x4_scale(edge, along));
    return vec3x4_dot(rest, rest);
}

/* From the plane where the point lies over the face, and else from the nearest edge. */
static Float4 triangle_distance2(const TriangleBlock *block, size_t first, Vec3x4 point) {
    Vec3x4 corners[3];
    for (int k = 0; k < 3; k++)
        corners[k] = (Vec3x4){load(block->corners[k][0] + first), load(block->corners[k][1] + first),
                              load(block->corners[k][2] + first)};
    const Vec3x4 normal = cross(vec3x4_sub(corners[1], corners[0]), vec3x4_sub(corners[2], corners[0]));
    const Float4 normal2 = vec3x4_dot(normal, normal);
    Int4 is_over = normal2 > 1e-30F;
    Float4 to_edges = float4_splat(INFINITY);
    for (int k = 0; k < 3; k++) {
        const Vec3x4 edge = vec3x4_sub(corners[(k + 1) % 3], corners[k]);
        const Vec3x4 offset = vec3x4_sub(point, corners[k]);
        is_over &= vec3x4_dot(cross(normal, edge), offset) > 0;
        to_edges = float4_min(to_edges, edge_distance2(edge, offset));
    }
    const Float4 height = vec3x4_dot(normal, vec3x4_sub(point, corners[0]));
    return float4_select(is_over, height * (height / (normal2 + 1e-35F)), to_edges);
}

static Float4 box_distance2(const BvhNode *node, size_t first, Vec3 point) {
    Float4 sum = float4_splat(0);
    for (int axis = 0; axis < 3; axis++) {
        const float at = vec3_axis(point, axis);
        const Float4 outside =
            float4_max(load(node->planes[axis][0] + first) - at, at - load(node->planes[axis][1] + first));
        const Float4 gap = float4_max(outside, float4_splat(0));
        sum += gap * gap;
    }
    return sum;
}

/* Leaves the nearest child on top, and returns the new depth. */
static size_t push_children(const BvhNode *node, Vec3 point, float best2, PendingNode *stack, size_t depth) {
    float distances2[BVH_WIDTH];
    memcpy(distances2, (Float4[]){box_distance2(node, 0, point), box_distance2(node, 4, point)}, sizeof distances2);
    const size_t base = depth;
    for (size_t i = 0; i < BVH_WIDTH; i++) {
        const PendingNode child = {node->children[i], distances2[i]};
        if (child.distance2 >= best2)
            continue;
        size_t at = depth++;
        for (; at > base && stack[at - 1].distance2 < child.distance2; at--)
            stack[at] = stack[at - 1];
        stack[at] = child;
    }
    return depth;
}

Nearest nearest_tree_find(const NearestTree *tree, Vec3d point, double limit) {
    const Vec3 at = vec3d_rounded(vec3d_along((Vec3d){0}, vec3d_sub(point, tree->origin), tree->scale));
    float best2 = square((float)fmin(limit * tree->scale, 1e19));
    uint32_t best = NO_TRIANGLE;
    PendingNode stack[BVH_MAX_DEPTH * BVH_WIDTH];
    stack[0] = (PendingNode){tree->blas.bvh.root, 0};
    for (size_t depth = tree->blas.bvh.root != BVH_NONE; depth > 0;) {
        const PendingNode next = stack[--depth];
        if (next.distance2 >= best2)
            continue;
        if (!(next.ref & BVH_LEAF)) {
            depth = push_children(&tree->blas.bvh.nodes[next.ref], at, best2, stack, depth);
            continue;
        }
        const TriangleBlock *block = &tree->blas.blocks[bvh_leaf_first(next.ref)];
        for (size_t first = 0; first < bvh_leaf_size(next.ref); first += 4) {
            const Float4 distances2 = triangle_distance2(block, first, vec3x4_splat(at));
            for (size_t lane = 0; lane < 4; lane++) {
                best = distances2[lane] < best2 ? block->ids[first + lane] : best;
                best2 = min_f(distances2[lane], best2);
            }
        }
    }
    return (Nearest){best, best == NO_TRIANGLE ? limit : sqrt((double)best2) / tree->scale};
}
