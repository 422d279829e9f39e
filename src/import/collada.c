#include "import/collada.h"

#include <stdlib.h>

#include "import/fields.h"
#include "import/numbers.h"

const Element *collada_find(const Collada *collada, Span id, const char *kind) {
    const size_t mark = id.length > 0 && *id.start == '#';
    uint32_t index = lookup_find(&collada->ids, (Span){id.start + mark, id.length - mark});
    /* Ids should be unique, but exporters give a material, its effect and its image the same one. */
    for (int tries = 0; index != LOOKUP_NONE && tries < 16; tries++, index = collada->namesakes[index])
        if (element_is(&collada->tree.elements.items[index], kind))
            return &collada->tree.elements.items[index];
    return NULL;
}

bool collada_fail_at(Collada *collada, const Element *element) {
    collada->culprit = collada->culprit ? collada->culprit : element;
    return false;
}

size_t collada_numbers(const Element *element, size_t most, double *numbers_out) {
    Fields fields = fields_of(element ? element->text : "");
    Error ignored;
    size_t count = 0;
    while (count < most && fields_more(&fields) && fields_number(&fields, &numbers_out[count], &ignored) &&
           fabs(numbers_out[count]) < 1e18)
        count++;
    return count;
}

Rgb collada_color(const Element *element, Rgb otherwise) {
    double numbers[3];
    const Element *color = element_child(element, "color");
    return collada_numbers(color ? color : element, 3, numbers) == 3 ? color_of_numbers(numbers, 1e9) : otherwise;
}

float collada_float(const Element *element, float otherwise) {
    double number = 0;
    const Element *inner = element_child(element, "float");
    return collada_numbers(inner ? inner : element, 1, &number) ? (float)number : otherwise;
}

const char *collada_name(Collada *collada, const Element *element) {
    const char **kept = &collada->names[element - collada->tree.elements.items];
    const char *name = element_attribute(element, "name");
    if (!*kept)
        *kept = model_keep_name(collada->model, span_of(*name ? name : element_attribute(element, "id")));
    return *kept;
}

bool collada_take_steps(Collada *collada, size_t count) {
    collada->steps += count;
    return collada->steps <= COLLADA_MAX_STEPS ||
           FAIL(collada->model->error, "more elements, with instances written out, than the limit of %d",
                COLLADA_MAX_STEPS);
}

static Affine looking_at(const double n[9]) {
    const Vec3 eye = vec3_of_numbers(n);
    const Vec3 back = vec3_normalize(vec3_sub(eye, vec3_of_numbers(n + 3)));
    const Vec3 right = vec3_normalize(vec3_cross(vec3_of_numbers(n + 6), back));
    return (Affine){right, vec3_cross(back, right), back, eye};
}

static bool apply_transform(Collada *collada, const Element *node, const Element *step, Affine *placement) {
    typedef enum Kind { MATRIX, TRANSLATE, ROTATE, SCALE, LOOK_AT, KIND_COUNT } Kind;
    static const char *const NAMES[] = {"matrix", "translate", "rotate", "scale", "lookat"};
    static const size_t COUNTS[] = {16, 3, 4, 3, 9};
    Kind kind = MATRIX;
    while (kind < KIND_COUNT && !element_is(step, NAMES[kind]))
        kind++;
    if (element_is(step, "skew"))
        model_warn(collada->model, "<skew> is not applied");
    if (kind == KIND_COUNT)
        return true;
    double n[16] = {0};
    const size_t count = collada_numbers(step, COUNTS[kind], n);
    if (count < COUNTS[kind] && kind == MATRIX && element_child(node, "instance_camera") && count >= 12)
        model_warn(collada->model, "a camera's matrix has only %zu numbers", count);
    else if (count < COUNTS[kind])
        return FAIL(collada->model->error, "expected %zu numbers in <%s>, found %zu", COUNTS[kind], step->name, count);
    const Vec3 v = vec3_of_numbers(n);
    const Affine map = kind == MATRIX    ? affine_of_rows(n)
                       : kind == LOOK_AT ? looking_at(n)
                       : kind == ROTATE
                           ? affine_rotation(vec3_scale(vec3_normalize(v), radians((float)fmod(n[3], 360))))
                       : kind == SCALE ? affine_scaling(v, vec3_splat(0))
                                       : affine_scaling(vec3_splat(1), v);

    *placement = affine_compose(*placement, map);
    return true;
}

static const Element *bindings_of(const Element *instance) {
    return element_child(element_child(instance, "bind_material"), "technique_common");
}

/* A mesh keeps its first set of texture coordinates, and one other that a texture is bound to. */
static bool find_second_uv_set(Collada *collada, const Element *instance, const Element *geometry, size_t *set_out) {
    *set_out = NO_UV_SET;
    FOR_CHILDREN (binding, bindings_of(instance), "instance_material") {
        const Element *material = collada_follow(collada, binding, "target", "material");
        const Element *effect = collada_follow(collada, element_child(material, "instance_effect"), "url", "effect");
        if (!effect || !element_child(binding, "bind_vertex_input"))
            continue;
        for (const Element *texture = effect; texture < effect + effect->size; texture++) {
            const bool is_texture = element_is(texture, "texture");
            if (!collada_take_steps(collada, is_texture ? binding->size + geometry->size / 16 : 1))
                return false;
            const size_t set = is_texture ? collada_bound_uv_set(binding, texture) : NO_UV_SET;
            if (set == NO_UV_SET || set == *set_out || !collada_has_later_uv_set(geometry, set))
                continue;
            if (*set_out != NO_UV_SET)
                model_warn(collada->model, "a third set of texture coordinates is not used");
            *set_out = *set_out == NO_UV_SET ? set : *set_out;
        }
    }
    return true;
}

static bool bind_materials(Collada *collada, const Element *instance, size_t second_uv_set, Object *object) {
    Model *model = collada->model;
    const Element *bindings = bindings_of(instance);
    Submesh *submeshes = collada_take_steps(collada, 8 * (size_t)object->submesh_count)
                             ? ARENA_ARRAY(&model->scene->arena, Submesh, object->submesh_count)
                             : NULL;
    Lookup symbols = {0};
    bool ok = submeshes || (model->scene->arena.failed && FAIL_MEMORY(model->error));
    FOR_CHILDREN (binding, bindings, "instance_material")
        ok = ok &&
             (lookup_add(&symbols, span_of(element_attribute(binding, "symbol")), (uint32_t)(binding - bindings)) ||
              FAIL_MEMORY(model->error));
    for (uint32_t i = 0; ok && i < object->submesh_count; i++) {
        const Span symbol = span_of(object->submeshes[i].names[1] ? object->submeshes[i].names[1] : "");
        const uint32_t found = lookup_find(&symbols, symbol);
        const Element *binding = found != LOOKUP_NONE         ? bindings + found
                                 : object->submesh_count == 1 ? element_child(bindings, "instance_material")
                                                              : NULL;
        const Element *material = binding ? collada_follow(collada, binding, "target", "material")
                                          : collada_find(collada, symbol, "material");
        if (binding && !material)
            model_warn(model, "the material '%.*s' is missing",
                       SPAN_ARGS(span_of(element_attribute(binding, "target"))));
        submeshes[i] = (Submesh){MATERIAL_UNSET, {object->submeshes[i].names[0]}};
        ok = material ? collada_material(collada, material, (MaterialBinding){binding, second_uv_set},
                                         &submeshes[i].material)
                      : model_resolve_material(model, &submeshes[i].material);
    }
    lookup_free(&symbols);
    object->submeshes = submeshes;
    object->material = ok ? submeshes[0].material : 0;
    return ok;
}

/* Follows skins and morphs to the geometry that they start from. */
static const Element *geometry_of(Collada *collada, const Element *instance) {
    const char *url = element_attribute(instance, "url");
    const Element *controller = NULL;
    for (int depth = 0; depth < 8 && (controller = collada_find(collada, span_of(url), "controller")); depth++) {
        const Element *skin = element_child(controller, "skin");
        url = element_attribute(skin ? skin : element_child(controller, "morph"), "source");
        model_warn(collada->model, "skins and morphs are shown at rest");
    }
    const Element *geometry = collada_find(collada, span_of(url), "geometry");
    if (!geometry)
        model_warn(collada->model, "the geometry '%.*s' is not in the file", SPAN_ARGS(span_of(url)));
    return geometry;
}

static bool add_geometry(Collada *collada, const Element *instance, uint32_t group) {
    Model *model = collada->model;
    uint32_t *made = collada_made(collada, instance);
    if (!*made) {
        const Element *geometry = geometry_of(collada, instance);
        const Element *skin = element_child(collada_follow(collada, instance, "url", "controller"), "skin");
        Object object;
        double n[16];
        if (!geometry)
            return true;
        size_t set = NO_UV_SET;
        if (!find_second_uv_set(collada, instance, geometry, &set) ||
            !collada_geometry(collada, geometry, set, &object) || !bind_materials(collada, instance, set, &object))
            return false;
        if (collada_numbers(element_child(skin, "bind_shape_matrix"), 16, n) == 16)
            object.placement = affine_of_rows(n);
        if (!ARRAY_PUSH(collada->shapes, (ColladaShape){object, set}))
            return FAIL_MEMORY(model->error);
        *made = (uint32_t)collada->shapes.count;
    }
    Object object = collada->shapes.items[*made - 1].object;
    object.group = group;
    return contents_add_object(&model->contents, object, model->error);
}

static bool add_light(Collada *collada, const Element *light, uint32_t group) {
    Model *model = collada->model;
    const Element *area = element_within(light, "area");
    if (area) {
        const Material glow = {
            .emit = collada_color(area, rgb_grey(1)), .opacity = 1, .shininess = 1, .one_sided = true};
        Object square = {
            .shape = SHAPE_QUAD, .group = group, .placement = {{0, 1, 0}, {1, 0, 0}, {0, 0, -1}, {-0.5F, -0.5F, 0}}};
        model->area_lights++;
        return model_add_material(model, glow, &square.material) &&
               contents_add_object(&model->contents, square, model->error);
    }
    const Element *kind = element_child(element_child(light, "technique_common"), NULL);
    if (element_is(kind, "ambient") && float4_max3(collada_color(kind, rgb_grey(0))) > 0)
        model_warn(model, "its ambient light is not used");
    Light own = {.kind = element_is(kind, "directional") ? LIGHT_SUN
                         : element_is(kind, "spot")      ? LIGHT_SPOT
                                                         : LIGHT_POINT,
                 .group = group,
                 .direction = {0, 0, -1},
                 .color = collada_color(kind, rgb_grey(1))};
    if (own.kind == LIGHT_SPOT) { /* its angle is from edge to edge */
        own.outer_angle = radians(clamp_f(collada_float(element_child(kind, "falloff_angle"), 180), 0.1F, 180) / 2);
        own.inner_angle = collada_float(element_child(kind, "falloff_exponent"), 0) > 0 ? 0 : 0.95F * own.outer_angle;
    }
    return !kind || element_is(kind, "ambient") || model_add_light(model, own);
}

/* It gives its height, or its width and the ratio of the two. */
static bool add_camera(Collada *collada, const Element *element, uint32_t group) {
    Model *model = collada->model;
    const Element *optics = element_child(element_child(element_child(element, "optics"), "technique_common"), NULL);
    const float aspect = max_f(collada_float(element_child(optics, "aspect_ratio"), 1), 1e-3F);
    const float half_width = tanf(radians(clamp_f(collada_float(element_child(optics, "xfov"), 40), 0.01F, 179)) / 2);
    ModelCamera camera = {model->contents.groups.items[group].name, .group = group};
    if (element_is(optics, "orthographic"))
        camera.half_height = max_f(
            collada_float(element_child(optics, "ymag"), collada_float(element_child(optics, "xmag"), 1) / aspect),
            1e-12F);
    else
        camera.fov = clamp_f(collada_float(element_child(optics, "yfov"), 2 * atanf(half_width / aspect) * 180 / PI),
                             0.01F, 179);
    model->camera_group = model->camera_group ? model->camera_group : group;
    return collada_take_steps(collada, 64) && (ARRAY_PUSH(model->cameras, camera) || FAIL_MEMORY(model->error));
}

static bool add_node(Collada *collada, const Element *node, uint32_t parent, int depth);

static bool add_child(Collada *collada, const Element *child, uint32_t group, int depth) {
    Model *model = collada->model;
    if (element_is(child, "node"))
        return add_node(collada, child, group, depth + 1);
    if (element_is(child, "instance_geometry") || element_is(child, "instance_controller"))
        return add_geometry(collada, child, group);
    if (element_is(child, "instance_light")) {
        const Element *light = collada_follow(collada, child, "url", "light");
        return !light || (collada_take_steps(collada, light->size) && add_light(collada, light, group));
    }
    if (element_is(child, "instance_camera"))
        return add_camera(collada, collada_follow(collada, child, "url", "camera"), group);
    if (!element_is(child, "instance_node"))
        return true;
    const Element *node = collada_follow(collada, child, "url", "node");
    if (!node)
        model_warn(model, "the node '%.*s' is not in the file", SPAN_ARGS(span_of(element_attribute(child, "url"))));
    return !node || add_node(collada, node, group, depth + 1);
}

static bool add_node(Collada *collada, const Element *node, uint32_t parent, int depth) {
    Model *model = collada->model;
    if (depth > XML_MAX_DEPTH)
        return FAIL(model->error, "a node holds itself, or nodes nest deeper than the limit of %d", XML_MAX_DEPTH);
    Group group = {.parent = parent, .placement = affine_identity(), .name = collada_name(collada, node)};
    FOR_CHILDREN (step, node, NULL)
        if (!collada_take_steps(collada, 1) || !apply_transform(collada, node, step, &group.placement))
            return collada_fail_at(collada, step);
    const uint32_t index = (uint32_t)model->contents.groups.count;
    if (!contents_add_group(&model->contents, group, model->error))
        return false;
    FOR_CHILDREN (child, node, NULL)
        if (!add_child(collada, child, index, depth))
            return collada_fail_at(collada, child);
    return true;
}

static bool index_ids(Collada *collada) {
    const size_t count = collada->tree.elements.count;
    collada->made = ARENA_ARRAY(&collada->arena, uint32_t, count);
    collada->namesakes = ARENA_ARRAY(&collada->arena, uint32_t, count);
    collada->names = ARENA_ARRAY(&collada->arena, const char *, count);
    bool ok = !collada->arena.failed;
    for (uint32_t i = 0; ok && i < count; i++) {
        const Span id = span_of(element_attribute(&collada->tree.elements.items[i], "id"));
        const uint32_t first = lookup_find(&collada->ids, id);
        collada->namesakes[i] = first == LOOKUP_NONE ? LOOKUP_NONE : collada->namesakes[first];
        if (first != LOOKUP_NONE)
            collada->namesakes[first] = i;
        ok = id.length == 0 || lookup_add(&collada->ids, id, i);
    }
    return ok || FAIL_MEMORY(collada->model->error);
}

static bool read_scene(Collada *collada) {
    Model *model = collada->model;
    const Element *root = collada->tree.elements.items;
    if (!element_is(root, "COLLADA"))
        return FAIL(model->error, "expected <COLLADA>, found <%.60s>", root->name);
    if (!index_ids(collada))
        return false;
    const Span up = element_text(element_child(element_child(root, "asset"), "up_axis"));
    model->up = span_is(up, "Z_UP") ? UP_Z : span_is(up, "X_UP") ? UP_X : UP_Y;
    if (element_child(element_child(root, "library_animations"), "animation"))
        model_warn(model, "its animation is not played");
    const Element *scene = collada_follow(collada, element_child(element_child(root, "scene"), "instance_visual_scene"),
                                          "url", "visual_scene");
    scene = scene ? scene : element_child(element_child(root, "library_visual_scenes"), "visual_scene");
    return (scene || FAIL(model->error, "has no <visual_scene>")) && add_node(collada, scene, 0, 0) &&
           collada_fix_up(model);
}

bool collada_read(Model *model) {
    Collada collada = {.model = model};
    const bool ok = xml_tree_read(model, &collada.tree) &&
                    (read_scene(&collada) || FAIL(model->error, "%s:%u: %s", model->path,
                                                  collada.culprit ? collada.culprit->line : 1, model->error->message));
    xml_tree_free(&collada.tree);
    lookup_free(&collada.ids);
    arena_free(&collada.arena);
    free(collada.shapes.items);
    return ok;
}
