/* Wald, Boulos and Shirley, "Ray Tracing Deformable Scenes Using Dynamic Bounding Volume Hierarchies", 2007. */
#include "accel/blas_refit.h"

typedef struct Refit {
    BvhNode *nodes;
    TriangleBlock *blocks;
    SphereBlock *spheres;
    Primitives elements;
    const bool *hidden;
    const bool *changed; /* the triangles whose leaves need it; NULL for all */
    BvhRef root;
    Bounds child_bounds[BVH_WIDTH]; /* of the root's children, each of which is a task */
} Refit;

static void store_point(float axes[3][BVH_WIDTH], size_t slot, Vec3 point) {
    axes[0][slot] = point.x;
    axes[1][slot] = point.y;
    axes[2][slot] = point.z;
}

/* A hidden triangle shrinks to a point, which no ray hits. */
static Bounds refit_triangles(TriangleBlock *block, const Primitives *elements, const bool *hidden) {
    Bounds box = bounds_empty();
    for (size_t slot = 0; slot < BVH_WIDTH; slot++) {
        const uint32_t id = block->ids[slot];
        const bool is_shown = !hidden || !hidden[id];
        for (int k = 0; k < 3; k++) {
            const Vec3 corner = is_shown ? elements->positions[elements->triangles[id].vertex[k]] : vec3_splat(0);
            store_point(block->corners[k], slot, corner);
            box = is_shown ? bounds_with_point(box, corner) : box;
        }
    }
    return box;
}

static Bounds refit_spheres(SphereBlock *block, const Primitives *elements) {
    Bounds box = bounds_empty();
    for (size_t slot = 0; slot < BVH_WIDTH; slot++) {
        const Vec3 center = elements->positions[block->ids[slot]];
        store_point(block->centers, slot, center);
        box = bounds_union(box, bounds_expanded((Bounds){center, center}, elements->radii[block->ids[slot]]));
    }
    return box;
}

/* Returns the box round them all. A child with nothing shown gets a mere point, as packets take an inside-out box for
 * an endless one. */
static Bounds store_child_bounds(BvhNode *node, const Bounds *children) {
    Bounds all = bounds_empty();
    for (uint32_t i = 0; i < node->child_count; i++) {
        const Bounds box = children[i].min.x <= children[i].max.x ? children[i] : (Bounds){0};
        for (int axis = 0; axis < 3; axis++) {
            node->planes[axis][0][i] = vec3_axis(box.min, axis);
            node->planes[axis][1][i] = vec3_axis(box.max, axis);
        }
        all = bounds_union(all, children[i]);
    }
    return all;
}

/* Gives the box that a child has, if it is a leaf in which nothing has changed. */
static bool keeps_bounds(const Refit *refit, const BvhNode *node, uint32_t child, Bounds *bounds_out) {
    if (!refit->changed || !(node->children[child] & BVH_LEAF))
        return false;
    const uint32_t *ids = refit->blocks[bvh_leaf_first(node->children[child])].ids;
    bool has_changed = false;
    bool is_hidden = true;
    for (size_t slot = 0; slot < BVH_WIDTH; slot++) {
        has_changed |= refit->changed[ids[slot]];
        is_hidden &= refit->hidden[ids[slot]];
    }
    const float(*planes)[2][BVH_WIDTH] = node->planes;
    *bounds_out = is_hidden ? bounds_empty()
                            : (Bounds){{planes[0][0][child], planes[1][0][child], planes[2][0][child]},
                                       {planes[0][1][child], planes[1][1][child], planes[2][1][child]}};
    return !has_changed;
}

static Bounds refit_subtree(const Refit *refit, BvhRef ref) {
    if (ref & BVH_LEAF)
        return refit->spheres ? refit_spheres(&refit->spheres[bvh_leaf_first(ref)], &refit->elements)
                              : refit_triangles(&refit->blocks[bvh_leaf_first(ref)], &refit->elements, refit->hidden);
    BvhNode *node = &refit->nodes[ref];
    Bounds children[BVH_WIDTH];
    for (uint32_t i = 0; i < node->child_count; i++)
        if (!keeps_bounds(refit, node, i, &children[i]))
            children[i] = refit_subtree(refit, node->children[i]);
    return store_child_bounds(node, children);
}

static void refit_task(void *context, size_t child) {
    Refit *refit = context;
    refit->child_bounds[child] = refit_subtree(refit, refit->nodes[refit->root].children[child]);
}

static void refit_tree(Blas *tree, Primitives elements, const bool *changed, Pool *pool) {
    enum { FEWEST_TO_SHARE = 4096 }; /* fewer take less time than waking the pool does */
    Refit refit = {tree->bvh.nodes, (TriangleBlock *)tree->blocks, (SphereBlock *)tree->spheres, elements, tree->hidden,
                   changed,         .root = tree->bvh.root};
    if (refit.root == BVH_NONE)
        return;
    if (refit.root & BVH_LEAF || elements.count < FEWEST_TO_SHARE) {
        tree->bounds = refit_subtree(&refit, refit.root);
        return;
    }
    pool_run(pool, refit.nodes[refit.root].child_count, refit_task, &refit);
    tree->bounds = store_child_bounds(&refit.nodes[refit.root], refit.child_bounds);
}

void blas_refit(Blas *tree, Primitives elements, Pool *pool) {
    refit_tree(tree, elements, NULL, pool);
}

void blas_hide(Blas *tree, Primitives elements, const bool *hidden, const bool *changed, Pool *pool) {
    tree->hidden = hidden;
    refit_tree(tree, elements, changed, pool);
}
