#include "scene/deformer.h"

enum { TASK_SIZE = 4096 };

bool deformer_moves(const Deformer *deformer, ClipChoice clip) {
    bool moves = deformer->target_count > 0 && animated_node_channel(deformer->node, clip, NODE_WEIGHTS);
    for (size_t i = 0; deformer->skin && i < deformer->skin->skeleton.groups.count; i++) {
        const Motion *motion = deformer->skin->skeleton.groups.items[i].motion;
        moves |= motion && animated_node_moves(motion->node, clip);
    }
    return moves;
}

bool posed_mesh_init(PosedMesh *posed, const Mesh *mesh, Arena *arena) {
    const Deformer *deformer = mesh->deformer;
    const Skin *skin = deformer->skin;
    const size_t count = mesh->positions.count;
    *posed = (PosedMesh){*mesh,
                         ARENA_ARRAY(arena, Vec3, count),
                         ARENA_ARRAY(arena, PackedNormal, count),
                         ARENA_ARRAY(arena, float, deformer->target_count),
                         ARENA_ARRAY(arena, WorldTransform, skin ? skin->skeleton.groups.count : 0),
                         ARENA_ARRAY(arena, Affine, skin ? skin->joint_count : 0)};
    posed->mesh.positions.items = ARENA_ARRAY(arena, Vec3, count);
    posed->mesh.normals.items = ARENA_ARRAY(arena, CornerNormals, mesh->normals.count);
    if (deformer->tangents)
        posed->mesh.tangents.items = ARENA_ARRAY(arena, PackedTangent, count);
    return !arena->failed;
}

static void apply_morph_targets(PosedMesh *posed, ClipChoice clip, double time_s) {
    const Deformer *deformer = posed->mesh.deformer;
    Vec3 *positions = posed->mesh.positions.items;
    memcpy(positions, deformer->positions, posed->mesh.positions.count * sizeof *positions);
    memcpy(posed->normals, deformer->normals, posed->mesh.positions.count * sizeof *posed->normals);
    const AnimationChannel *channel =
        deformer->target_count > 0 ? animated_node_channel(deformer->node, clip, NODE_WEIGHTS) : NULL;
    if (channel)
        animation_channel_at(channel, time_s, posed->weights);
    for (size_t target = 0; target < deformer->target_count; target++) {
        const float weight = channel ? posed->weights[target] : deformer->rest_weights[target];
        for (size_t i = 0; weight != 0 && i < deformer->targets[target].count; i++) {
            const MorphDelta *delta = &deformer->targets[target].deltas[i];
            positions[delta->vertex] = vec3_along(positions[delta->vertex], delta->position, weight);
            posed->normals[delta->vertex] = vec3_along(posed->normals[delta->vertex], delta->normal, weight);
        }
    }
}

/* Each joint's map leads to the mesh's own origin, so that a figure far from the file's keeps its detail. */
static void pose_joints(PosedMesh *posed, const Skin *skin, ClipChoice clip, double time_s) {
    Contents skeleton = skin->skeleton;
    skeleton.clip = clip;
    group_transforms(&skeleton, time_s, false, posed->skeleton);
    for (size_t i = 0; i < skin->joint_count; i++) {
        const Affine map = world_transform_from(&posed->skeleton[skin->joints[i].group], posed->mesh.origin);
        posed->joints[i] = affine_compose(map, skin->joints[i].inverse_bind);
    }
}

/* False if no joint moves the vertex. */
static bool blend_joints(const PosedMesh *posed, size_t vertex, Affine *map_out) {
    const Deformer *deformer = posed->mesh.deformer;
    Affine sum = {0};
    bool is_bound = false;
    for (size_t i = 0; i < deformer->influences_per_vertex; i++) {
        const Influence influence = deformer->influences[vertex * deformer->influences_per_vertex + i];
        if (influence.weight == 0)
            continue;
        const Affine *joint = &posed->joints[influence.joint];
        sum = (Affine){vec3_along(sum.x, joint->x, influence.weight), vec3_along(sum.y, joint->y, influence.weight),
                       vec3_along(sum.z, joint->z, influence.weight),
                       vec3_along(sum.origin, joint->origin, influence.weight)};
        is_bound = true;
    }
    *map_out = sum;
    return is_bound;
}

/* By the inverse transpose, less its scale: the columns of the cofactor matrix, with the determinant's sign. */
static Vec3 carry_normal(const Affine *map, Vec3 normal) {
    const Affine cofactors = {.x = vec3_cross(map->y, map->z), vec3_cross(map->z, map->x), vec3_cross(map->x, map->y)};
    return vec3_scale(affine_vector(&cofactors, normal), copysignf(1, vec3_dot(map->x, cofactors.x)));
}

/* Whatever the file's numbers, the tree gets finite ones. */
static Vec3 within_limits(Vec3 p) {
    return vec3_min(vec3_max(p, vec3_splat(-MESH_MAX_COORDINATE)), vec3_splat(MESH_MAX_COORDINATE));
}

static void skin_task(void *context, size_t task) {
    const PosedMesh *posed = context;
    const Mesh *mesh = &posed->mesh;
    const PackedTangent *tangents = mesh->deformer->tangents;
    const Vec3 origin = {(float)mesh->origin[0], (float)mesh->origin[1], (float)mesh->origin[2]};
    for (size_t i = task * TASK_SIZE; i < min_size((task + 1) * TASK_SIZE, mesh->positions.count); i++) {
        Affine map;
        const bool is_bound = blend_joints(posed, i, &map);
        Vec3 *position = &mesh->positions.items[i];
        *position = within_limits(is_bound ? affine_point(&map, *position) : vec3_sub(*position, origin));
        posed->packed_normals[i] = normal_pack(is_bound ? carry_normal(&map, posed->normals[i]) : posed->normals[i]);
        if (tangents)
            mesh->tangents.items[i] =
                is_bound && tangents[i]
                    ? normal_pack(affine_vector(&map, tangent_unpack(tangents[i]))) | (tangents[i] & TANGENT_MIRRORED)
                    : tangents[i];
    }
}

static void corner_normals_task(void *context, size_t task) {
    const PosedMesh *posed = context;
    const Mesh *mesh = &posed->mesh;
    for (size_t i = task * TASK_SIZE; i < min_size((task + 1) * TASK_SIZE, mesh->normals.count); i++)
        mesh->normals.items[i] = mesh_corner_normals(mesh, i, posed->packed_normals);
}

void posed_mesh_update(PosedMesh *posed, ClipChoice clip, double time_s, Pool *pool) {
    Mesh *mesh = &posed->mesh;
    apply_morph_targets(posed, clip, time_s);
    if (mesh->deformer->skin)
        pose_joints(posed, mesh->deformer->skin, clip, time_s);
    pool_run(pool, groups_of(mesh->positions.count, TASK_SIZE), skin_task, posed);
    pool_run(pool, groups_of(mesh->normals.count, TASK_SIZE), corner_normals_task, posed);
    mesh->bounds = bounds_empty();
    for (size_t i = 0; i < mesh->positions.count; i++)
        mesh->bounds = bounds_with_point(mesh->bounds, mesh->positions.items[i]);
}
