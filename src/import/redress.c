#include "import/redress.h"

#include "base/file.h"
#include "scene/placing.h"

typedef struct Fitting {
    const Model *model;
    const Change *change;
    Placing *groups;
    Suggestion nearest_name;
    bool has_matched;
} Fitting;

static bool is_named(Fitting *fitting, const char *name) {
    if (name && !fitting->has_matched)
        suggestion_offer(&fitting->nearest_name, span_of(name));
    return name && span_is(fitting->nearest_name.typed, name);
}

/* A part is a node with all that is in it, a piece, or whatever has a material of that name in the file. */
static void change_part(Fitting *fitting, const Object *original, Object *object, Piece *pieces) {
    const Group *groups = fitting->model->contents.groups.items;
    const Material *materials = fitting->model->scene->materials.items;
    bool is_inside = original->piece_count == 0 && is_named(fitting, materials[original->material].name);
    for (uint32_t group = object->group; group != 0; group = groups[group].parent)
        is_inside |= is_named(fitting, groups[group].name);
    for (uint32_t i = 0; original->piece_count > 0 && i < object->piece_count; i++) {
        const Piece *own = &original->pieces[i % original->piece_count];
        if (is_inside || is_named(fitting, own->names[0]) || is_named(fitting, own->names[1]) ||
            is_named(fitting, materials[own->material].name)) {
            pieces[i].material = fitting->change->material;
            fitting->has_matched = true;
        }
    }
    object->material = object->piece_count ? pieces[0].material
                       : is_inside         ? fitting->change->material
                                           : object->material;
    fitting->has_matched |= is_inside;
}

static Vec3 center_of(const Mesh *mesh, size_t element) {
    Vec3 corners[3];
    if (mesh_is_cloud(mesh))
        return mesh->positions.items[element];
    mesh_corners(mesh, element, corners);
    return vec3_scale(vec3_add(corners[0], vec3_add(corners[1], corners[2])), 1.0F / 3);
}

/* What is in the box moves to a copy of its piece, which keeps its names. */
static void change_inside(Fitting *fitting, const Object *original, Object *object, Piece *pieces, uint32_t *piece_of) {
    const Scene *scene = fitting->model->scene;
    const Affine map = place_object(scene, object, fitting->groups).map;
    const Bounds box = fitting->change->box;
    if (object->shape != SHAPE_MESH) {
        fitting->has_matched |= bounds_hold(box, map.origin);
        object->material = bounds_hold(box, map.origin) ? fitting->change->material : object->material;
        if (object->piece_count)
            pieces[0].material = object->material;
        return;
    }
    const Mesh *mesh = &scene->meshes.items[object->mesh];
    for (size_t i = 0; i < mesh_element_count(mesh); i++)
        if (bounds_hold(box, affine_point(&map, center_of(mesh, i)))) {
            piece_of[i] = object->piece_count + piece_of[i] % original->piece_count;
            fitting->has_matched = true;
        }
    for (uint32_t i = 0; i < original->piece_count; i++) {
        pieces[object->piece_count] = original->pieces[i];
        pieces[object->piece_count++].material = fitting->change->material;
    }
}

/* The same arrays as the object's own, while they may still be written. */
typedef struct Outfits {
    Piece *pieces;
    uint32_t *piece_of;
} Outfits;

static Outfits copy_pieces(Scene *scene, Object *object, uint32_t material, size_t boxes) {
    Outfits outfits = {ARENA_ARRAY(&scene->arena, Piece, object->piece_count * (1 + boxes)), NULL};
    for (uint32_t i = 0; outfits.pieces && i < object->piece_count; i++) {
        outfits.pieces[i] = object->pieces[i];
        outfits.pieces[i].material = material == MATERIAL_UNSET ? object->pieces[i].material : material;
    }
    object->pieces = outfits.pieces;
    object->material = material == MATERIAL_UNSET ? object->material : material;
    if (boxes > 0 && object->shape == SHAPE_MESH) {
        const size_t count = mesh_element_count(&scene->meshes.items[object->mesh]);
        outfits.piece_of = ARENA_ARRAY(&scene->arena, uint32_t, count);
        if (outfits.piece_of && object->piece_of)
            memcpy(outfits.piece_of, object->piece_of, count * sizeof *object->piece_of);
        object->piece_of = outfits.piece_of;
    }
    return outfits;
}

static bool apply_change(Fitting *fitting, Object *objects, const Outfits *wardrobes) {
    const Model *model = fitting->model;
    const Change *change = fitting->change;
    for (size_t i = 0; i < model->contents.objects.count; i++)
        if (change->part)
            change_part(fitting, &model->contents.objects.items[i], &objects[i], wardrobes[i].pieces);
        else
            change_inside(fitting, &model->contents.objects.items[i], &objects[i], wardrobes[i].pieces,
                          wardrobes[i].piece_of);
    if (!fitting->has_matched && !change->part)
        scene_warn(model->scene, "%s:%u:%u: nothing of %s is inside this box", path_name(model->scene->path),
                   change->place.line, change->place.column, path_name(model->path));
    if (fitting->has_matched || !change->part)
        return true;
    return fitting->nearest_name.nearest.start
               ? FAIL(model->error, "%s has no part '%s'; did you mean '%.*s'?", path_name(model->path), change->part,
                      SPAN_ARGS(fitting->nearest_name.nearest))
               : FAIL(model->error, "%s has no named parts; 'inside' picks triangles by a box", path_name(model->path));
}

const Object *redress(const Model *model, const ModelUse *use, uint32_t material, Arena *scratch, Place *place_out) {
    const Contents *contents = &model->contents;
    if (material == MATERIAL_UNSET && use->change_count == 0)
        return contents->objects.items;
    Object *objects = ARENA_ARRAY(scratch, Object, contents->objects.count);
    Outfits *wardrobes = ARENA_ARRAY(scratch, Outfits, contents->objects.count);
    Placing *groups = ARENA_ARRAY(scratch, Placing, contents->groups.count);
    size_t boxes = 0;
    for (size_t i = 0; i < use->change_count; i++)
        boxes += !use->changes[i].part;
    for (size_t i = 0; !scratch->failed && i < contents->objects.count; i++) {
        objects[i] = contents->objects.items[i];
        wardrobes[i] = copy_pieces(model->scene, &objects[i], material, boxes);
    }
    if (scratch->failed || model->scene->arena.failed) {
        error_format(model->error, "out of memory");
        return NULL;
    }
    place_groups(contents, 0, false, groups);
    for (const Change *change = use->changes; change < use->changes + use->change_count; change++) {
        Fitting fitting = {model, change, groups, {.typed = span_of(change->part ? change->part : "")}, false};
        if (!apply_change(&fitting, objects, wardrobes)) {
            *place_out = change->place;
            return NULL;
        }
    }
    return objects;
}
