#include "accel/splat_tree.h"

#include "base/sort.h"

enum { TASK_SIZE = 4096, MEDIAN_SAMPLES = 255 };

typedef struct SplatBuild {
    SplatSet splats;
    BvhBox *boxes;
    BvhRef *leaves; /* as the builder left them, in the order of their blocks */
    size_t leaf_count;
    SplatBlock *blocks;
} SplatBuild;

/* The box of the ellipsoid inside which the splat reaches SPLAT_LEAST_ALPHA. */
static void measure_task(void *context, size_t task) {
    const SplatBuild *build = context;
    for (size_t i = task * TASK_SIZE; i < min_size((task + 1) * TASK_SIZE, build->splats.count); i++) {
        const Gaussian *shape = &build->splats.shapes[i];
        const Vec3 radii = vec3_scale(shape->scale, sqrtf(2 * logf(max_f(shape->opacity / SPLAT_LEAST_ALPHA, 1))));
        const Affine axes = affine_of_quaternion(shape->rotation);
        const Affine ellipsoid = {
            vec3_scale(axes.x, radii.x), vec3_scale(axes.y, radii.y), vec3_scale(axes.z, radii.z), {0, 0, 0}};
        const Vec3 reach = {vec3_length(affine_row(&ellipsoid, 0)), vec3_length(affine_row(&ellipsoid, 1)),
                            vec3_length(affine_row(&ellipsoid, 2))};
        const Vec3 center = build->splats.centers[i];
        build->boxes[i] = (BvhBox){.min = vec3_sub(center, reach), .max = vec3_add(center, reach), .id = (uint32_t)i};
    }
}

static void pack_splat(const SplatSet *splats, uint32_t id, SplatBlock *block, size_t slot) {
    const Gaussian *shape = &splats->shapes[id];
    const Affine axes = affine_of_quaternion(shape->rotation);
    const Vec3 rows[3] = {vec3_scale(axes.x, 1 / shape->scale.x), vec3_scale(axes.y, 1 / shape->scale.y),
                          vec3_scale(axes.z, 1 / shape->scale.z)};
    for (int axis = 0; axis < 3; axis++) {
        block->centers[axis][slot] = vec3_axis(splats->centers[id], axis);
        for (int row = 0; row < 3; row++)
            block->to_unit[row][axis][slot] = vec3_axis(rows[row], axis);
    }
    block->opacities[slot] = shape->opacity;
    block->ids[slot] = id;
}

static void pack_blocks_task(void *context, size_t task) {
    const SplatBuild *build = context;
    for (size_t i = task * TASK_SIZE; i < min_size((task + 1) * TASK_SIZE, build->leaf_count); i++)
        for (size_t slot = 0; slot < bvh_leaf_size(build->leaves[i]); slot++)
            pack_splat(&build->splats, build->boxes[bvh_leaf_first(build->leaves[i]) + slot].id, &build->blocks[i],
                       slot);
}

static float median_of(float values[MEDIAN_SAMPLES]) {
    sort_floats(values, MEDIAN_SAMPLES);
    return values[MEDIAN_SAMPLES / 2];
}

static void measure_medians(const BvhBox *boxes, size_t count, SplatTree *tree) {
    float values[4][MEDIAN_SAMPLES];
    for (size_t i = 0; i < MEDIAN_SAMPLES; i++) {
        const Bounds box = {boxes[i * count / MEDIAN_SAMPLES].min, boxes[i * count / MEDIAN_SAMPLES].max};
        for (int axis = 0; axis < 3; axis++)
            values[axis][i] = vec3_axis(bounds_center(box), axis);
        values[3][i] = vec3_max_abs(bounds_size(box));
    }
    tree->center = vec3(median_of(values[0]), median_of(values[1]), median_of(values[2]));
    tree->usual_size = median_of(values[3]);
    for (size_t i = 0; i < MEDIAN_SAMPLES; i++)
        values[0][i] = vec3_length(vec3_sub(boxes[i * count / MEDIAN_SAMPLES].min, tree->center));
    tree->spread = median_of(values[0]);
}

static bool build_tree(SplatBuild *build, Pool *pool, const Progress *progress, Arena *arena, SplatTree *tree) {
    pool_run(pool, groups_of(build->splats.count, TASK_SIZE), measure_task, build);
    size_t visible = 0;
    for (size_t i = 0; i < build->splats.count; i++)
        if (build->splats.shapes[i].opacity > SPLAT_LEAST_ALPHA)
            build->boxes[visible++] = build->boxes[i];
    BvhNode *nodes = ARENA_ARRAY(arena, BvhNode, bvh_node_capacity(visible, BVH_WIDTH));
    if (!nodes)
        return false;
    *tree = (SplatTree){.harmonics = build->splats.harmonics, .degree = build->splats.degree};
    if (visible > 0)
        measure_medians(build->boxes, visible, tree);
    tree->bvh = bvh_build(build->boxes, visible, BVH_WIDTH, nodes, pool, progress);
    build->leaf_count = bvh_number_leaves(&tree->bvh, build->leaves);
    tree->blocks = build->blocks = ARENA_ARRAY(arena, SplatBlock, build->leaf_count);
    if (arena->failed || progress_is_cancelled(progress))
        return false;
    pool_run(pool, groups_of(build->leaf_count, TASK_SIZE), pack_blocks_task, build);
    return true;
}

bool splat_tree_build(SplatSet splats, Pool *pool, const Progress *progress, Arena *arena, SplatTree *tree_out) {
    Arena scratch = {0};
    SplatBuild build = {.splats = splats};
    build.boxes = ARENA_ARRAY(&scratch, BvhBox, splats.count);
    build.leaves = ARENA_ARRAY(&scratch, BvhRef, splats.count);
    const bool built = !scratch.failed && build_tree(&build, pool, progress, arena, tree_out);
    arena_free(&scratch);
    return built;
}

SplatBlender KERNEL_COPIES(blend_splats);

SplatBlender *splat_blender_for(KernelKind kind) {
    static SplatBlender *const KERNELS[] = KERNEL_TABLE(blend_splats);
    return KERNELS[kernel_kind_resolve(kind)];
}
