#include "scene/placing.h"

static Placing shifted(Placing placing, const double offset[3]) {
    const Affine *map = &placing.map;
    for (int axis = 0; axis < 3; axis++)
        placing.origin[axis] += (double)vec3_axis(map->x, axis) * offset[0] +
                                (double)vec3_axis(map->y, axis) * offset[1] +
                                (double)vec3_axis(map->z, axis) * offset[2];
    placing.map = placing_from(&placing, (double[3]){0});
    return placing;
}

static Placing placed_in(Placing outer, Affine inner) {
    Placing placing =
        shifted(outer, (double[]){(double)inner.origin.x, (double)inner.origin.y, (double)inner.origin.z});
    inner.origin = vec3_splat(0);
    placing.map = affine_compose(placing.map, inner);
    return placing;
}

void place_groups(const Contents *contents, double time_s, bool only_moving, Placing *groups_out) {
    groups_out[0] = (Placing){.map = affine_identity()};
    for (size_t i = 1; i < contents->groups.count; i++) {
        const Group *group = &contents->groups.items[i];
        if (only_moving && !groups_out[i].moves)
            continue;
        groups_out[i] = placed_in(groups_out[group->parent], group->placement);
        if (group->motion) {
            groups_out[i] = placed_in(groups_out[i], motion_at(group->motion, time_s));
            groups_out[i].moves = true;
        }
    }
}

Placing place_object(const Scene *scene, const Object *object, const Placing *groups) {
    const Placing placing = placed_in(groups[object->group], object->placement);
    return object->shape == SHAPE_MESH ? shifted(placing, scene->meshes.items[object->mesh].origin) : placing;
}

Affine placing_from(const Placing *placing, const double origin[3]) {
    Affine map = placing->map;
    map.origin = vec3((float)(placing->origin[0] - origin[0]), (float)(placing->origin[1] - origin[1]),
                      (float)(placing->origin[2] - origin[2]));
    return map;
}
