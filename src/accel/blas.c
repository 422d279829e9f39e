#include "accel/blas.h"

enum { TASK_SIZE = 4096 };

typedef struct BlasBuild {
    Primitives elements;
    BvhBox *boxes;
    Bounds *task_bounds;
    BvhRef *leaves; /* as the builder left them, in the order of their blocks */
    size_t leaf_count;
    TriangleBlock *blocks;
    SphereBlock *spheres;
} BlasBuild;

static Bounds bounds_of(const Primitives *elements, size_t index) {
    if (elements->radii)
        return bounds_expanded((Bounds){elements->positions[index], elements->positions[index]},
                               elements->radii[index]);
    Bounds box = bounds_empty();
    for (int corner = 0; corner < 3; corner++)
        box = bounds_with_point(box, elements->positions[elements->triangles[index].vertex[corner]]);
    return box;
}

static void measure_task(void *context, size_t task) {
    const BlasBuild *build = context;
    Bounds all = bounds_empty();
    for (size_t i = task * TASK_SIZE; i < min_size((task + 1) * TASK_SIZE, build->elements.count); i++) {
        const Bounds box = bounds_of(&build->elements, i);
        build->boxes[i] = (BvhBox){.min = box.min, .max = box.max, .id = (uint32_t)i};
        all = bounds_union(all, box);
    }
    build->task_bounds[task] = all;
}

static void store_point(float axes[3][BVH_WIDTH], size_t slot, Vec3 point) {
    axes[0][slot] = point.x;
    axes[1][slot] = point.y;
    axes[2][slot] = point.z;
}

static void pack_blocks_task(void *context, size_t task) {
    const BlasBuild *build = context;
    const Primitives *elements = &build->elements;
    for (size_t i = task * TASK_SIZE; i < min_size((task + 1) * TASK_SIZE, build->leaf_count); i++)
        for (size_t slot = 0; slot < BVH_WIDTH; slot++) {
            const BvhRef leaf = build->leaves[i];
            const uint32_t id = build->boxes[bvh_leaf_first(leaf) + min_size(slot, bvh_leaf_size(leaf) - 1)].id;
            if (elements->radii) {
                build->spheres[i].ids[slot] = id;
                build->spheres[i].inverse_radii[slot] = 1 / elements->radii[id];
                store_point(build->spheres[i].centers, slot, elements->positions[id]);
                continue;
            }
            build->blocks[i].ids[slot] = id;
            for (int k = 0; k < 3; k++)
                store_point(build->blocks[i].corners[k], slot, elements->positions[elements->triangles[id].vertex[k]]);
        }
}

static bool build_tree(BlasBuild *build, Pool *pool, const Progress *progress, Arena *arena, Blas *tree) {
    const size_t count = build->elements.count;
    BvhNode *nodes = ARENA_ARRAY(arena, BvhNode, bvh_node_capacity(count, BVH_WIDTH));
    if (!nodes)
        return false;
    pool_run(pool, groups_of(count, TASK_SIZE), measure_task, build);
    *tree = (Blas){bvh_build(build->boxes, count, BVH_WIDTH, nodes, pool, progress), .bounds = bounds_empty()};
    for (size_t task = 0; task < groups_of(count, TASK_SIZE); task++)
        tree->bounds = bounds_union(tree->bounds, build->task_bounds[task]);
    build->leaf_count = bvh_number_leaves(&tree->bvh, build->leaves);
    if (build->elements.radii)
        tree->spheres = build->spheres = ARENA_ARRAY(arena, SphereBlock, build->leaf_count);
    else
        tree->blocks = build->blocks = ARENA_ARRAY(arena, TriangleBlock, build->leaf_count);
    if (arena->failed || progress_is_cancelled(progress))
        return false;
    pool_run(pool, groups_of(build->leaf_count, TASK_SIZE), pack_blocks_task, build);
    return true;
}

bool blas_build_large_cloud(Primitives balls, Pool *pool, Arena *arena, Blas *tree_out) {
    const CloudTree *cloud = cloud_tree_build(balls.positions, balls.radii, balls.count, pool, arena);
    if (cloud)
        *tree_out = (Blas){.bvh.root = BVH_NONE, .cloud = cloud, .bounds = cloud->bounds};
    return cloud;
}

bool blas_build(Primitives elements, Pool *pool, const Progress *progress, Arena *arena, Blas *tree_out) {
    Arena scratch = {0};
    BlasBuild build = {.elements = elements};
    build.boxes = ARENA_ARRAY(&scratch, BvhBox, elements.count);
    build.task_bounds = ARENA_ARRAY(&scratch, Bounds, groups_of(elements.count, TASK_SIZE));
    build.leaves = ARENA_ARRAY(&scratch, BvhRef, elements.count);
    const bool built = !scratch.failed && build_tree(&build, pool, progress, arena, tree_out);
    arena_free(&scratch);
    return built;
}

bool blas_build_splats(SplatSet splats, Pool *pool, const Progress *progress, Arena *arena, Blas *tree_out) {
    SplatTree *tree = ARENA_ARRAY(arena, SplatTree, 1);
    *tree_out = (Blas){.bvh.root = BVH_NONE, .splats = tree, .bounds = bounds_empty()};
    for (size_t i = 0; i < splats.count; i++)
        tree_out->bounds = bounds_with_point(tree_out->bounds, splats.centers[i]);
    return tree && splat_tree_build(splats, pool, progress, arena, tree);
}
