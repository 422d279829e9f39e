#include "accel/cloud_tree.h"

enum { TASK_NODES = 256 };

typedef struct CloudLevel {
    const CloudTree *tree;
    const CloudNode *below; /* NULL for level 0 */
    size_t child_count;
    CloudNode *nodes;
} CloudLevel;

static Bounds bounds_of_leaf(const CloudTree *tree, size_t leaf) {
    Bounds box = bounds_empty();
    for (size_t i = leaf * CLOUD_LEAF_POINTS; i < min_size((leaf + 1) * CLOUD_LEAF_POINTS, tree->count); i++)
        box = bounds_union(box, bounds_expanded((Bounds){tree->positions[i], tree->positions[i]}, tree->radii[i]));
    return box;
}

static Bounds bounds_of_node(const CloudNode *node) {
    const float(*planes)[2][BVH_WIDTH] = node->planes;
    Bounds box = bounds_empty();
    for (int i = 0; i < BVH_WIDTH; i++)
        box = bounds_union(box, (Bounds){{planes[0][0][i], planes[1][0][i], planes[2][0][i]},
                                         {planes[0][1][i], planes[1][1][i], planes[2][1][i]}});
    return box;
}

static void fill_nodes_task(void *context, size_t task) {
    const CloudLevel *level = context;
    const size_t end = min_size((task + 1) * TASK_NODES, groups_of(level->child_count, BVH_WIDTH)) * BVH_WIDTH;
    for (size_t child = task * TASK_NODES * BVH_WIDTH; child < end; child++) {
        const Bounds box = child >= level->child_count ? bounds_empty()
                           : level->below              ? bounds_of_node(&level->below[child])
                                                       : bounds_of_leaf(level->tree, child);
        for (int axis = 0; axis < 3; axis++) {
            level->nodes[child / BVH_WIDTH].planes[axis][0][child % BVH_WIDTH] = vec3_axis(box.min, axis);
            level->nodes[child / BVH_WIDTH].planes[axis][1][child % BVH_WIDTH] = vec3_axis(box.max, axis);
        }
    }
}

const CloudTree *cloud_tree_build(const Vec3 *positions, const float *radii, size_t count, Pool *pool, Arena *arena) {
    CloudTree *tree = ARENA_ARRAY(arena, CloudTree, 1);
    if (!tree)
        return NULL;
    *tree = (CloudTree){.positions = positions, .radii = radii, .count = count};
    for (CloudLevel level = {tree, NULL, groups_of(count, CLOUD_LEAF_POINTS), NULL};; tree->top_level++) {
        const size_t node_count = groups_of(level.child_count, BVH_WIDTH);
        tree->levels[tree->top_level] = level.nodes = ARENA_ARRAY(arena, CloudNode, node_count);
        if (!level.nodes)
            return NULL;
        pool_run(pool, groups_of(node_count, TASK_NODES), fill_nodes_task, &level);
        if (node_count == 1) {
            tree->bounds = bounds_of_node(level.nodes);
            return tree;
        }
        level = (CloudLevel){tree, level.nodes, node_count, NULL};
    }
}
