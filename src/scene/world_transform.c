#include "scene/world_transform.h"

static WorldTransform shifted(WorldTransform transform, const double offset[3]) {
    const Affine *map = &transform.map;
    for (int axis = 0; axis < 3; axis++)
        transform.origin[axis] += (double)vec3_axis(map->x, axis) * offset[0] +
                                  (double)vec3_axis(map->y, axis) * offset[1] +
                                  (double)vec3_axis(map->z, axis) * offset[2];
    transform.map = world_transform_from(&transform, (double[3]){0});
    return transform;
}

static WorldTransform placed_in(WorldTransform outer, Affine inner) {
    WorldTransform transform =
        shifted(outer, (double[]){(double)inner.origin.x, (double)inner.origin.y, (double)inner.origin.z});
    inner.origin = vec3_splat(0);
    transform.map = affine_compose(transform.map, inner);
    return transform;
}

void group_transforms(const Contents *contents, double time_s, bool only_moving, WorldTransform *groups_out) {
    groups_out[0] = (WorldTransform){.map = affine_identity()};
    for (size_t i = 1; i < contents->groups.count; i++) {
        const Group *group = &contents->groups.items[i];
        if (only_moving && !groups_out[i].moves)
            continue;
        groups_out[i] = placed_in(groups_out[group->parent], group->placement);
        if (group->motion && group->motion->node) {
            groups_out[i] = placed_in(groups_out[i], animated_node_at(group->motion->node, contents->clip, time_s));
            groups_out[i].moves |= animated_node_moves(group->motion->node, contents->clip);
        } else if (group->motion) {
            groups_out[i] = placed_in(groups_out[i], motion_at(group->motion, time_s));
            groups_out[i].moves = true;
        }
    }
}

WorldTransform object_transform(const Scene *scene, const Object *object, const WorldTransform *groups) {
    const WorldTransform transform = placed_in(groups[object->group], object->placement);
    return object->shape == SHAPE_MESH ? shifted(transform, scene->meshes.items[object->mesh].origin) : transform;
}

Affine world_transform_from(const WorldTransform *transform, const double origin[3]) {
    Affine map = transform->map;
    map.origin = vec3((float)(transform->origin[0] - origin[0]), (float)(transform->origin[1] - origin[1]),
                      (float)(transform->origin[2] - origin[2]));
    return map;
}
