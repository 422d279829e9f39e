/* Puts the nodes of the file's scene into the model, with their meshes, lights and cameras. */
#ifdef HAVE_JANSSON

#include "import/gltf/gltf.h"

static bool add_group(const Gltf *gltf, Group group, uint32_t *index_out) {
    *index_out = (uint32_t)gltf->model->contents.groups.count;
    return contents_add_group(&gltf->model->contents, group, gltf->model->error);
}

static bool add_objects(const Gltf *gltf, const GltfMesh *mesh, uint32_t group, Affine placement) {
    for (size_t i = 0; i < mesh->object_count; i++) {
        Object object = mesh->objects[i];
        object.group = group;
        object.placement = placement;
        if (!contents_add_object(&gltf->model->contents, object, gltf->model->error))
            return false;
    }
    return true;
}

/* EXT_mesh_gpu_instancing */
static bool add_instances(Gltf *gltf, const GltfMesh *mesh, uint32_t group, const json_t *attributes) {
    static const char *const NAMES[] = {
        [NODE_TRANSLATION] = "TRANSLATION", [NODE_ROTATION] = "ROTATION", [NODE_SCALE] = "SCALE"};
    Accessor columns[COUNT_OF(NAMES)] = {0};
    size_t count = SIZE_MAX;
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        const json_t *index = json_object_get(attributes, NAMES[i]);
        if (index && !gltf_accessor(&gltf->file, index, i == NODE_ROTATION ? 4 : 3, &columns[i]))
            return false;
        count = index ? min_size(count, columns[i].count) : count;
    }
    if (json_object_size(attributes) > (size_t) !!columns[0].bytes + !!columns[1].bytes + !!columns[2].bytes)
        model_warn(gltf->model, "instances' own attributes, such as colours, are not shown");
    for (size_t i = 0; mesh->object_count > 0 && i < (count == SIZE_MAX ? 1 : count); i++) {
        Trs trs = {.rotation = {0, 0, 0, 1}, .scale = vec3_splat(1)};
        for (size_t k = 0; columns[NODE_ROTATION].bytes && k < 4; k++)
            trs.rotation[k] = accessor_number(&columns[NODE_ROTATION], i, k);
        if (columns[NODE_TRANSLATION].bytes)
            trs.translation = accessor_vec3(&columns[NODE_TRANSLATION], i);
        if (columns[NODE_SCALE].bytes)
            trs.scale = accessor_vec3(&columns[NODE_SCALE], i);
        if (!add_objects(gltf, mesh, group, trs_to_affine(trs)))
            return false;
    }
    return true;
}

/* A skin's joints alone place its mesh, which therefore goes in a group that has only the node's name. */
static bool add_mesh(Gltf *gltf, const json_t *json, const GltfNode *node) {
    size_t index = 0;
    if (!gltf_index(&gltf->file, "meshes", json_object_get(json, "mesh"), &index))
        return false;
    MeshUse use = {.index = index,
                   .mesh = gltf_item(&gltf->file, "meshes", index),
                   .weights = json_object_get(json, "weights"),
                   .animated = node->group.motion ? node->group.motion->node : NULL,
                   .scale = node->scale};
    const json_t *first = json_array_get(json_object_get(use.mesh, "primitives"), 0);
    const bool has_skin =
        json_object_get(json, "skin") && json_object_get(json_object_get(first, "attributes"), "JOINTS_0");
    uint32_t group = node->index;
    if (has_skin && !(gltf_skin(gltf, json_object_get(json, "skin"), &use.skin) &&
                      add_group(gltf, (Group){.placement = affine_identity(), .name = node->group.name}, &group)))
        return false;
    GltfMesh mesh;
    return gltf_mesh(gltf, use, &mesh) &&
           add_instances(gltf, &mesh, group,
                         json_object_get(json_extension(json, "EXT_mesh_gpu_instancing"), "attributes"));
}

/* KHR_lights_punctual. A light's range is in the file's units, whatever its node's scale. */
static bool add_light(Gltf *gltf, const json_t *index_json, const GltfNode *node) {
    const json_t *library = json_extension(gltf->file.root, "KHR_lights_punctual");
    size_t index = 0;
    if (!json_read_index(library, "lights", index_json, &index, gltf->file.error))
        return false;
    const json_t *json = json_array_get(json_object_get(library, "lights"), index);
    const json_t *cone = json_object_get(json, "spot");
    const char *type = json_text(json, "type");
    Light light = {.kind = strcmp(type, "directional") == 0 ? LIGHT_SUN
                           : strcmp(type, "spot") == 0      ? LIGHT_SPOT
                                                            : LIGHT_POINT,
                   .group = node->index,
                   .direction = {0, 0, -1},
                   .color =
                       json_color_or(json, "color", 1, 1e3) * clamp_f(json_float_or(json, "intensity", 1), 0, 1e12F)};
    light.range = clamp_f(json_float_or(json, "range", 0) / max_f(fabsf(node->scale), 1e-12F), 0, 1e18F);
    if (light.kind == LIGHT_SPOT) {
        light.outer_angle = clamp_f(json_float_or(cone, "outerConeAngle", PI / 4), 1e-3F, PI / 2);
        light.inner_angle = clamp_f(json_float_or(cone, "innerConeAngle", 0), 0, light.outer_angle);
    }
    return model_add_light(gltf->model, light);
}

static bool add_camera(Gltf *gltf, const json_t *index_json, const GltfNode *node) {
    Model *model = gltf->model;
    size_t index = 0;
    if (!gltf_index(&gltf->file, "cameras", index_json, &index))
        return false;
    const json_t *json = gltf_item(&gltf->file, "cameras", index);
    ModelCamera camera = {node->group.name ? node->group.name : gltf_name(gltf, json), .group = node->index};
    if (strcmp(json_text(json, "type"), "orthographic") == 0)
        camera.half_height = max_f(fabsf(json_float_or(json_object_get(json, "orthographic"), "ymag", 1)), 1e-12F);
    else
        camera.fov = clamp_f(json_float_or(json_object_get(json, "perspective"), "yfov", 0.7F) * 180 / PI, 0.01F, 179);
    return ARRAY_PUSH(model->cameras, camera) || FAIL_MEMORY(model->error);
}

static bool add_node_groups(const Gltf *gltf, GltfNode *node) {
    Group group = node->group;
    group.parent = node->parent == NO_NODE ? 0 : gltf->nodes[node->parent].index;
    const Group coarse = {group.parent, .placement = affine_scaling(vec3_splat(1), node->coarse_offset)};
    return (vec3_max_abs(node->coarse_offset) == 0 || add_group(gltf, coarse, &group.parent)) &&
           add_group(gltf, group, &node->index);
}

static bool add_contents(Gltf *gltf, const json_t *json, const GltfNode *node) {
    const json_t *light = json_object_get(json_extension(json, "KHR_lights_punctual"), "light");
    const json_t *camera = json_object_get(json, "camera");
    return (!json_object_get(json, "mesh") || add_mesh(gltf, json, node)) && (!light || add_light(gltf, light, node)) &&
           (!camera || add_camera(gltf, camera, node));
}

/* Without a scene, every tree of nodes is shown. */
static bool mark_roots(Gltf *gltf, bool *is_root_out) {
    GltfFile *file = &gltf->file;
    size_t index = 0;
    if (gltf_count(file, "scenes") > 0 && json_object_get(file->root, "scene") &&
        !gltf_index(file, "scenes", json_object_get(file->root, "scene"), &index))
        return false;
    const json_t *roots = json_object_get(gltf_item(file, "scenes", index), "nodes");
    for (size_t i = 0; json_array_size(roots) == 0 && i < gltf_count(file, "nodes"); i++)
        is_root_out[i] = gltf->nodes[i].parent == NO_NODE;
    for (size_t i = 0; i < json_array_size(roots); i++) {
        size_t root = 0;
        if (!gltf_index(file, "nodes", json_array_get(roots, i), &root))
            return FAIL_IN(file, "scenes", index);
        is_root_out[root] = true;
    }
    if (gltf_count(file, "scenes") > 1 && json_array_size(roots) > 0)
        model_warn(gltf->model, "only scene %zu of its %zu scenes is shown", index + 1, gltf_count(file, "scenes"));
    return true;
}

/* A file without nodes is a library of meshes. */
static bool add_loose_meshes(Gltf *gltf) {
    for (size_t i = 0; i < gltf_count(&gltf->file, "meshes"); i++) {
        GltfMesh mesh;
        if (!gltf_mesh(gltf, (MeshUse){i, gltf_item(&gltf->file, "meshes", i), .scale = 1}, &mesh) ||
            !add_objects(gltf, &mesh, 0, affine_identity()))
            return false;
    }
    return true;
}

/* The first camera shows which side is the front. An avatar in VRM 0, unlike one in glTF, faces -Z. */
static bool find_front(const Gltf *gltf) {
    Model *model = gltf->model;
    model->camera_group = model->cameras.count > 0 ? model->cameras.items[0].group : 0;
    return !json_extension(gltf->file.root, "VRM") ||
           add_group(gltf, (Group){.placement = affine_scaling(vec3(-1, 1, -1), vec3_splat(0))}, &model->camera_group);
}

bool gltf_add_scene(Gltf *gltf, const uint32_t *order) {
    GltfFile *file = &gltf->file;
    const size_t count = gltf_count(file, "nodes");
    bool *is_root = GLTF_ARRAY(file, &file->arena, bool, count);
    if (!is_root || !mark_roots(gltf, is_root))
        return false;
    for (size_t i = 0; i < count; i++) {
        GltfNode *node = &gltf->nodes[order[i]];
        const json_t *visibility = json_extension(gltf_item(file, "nodes", order[i]), "KHR_node_visibility");
        if ((is_root[order[i]] || (node->parent != NO_NODE && gltf->nodes[node->parent].index)) &&
            !json_is_false(json_object_get(visibility, "visible")) && !add_node_groups(gltf, node))
            return false;
    }
    size_t left_out = 0;
    for (size_t i = 0; i < count; i++) {
        const json_t *json = gltf_item(file, "nodes", i);
        left_out += !gltf->nodes[i].index && json_object_get(json, "mesh");
        if (!progress_report(gltf->model->progress, "reading", (double)i / (double)count))
            return FAIL_CANCELLED(file->error);
        if (gltf->nodes[i].index && !add_contents(gltf, json, &gltf->nodes[i]))
            return FAIL_IN(file, "nodes", i);
    }
    if (left_out > 0 && gltf_count(file, "scenes") == 1)
        model_warn(gltf->model, "%zu of its nodes with meshes %s hidden or outside its scene, and so not shown",
                   left_out, singular_or_plural(left_out, "is", "are"));
    return (count > 0 || add_loose_meshes(gltf)) && find_front(gltf);
}

#endif
