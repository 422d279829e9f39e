/* A mesh's joint weights and morph targets. If no clip changes them, the mesh is posed once and they are dropped. */
#ifdef HAVE_JANSSON

#include <stdio.h>

#include "import/gltf/primitive.h"

enum { INFLUENCES_PER_SET = 4, MAX_INFLUENCE_SETS = 16 };

static size_t influence_set_count(const json_t *primitive) {
    char name[32];
    for (size_t set = 0;; set++) {
        snprintf(name, sizeof name, "JOINTS_%zu", set);
        if (set == MAX_INFLUENCE_SETS || !json_object_get(json_object_get(primitive, "attributes"), name))
            return set;
    }
}

bool gltf_start_deformation(GltfMeshBuilder *builder) {
    const json_t *primitives = json_object_get(builder->use.mesh, "primitives");
    for (size_t i = 0; builder->use.skin && i < json_array_size(primitives); i++)
        builder->influences_per_vertex = max_size(
            builder->influences_per_vertex, INFLUENCES_PER_SET * influence_set_count(json_array_get(primitives, i)));
    GltfFile *file = &builder->gltf->file;
    builder->target_count = gltf_morph_target_count(builder->use.mesh);
    if (builder->target_count > 0)
        builder->targets = GLTF_ARRAY(file, &file->arena, MorphDeltaList, builder->target_count);
    return builder->target_count == 0 || builder->targets;
}

/* A joint whose weight is 0 may be any number. */
static bool add_influence_set(GltfMeshBuilder *builder, const GltfPrimitive *primitive, size_t set) {
    char names[2][32];
    Accessor joints;
    Accessor weights;
    snprintf(names[0], sizeof names[0], "JOINTS_%zu", set);
    snprintf(names[1], sizeof names[1], "WEIGHTS_%zu", set);
    if (!primitive_attribute(primitive, NULL, names[0], INFLUENCES_PER_SET, &joints) ||
        !primitive_attribute(primitive, NULL, names[1], INFLUENCES_PER_SET, &weights))
        return false;
    if (!weights.bytes)
        return FAIL(primitive->file->error, "it has %s, but no %s", names[0], names[1]);
    for (size_t i = 0; i < primitive->count; i++)
        for (size_t k = 0; k < INFLUENCES_PER_SET; k++) {
            const float joint = accessor_number(&joints, primitive_vertex(primitive, i), k);
            const float weight = accessor_number(&weights, primitive_vertex(primitive, i), k);
            if (!(weight > 0))
                continue;
            if (!(joint >= 0 && (double)joint < (double)builder->use.skin->joint_count))
                return FAIL(primitive->file->error, "it uses joint %g, but its skin has %zu, counted from 0",
                            (double)joint, builder->use.skin->joint_count);
            builder->influences
                .items[(primitive->first_in_mesh + i) * builder->influences_per_vertex + set * INFLUENCES_PER_SET + k] =
                (Influence){(uint32_t)joint, weight};
        }
    return true;
}

/* Quantised weights, and careless ones, do not quite sum to 1. */
static void normalize_weights(Influence *influences, size_t count) {
    float sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += influences[i].weight;
    for (size_t i = 0; sum > 0 && i < count; i++)
        influences[i].weight /= sum;
}

static bool add_influences(GltfMeshBuilder *builder, const GltfPrimitive *primitive) {
    const size_t per_vertex = builder->influences_per_vertex;
    if (!gltf_spend(primitive->file, primitive->count, per_vertex * sizeof(Influence)) ||
        !(ARRAY_RESIZE(builder->influences, builder->mesh.positions.count * per_vertex) ||
          FAIL_MEMORY(primitive->file->error)))
        return false;
    for (size_t set = 0; set < influence_set_count(primitive->json); set++)
        if (!add_influence_set(builder, primitive, set))
            return false;
    for (size_t i = primitive->first_in_mesh; i < builder->mesh.positions.count; i++)
        normalize_weights(&builder->influences.items[i * per_vertex], per_vertex);
    return true;
}

/* A primitive without normals stays flat, whatever its targets have. */
static bool add_target(const GltfPrimitive *primitive, const json_t *target, MorphDeltaList *deltas) {
    const bool has_normals = json_object_get(json_object_get(primitive->json, "attributes"), "NORMAL");
    Accessor positions;
    Accessor normals = {0};
    if (!primitive_attribute(primitive, target, "POSITION", 3, &positions) ||
        (has_normals && !primitive_attribute(primitive, target, "NORMAL", 3, &normals)) ||
        !gltf_spend(primitive->file, primitive->count, sizeof(float)))
        return false;
    if (json_object_get(target, "COLOR_0") || json_object_get(target, "TEXCOORD_0"))
        model_warn(primitive->file->model, "morph targets do not change colours or texture coordinates");
    if (json_object_get(target, "TANGENT"))
        model_warn(primitive->file->model, "morph targets do not change tangents");
    const size_t before = deltas->count;
    for (size_t i = 0; i < primitive->count; i++) {
        const size_t vertex = primitive_vertex(primitive, i);
        const MorphDelta delta = {(uint32_t)(primitive->first_in_mesh + i),
                                  positions.bytes ? accessor_vec3(&positions, vertex) : vec3_splat(0),
                                  normals.bytes ? accessor_vec3(&normals, vertex) : vec3_splat(0)};
        if (vec3_max_abs(delta.position) + vec3_max_abs(delta.normal) > 0 && !ARRAY_PUSH(*deltas, delta))
            return FAIL_MEMORY(primitive->file->error);
    }
    return gltf_spend(primitive->file, deltas->count - before, sizeof(MorphDelta));
}

bool gltf_add_deformation(GltfMeshBuilder *builder, const GltfPrimitive *primitive) {
    const json_t *targets = json_object_get(primitive->json, "targets");
    for (size_t i = 0; i < min_size(json_array_size(targets), builder->target_count); i++)
        if (!add_target(primitive, json_array_get(targets, i), &builder->targets[i]))
            return FAIL_IN(primitive->file, "targets", i);
    return builder->influences_per_vertex == 0 || add_influences(builder, primitive);
}

static const void *copy_to(Arena *arena, const void *items, size_t count, size_t size) {
    void *copy = count > 0 ? arena_alloc(arena, count, size) : NULL;
    return copy ? memcpy(copy, items, count * size) : NULL;
}

#define COPY_TO(arena, array) copy_to(arena, (array).items, (array).count, sizeof *(array).items)

static const Deformer *copy_deformer(const GltfMeshBuilder *builder, Deformer deformer, Arena *arena) {
    const Mesh *mesh = &builder->mesh;
    const json_t *rest = builder->use.weights ? builder->use.weights : json_object_get(builder->use.mesh, "weights");
    Vec3 *normals = ARENA_ARRAY(arena, Vec3, mesh->positions.count);
    MorphTarget *targets = ARENA_ARRAY(arena, MorphTarget, builder->target_count);
    float *weights = ARENA_ARRAY(arena, float, builder->target_count);
    if (arena->failed)
        return NULL;
    for (size_t i = 0; i < mesh->point_normals.count; i++)
        normals[i] = mesh->point_normals.items[i] ? normal_unpack(mesh->point_normals.items[i]) : vec3_splat(0);
    for (size_t i = 0; i < builder->target_count; i++) {
        targets[i] = (MorphTarget){COPY_TO(arena, builder->targets[i]), builder->targets[i].count};
        weights[i] = finite_or_zero(json_number_value(json_array_get(rest, i)));
    }
    deformer.positions = COPY_TO(arena, mesh->positions);
    deformer.normals = normals;
    deformer.tangents = COPY_TO(arena, mesh->tangents);
    deformer.targets = targets;
    deformer.rest_weights = weights;
    deformer.influences = COPY_TO(arena, builder->influences);
    const Deformer *copy = copy_to(arena, &deformer, 1, sizeof deformer);
    return arena->failed ? NULL : copy;
}

static void adopt_pose(Mesh *mesh, const PosedMesh *posed) {
    for (size_t i = 0; i < mesh->positions.count; i++) {
        const Vec3 before = mesh->positions.items[i];
        if (isfinite(before.x + before.y + before.z))
            mesh->positions.items[i] = posed->mesh.positions.items[i];
    }
    for (size_t i = 0; i < mesh->normals.count; i++)
        mesh->normals.items[i] = posed->mesh.normals.items[i];
    for (size_t i = 0; i < mesh->tangents.count; i++)
        mesh->tangents.items[i] = posed->mesh.tangents.items[i];
    for (size_t i = 0; i < mesh->point_normals.count; i++)
        mesh->point_normals.items[i] = posed->packed_normals[i];
}

static void swap_last_corners(void *corners, size_t corner_size) {
    char *second = (char *)corners + corner_size;
    char held[sizeof(Vec2)];
    memcpy(held, second, corner_size);
    memcpy(second, second + corner_size, corner_size);
    memcpy(second + corner_size, held, corner_size);
}

/* A node that mirrors has its front faces wound clockwise. A skinned mesh is not in its node, so it is rewound. */
static void mirror_faces(Mesh *mesh) {
    for (size_t i = 0; i < mesh->triangles.count; i++)
        swap_last_corners(mesh->triangles.items[i].vertex, sizeof(uint32_t));
    for (size_t i = 0; i < mesh->uvs.count; i++)
        swap_last_corners(mesh->uvs.items[i].corner, sizeof(Vec2));
    for (size_t i = 0; i < mesh->second_uvs.count; i++)
        swap_last_corners(mesh->second_uvs.items[i].corner, sizeof(Vec2));
    for (size_t i = 0; i < mesh->tangents.count; i++)
        mesh->tangents.items[i] ^= mesh->tangents.items[i] ? TANGENT_MIRRORED : 0;
}

bool gltf_close_deformation(GltfMeshBuilder *builder) {
    Mesh *mesh = &builder->mesh;
    Model *model = builder->gltf->model;
    const Skin *skin = builder->use.skin;
    if ((!skin && builder->target_count == 0) || mesh->positions.count == 0)
        return true;
    if (skin && !gltf_spend(&builder->gltf->file, skin->skeleton.groups.count + skin->joint_count, sizeof(Group)))
        return false;
    if (skin && builder->use.scale < 0)
        mirror_faces(mesh);
    const Deformer outline = {.target_count = builder->target_count,
                              .node = builder->use.animated,
                              .skin = skin,
                              .influences_per_vertex = builder->influences_per_vertex};
    const bool is_driven = deformer_moves(&outline, CLIP_ALL);
    if (is_driven && mesh_is_cloud(mesh))
        model_warn(model, "points with a skin or morph targets stay in their first pose");
    const bool moves = is_driven && !mesh_is_cloud(mesh);
    Arena scratch = {0};
    PosedMesh posed;
    mesh->deformer = copy_deformer(builder, outline, moves ? &model->scene->arena : &scratch);
    const bool ok = mesh->deformer && posed_mesh_init(&posed, mesh, &scratch);
    if (ok) {
        posed_mesh_update(&posed, 0, 0, NULL);
        adopt_pose(mesh, &posed);
    }
    mesh->deformer = moves ? mesh->deformer : NULL;
    arena_free(&scratch);
    return ok || FAIL_MEMORY(model->error);
}

#endif
