#include "accel/mesh_tree.h"

enum { TASK_SIZE = 4096 };

typedef struct MeshBuild {
    const Vec3 *positions;
    const Triangle *triangles;
    size_t triangle_count;
    BvhBox *boxes;
    BvhRef *leaves; /* as the builder left them, in the order of their blocks */
    size_t leaf_count;
    TriangleBlock *blocks;
} MeshBuild;

static void measure_triangles_task(void *context, size_t task) {
    const MeshBuild *build = context;
    for (size_t i = task * TASK_SIZE; i < min_size((task + 1) * TASK_SIZE, build->triangle_count); i++) {
        Bounds box = bounds_empty();
        for (int corner = 0; corner < 3; corner++)
            box = bounds_with_point(box, build->positions[build->triangles[i].vertex[corner]]);
        build->boxes[i] = (BvhBox){.min = box.min, .max = box.max, .id = (uint32_t)i};
    }
}

/* Depth first, so that leaves near in space are near in memory. */
static void number_leaves(MeshBuild *build, BvhNode *nodes, BvhRef *ref) {
    if (*ref & BVH_LEAF) {
        build->leaves[build->leaf_count] = *ref;
        *ref = bvh_leaf((uint32_t)build->leaf_count++, bvh_leaf_size(*ref));
        return;
    }
    for (uint32_t i = 0; i < nodes[*ref].child_count; i++)
        number_leaves(build, nodes, &nodes[*ref].children[i]);
}

static void pack_blocks_task(void *context, size_t task) {
    const MeshBuild *build = context;
    for (size_t i = task * TASK_SIZE; i < min_size((task + 1) * TASK_SIZE, build->leaf_count); i++) {
        const BvhRef leaf = build->leaves[i];
        TriangleBlock *block = &build->blocks[i];
        for (size_t slot = 0; slot < BVH_WIDTH; slot++) {
            const uint32_t id = build->boxes[bvh_leaf_first(leaf) + min_size(slot, bvh_leaf_size(leaf) - 1)].id;
            block->ids[slot] = id;
            for (int corner = 0; corner < 3; corner++) {
                const Vec3 position = build->positions[build->triangles[id].vertex[corner]];
                block->corners[corner][0][slot] = position.x;
                block->corners[corner][1][slot] = position.y;
                block->corners[corner][2][slot] = position.z;
            }
        }
    }
}

static bool build_tree(MeshBuild *build, Pool *pool, Arena *arena, MeshTree *tree) {
    BvhNode *nodes = ARENA_ARRAY(arena, BvhNode, bvh_node_capacity(build->triangle_count, BVH_WIDTH));
    if (!nodes)
        return false;
    pool_run(pool, groups_of(build->triangle_count, TASK_SIZE), measure_triangles_task, build);
    tree->bounds = bounds_empty();
    for (size_t i = 0; i < build->triangle_count; i++)
        tree->bounds = bounds_with_point(bounds_with_point(tree->bounds, build->boxes[i].min), build->boxes[i].max);
    tree->bvh = bvh_build(build->boxes, build->triangle_count, BVH_WIDTH, nodes, pool);
    if (tree->bvh.root != BVH_NONE)
        number_leaves(build, nodes, &tree->bvh.root);
    tree->blocks = build->blocks = ARENA_ARRAY(arena, TriangleBlock, build->leaf_count);
    if (!build->blocks)
        return false;
    pool_run(pool, groups_of(build->leaf_count, TASK_SIZE), pack_blocks_task, build);
    return true;
}

bool mesh_tree_build(const Vec3 *positions, const Triangle *triangles, size_t triangle_count, Pool *pool, Arena *arena,
                     MeshTree *tree_out) {
    Arena scratch = {0};
    MeshBuild build = {.positions = positions, .triangles = triangles, .triangle_count = triangle_count};
    build.boxes = ARENA_ARRAY(&scratch, BvhBox, triangle_count);
    build.leaves = ARENA_ARRAY(&scratch, BvhRef, triangle_count);
    const bool built = !scratch.failed && build_tree(&build, pool, arena, tree_out);
    arena_free(&scratch);
    return built;
}
