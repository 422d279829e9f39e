#include "content/inspect/painter.h"

static const Rgb NO_VALUE = {0.3F, 0.3F, 0.3F, 0};
static const Rgb SOUND = {0.5F, 0.49F, 0.47F, 0};

/* How far a fault's colour spreads, in heights of the picture, so that the smallest shows from any distance. */
static const float FAULT_HALO = 0.012F;

/* The light is a little above the eye and to its left, or the three sides of a box could be equally bright. */
Rgb paint_shaded(const InspectedModel *model, Rgb color, Vec3 normal, Vec3 ray) {
    const Vec3 left = vec3_cross(vec3(0, 1, 0), ray);
    const Vec3 light = vec3_along(vec3_along(vec3_scale(ray, -1), left, 0.3F), vec3_cross(ray, left), 0.4F);
    const float facing = max_f(vec3_dot(normal, light), 0); /* 1 where it faces the eye */
    return color * (lerp(0.2F, 1, facing * sqrtf(facing)) / model->world->exposure);
}

static Vec3d file_position(const InspectedModel *model, const PaintedPoint *point) {
    return inspected_mesh_of(model, point->object)
               ? inspected_point_at(model, point->object, point->element, point->u, point->v)
               : frame_to_file(&model->frame, point->position);
}

static float field_value(const Painter *painter, const PaintedPoint *point) {
    const Mesh *mesh = inspected_mesh_of(painter->model, point->object);
    const ScalarField *field = mesh ? mesh_field_named(mesh, painter->legend.name.text) : NULL;
    if (!field || mesh_is_cloud(mesh))
        return field ? field->values.items[point->element] : NAN;
    const uint32_t *vertex = mesh->triangles.items[point->element].vertex;
    const Vec3 values = {field->values.items[vertex[0]], field->values.items[vertex[1]],
                         field->values.items[vertex[2]]};
    const Vec3 weights = {1 - point->u - point->v, point->u, point->v};
    return field->is_category ? vec3_axis(values, vec3_longest_axis(weights)) : vec3_dot(values, weights);
}

static Rgb color_of_value(const Legend *legend, double value) {
    const double span = legend->ends[1] - legend->ends[0];
    const double share = span != 0 ? (value - legend->ends[0]) / span : 0.5;
    return isnan(value) ? NO_VALUE : color_map_at(&legend->map, (float)fmin(fmax(share, 0), 1));
}

static Rgb color_of_faults(const Painter *painter, const PaintedPoint *point) {
    const InspectedModel *model = painter->model;
    const Pose *eye = &painter->eye;
    const Vec3 seen = model->scene->camera.lens.is_parallel ? eye->look_at : point->position;
    const float view_height = 2 * tanf(radians(eye->fov) / 2) * vec3_length(vec3_sub(seen, eye->position));
    const double reach =
        fmax((double)(FAULT_HALO * view_height) / model->frame.scale, 1e-6 * frame_size(&model->frame));
    const Nearest mark = nearest_tree_find(&model->analysis->marks, file_position(model, point), reach);
    return mark.triangle == NO_TRIANGLE ? SOUND : FAULT_COLORS[model->analysis->check.marks.items[mark.triangle].kind];
}

static Rgb color_of_point(const Painter *painter, const PaintedPoint *point) {
    const InspectedModel *model = painter->model;
    const Legend *legend = &painter->legend;
    switch (legend->coloring) {
    case COLORING_HEIGHT:
        return color_of_value(legend, vec3d_axis(frame_to_file(&model->frame, point->position),
                                                 vec3_longest_axis(frame_up(&model->frame))));
    case COLORING_PART: {
        const uint32_t part = parts_at(&model->parts, point->object, point->element);
        return part == NO_PART ? SOUND : color_of_category(part);
    }
    case COLORING_FIELD: return color_of_value(legend, (double)field_value(painter, point));
    case COLORING_CLASS: {
        const float value = field_value(painter, point);
        return isnan(value) ? NO_VALUE : color_of_category((uint32_t)floor_to_int(value));
    }
    case COLORING_DISTANCE:
        return color_of_value(
            legend, nearest_tree_find(&model->comparison.other, file_position(model, point), legend->ends[1]).distance);
    default: return color_of_faults(painter, point);
    }
}

static Rgb color_at(const Paint *paint, const PaintedPoint *point) {
    const Painter *painter = (const Painter *)paint;
    return paint_shaded(painter->model, color_of_point(painter, point), point->normal, point->ray);
}

Material painter_material(Painter *painter, const InspectedModel *model) {
    painter->paint.color_at = color_at;
    painter->model = model;
    Material material = material_default();
    material.unlit = true;
    material.paint = &painter->paint;
    return material;
}
