#include "content/inspect/section.h"

#include <stdlib.h>

#include "accel/containment.h"
#include "content/inspect/painter.h"

static const Rgb CAP_COLOR = {0.72F, 0.16F, 0.07F, 0};

/* A hit on the cap has, in place of a triangle, one more than the number of the part that is cut, or else 0. */
static uint32_t cap_number(const Parts *parts, uint32_t object, uint32_t element) {
    return parts->list.count > 1 ? parts_at(parts, object, element) + 1 : 0;
}

static uint32_t test_cap(const void *context, Vec3 point) {
    const SectionCut *cut = context;
    const InspectedModel *model = cut->model;
    const FlatMesh *flat = &model->analysis->flat;
    const uint32_t face =
        cross_section_face_at(&cut->contours, flat_mesh_from_file(flat, frame_to_file(&model->frame, point)));
    if (face != NO_TRIANGLE) {
        const uint32_t object = flat_mesh_object_of(flat, face);
        return cap_number(&model->parts, object, face - flat->first_triangles[object]);
    }
    for (size_t i = 0; i < cut->solids.count; i++)
        if (instance_contains(&model->world->tlas, cut->solids.items[i], point))
            return cap_number(&model->parts, cut->solids.items[i], 0);
    return NO_CAP;
}

static Rgb cap_color_at(const Paint *paint, const PaintedPoint *point) {
    const SectionCut *cut = (const SectionCut *)paint;
    const uint32_t number = test_cap(cut, point->position);
    const Rgb color = number != 0 && number != NO_CAP ? color_of_category(number - 1) * 0.8F : CAP_COLOR;
    return paint_shaded(cut->model, color, vec3_normalize(vec3_sub(cut->plane.normal, point->ray)), point->ray);
}

/* It is scaled to nothing, so that only the section's own kernel ever reports a hit on it. */
bool section_add_cap(SectionCut *cut, InspectedModel *model) {
    Scene *scene = model->scene;
    Material material = material_default();
    material.unlit = true;
    material.paint = &cut->cap_paint;
    cut->cap_paint.color_at = cap_color_at;
    cut->model = model;
    if (!cut->has_cap) {
        cut->cap_material = (uint32_t)scene->materials.count;
        cut->has_cap = ARRAY_PUSH(scene->materials, material);
    }
    const size_t count = scene->contents.objects.count;
    const bool is_there = count > 0 && scene->contents.objects.items[count - 1].material == cut->cap_material;
    cut->cap_object = (uint32_t)(count - is_there);
    return cut->has_cap &&
           (is_there || ARRAY_PUSH(scene->contents.objects, (Object){SHAPE_PLANE, .material = cut->cap_material}));
}

/* The contours are those of time 0, and of whole meshes, so what moves or is carved gets no cap from them. */
static bool mark_left_out(SectionCut *cut) {
    const InspectedModel *model = cut->model;
    const FlatMesh *flat = &model->analysis->flat;
    if (!ARRAY_RESIZE(cut->left_out, flat->mesh.triangles.count))
        return false;
    for (uint32_t i = 0; i < flat->object_count; i++) {
        const BvhInstance *instance = &model->world->tlas.instances[i];
        const Object *object = &model->contents.objects.items[i];
        uint32_t submesh = UINT32_MAX;
        bool is_left_out = false;
        for (uint32_t face = flat->first_triangles[i]; face < flat->first_triangles[i + 1]; face++) {
            if (submesh != object_submesh_at(object, face - flat->first_triangles[i])) {
                submesh = object_submesh_at(object, face - flat->first_triangles[i]);
                is_left_out = instance->moves || instance->csg || !parts_show_submesh(&model->parts, i, submesh);
            }
            cut->left_out.items[face] = is_left_out;
        }
    }
    return true;
}

static bool find_solids(SectionCut *cut) {
    const Tlas *tlas = &cut->model->world->tlas;
    const Vec3 normal = cut->plane.normal;
    cut->solids.count = 0;
    for (uint32_t i = 0; i < cut->model->contents.objects.count; i++) {
        const BvhInstance *instance = &tlas->instances[i];
        const Vec3 reach = vec3_abs(affine_covector(&instance->to_world, normal));
        const bool is_near =
            fabsf(vec3_dot(instance->to_world.origin, normal) - cut->plane.offset) < reach.x + reach.y + reach.z;
        const bool is_solid = instance->shape != SHAPE_MESH && instance->shape != SHAPE_PLANE && !instance->is_hidden;
        if ((instance->csg ? instance->csg->instance == i : is_solid && (is_near || instance->moves)) &&
            !ARRAY_PUSH(cut->solids, i))
            return false;
    }
    return true;
}

/* Shading asks the cap's instance for its normal, which is its Y axis. */
static void place_cap(const SectionCut *cut, BvhInstance *cap) {
    const Vec3 normal = cut->plane.normal;
    const Vec3 across = vec3_perpendicular(normal);
    cap->to_world = (Affine){across, normal, vec3_cross(across, normal), vec3_scale(normal, cut->plane.offset)};
    affine_invert(&cap->to_world, &cap->to_local);
    cap->is_hidden = true;
}

bool section_move(SectionCut *cut, Section section) {
    const FileFrame *frame = &cut->model->frame;
    TraceScene *world = cut->model->world;
    const Kernel *own_kernel = world->kernel == &cut->kernel ? cut->plane.kernel : world->kernel;
    cut->section = section;
    cut->kernel = section_kernel(own_kernel);
    world->kernel = section.is_on ? &cut->kernel : own_kernel;
    world->tlas.section = section.is_on ? &cut->plane : NULL;
    if (!section.is_on)
        return true;
    /* A hair into the side that is kept, so that a face which lies in the plane is cut off and does not flicker. */
    const double sign = section.hides_below ? -1 : 1;
    const double offset = section.offset - sign * 1e-6 * frame_size(frame);
    const double in_world = sign * (offset - vec3d_axis(frame->origin, section.axis)) * frame->scale;
    cut->plane = (SectionPlane){own_kernel,
                                vec3_scale(frame_axis(frame, section.axis), (float)sign),
                                (float)fmax(fmin(in_world, 1e18), -1e18),
                                cut->cap_object,
                                test_cap,
                                cut};
    place_cap(cut, &world->tlas.instances[cut->cap_object]);
    const Analysis *analysis = cut->model->analysis;
    const Mesh *mesh = &analysis->flat.mesh;
    return (cut->left_out.count > 0 || mark_left_out(cut)) &&
           cross_section_cut(&cut->contours, mesh, &analysis->check, cut->left_out.items, section.axis,
                             (float)(offset - mesh->origin[section.axis])) &&
           find_solids(cut);
}

bool section_follow_parts(SectionCut *cut, Section section) {
    cut->left_out.count = 0;
    return section_move(cut, section);
}

void section_free(SectionCut *cut) {
    cross_section_free(&cut->contours);
    free(cut->left_out.items);
    free(cut->solids.items);
}
