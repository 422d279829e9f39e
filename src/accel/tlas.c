#include "accel/tlas.h"

static TlasPart part_of(const BvhInstance *instance) {
    return instance->moves ? TLAS_DYNAMIC : TLAS_STATIC;
}

static bool is_splats(const BvhInstance *instance) {
    return instance->shape == SHAPE_MESH && instance->mesh->splats;
}

bool tlas_init(Tlas *tlas, BvhInstance *instances, size_t instance_count, Arena *arena) {
    *tlas = (Tlas){.instances = instances, .instance_count = instance_count};
    size_t counts[TLAS_PART_COUNT] = {0};
    size_t splat_counts[TLAS_PART_COUNT] = {0};
    for (size_t i = 0; i < instance_count; i++)
        (is_splats(&instances[i]) ? splat_counts : counts)[part_of(&instances[i])]++;
    tlas->splats = ARENA_ARRAY(arena, SplatInstance, splat_counts[TLAS_STATIC] + splat_counts[TLAS_DYNAMIC]);
    for (int part = 0; part < TLAS_PART_COUNT; part++)
        tlas->parts[part] = (InstanceTree){
            .bvh = {.nodes = ARENA_ARRAY(arena, BvhNode, bvh_node_capacity(counts[part], 1)), .root = BVH_NONE},
            .boxes = ARENA_ARRAY(arena, BvhBox, counts[part]),
            .planes = ARENA_ARRAY(arena, uint32_t, counts[part]),
            .splat_count = splat_counts[part],
        };
    return !arena->failed;
}

static Bounds local_bounds(const BvhInstance *instance) {
    return instance->shape == SHAPE_MESH ? instance->mesh->bounds : bounds_of_shape(instance->shape);
}

static void add_csg(InstanceTree *tree, size_t *box_count, CsgNode *root, BvhInstance *instances) {
    csg_refit(root, instances);
    if (csg_is_empty(root))
        return;
    if (csg_is_endless(root))
        tree->planes[tree->plane_count++] = root->instance;
    else
        tree->boxes[(*box_count)++] = (BvhBox){.min = root->bounds.min, .max = root->bounds.max, .id = root->instance};
}

/* One that is not shown keeps its place in the list, with nothing in it. */
static SplatInstance place_splats(BvhInstance *instance, uint32_t id) {
    static const SplatTree EMPTY = {.bvh.root = BVH_NONE, .usual_size = INFINITY};
    if (instance->is_hidden || !affine_invert(&instance->to_world, &instance->to_local))
        return (SplatInstance){&EMPTY, vec3_splat(0), affine_identity(), id};
    return (SplatInstance){instance->mesh->splats, instance->to_world.origin, instance->to_local, id};
}

void tlas_build(Tlas *tlas, TlasPart part, Pool *pool) {
    const float farthest = 1e18F; /* areas must stay finite */
    InstanceTree *tree = &tlas->parts[part];
    size_t box_count = 0;
    size_t next_splats = part == TLAS_STATIC ? 0 : tlas->parts[TLAS_STATIC].splat_count;
    tree->plane_count = 0;
    for (uint32_t id = 0; id < tlas->instance_count; id++) {
        BvhInstance *instance = &tlas->instances[id];
        if (part_of(instance) == part && is_splats(instance)) {
            tlas->splats[next_splats++] = place_splats(instance, id);
            continue;
        }
        if (part_of(instance) == part && instance->csg && instance->csg->instance == id)
            add_csg(tree, &box_count, instance->csg, tlas->instances);
        if (part_of(instance) != part || instance->csg || !affine_invert(&instance->to_world, &instance->to_local) ||
            instance->is_hidden)
            continue;
        const Bounds box = bounds_transformed(local_bounds(instance), &instance->to_world);
        if (instance->shape == SHAPE_PLANE)
            tree->planes[tree->plane_count++] = id;
        else if (vec3_length(box.min) < farthest && vec3_length(box.max) < farthest)
            tree->boxes[box_count++] = (BvhBox){.min = box.min, .max = box.max, .id = id};
    }
    tree->bvh = bvh_build(tree->boxes, box_count, 1, tree->bvh.nodes, pool, NULL);
}
