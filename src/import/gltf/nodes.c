/* The nodes' transforms, and the trees that they form. */
#ifdef HAVE_JANSSON

#include "import/gltf/gltf.h"

static const double FAR_FROM_ORIGIN = 4096; /* from here on, floats are coarser than half a millimetre */

/* Its numbers go column by column. */
static Affine affine_of_columns(const double n[16]) {
    return (Affine){vec3_of_numbers(n), vec3_of_numbers(n + 4), vec3_of_numbers(n + 8), vec3_of_numbers(n + 12)};
}

static float determinant_of(const Affine *map) {
    return vec3_dot(vec3_cross(map->x, map->y), map->z);
}

/* Each row is the quaternion times one of its own components. The largest of those is the safest (Shepperd, 1978). */
static Trs trs_of_affine(const Affine *map) {
    const Vec3 scale = {copysignf(vec3_length(map->x), determinant_of(map)), vec3_length(map->y), vec3_length(map->z)};
    const Vec3 x = vec3_scale(vec3_normalize(map->x), copysignf(1, scale.x));
    const Vec3 y = vec3_normalize(map->y);
    const Vec3 z = vec3_normalize(map->z);
    const Float4 rows[4] = {{1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y},
                            {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
                            {x.z + z.x, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
                            {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z}};
    int best = 0;
    for (int i = 1; i < 4; i++)
        best = rows[i][i] > rows[best][best] ? i : best;
    return (Trs){map->origin, rows[best], scale};
}

Trs gltf_node_trs(const json_t *node) {
    double matrix[16];
    if (json_read_numbers(node, "matrix", 16, matrix)) {
        const Affine map = affine_of_columns(matrix);
        return trs_of_affine(&map);
    }
    double translation[3] = {0};
    double rotation[4] = {0, 0, 0, 1};
    double scale[3] = {1, 1, 1};
    json_read_numbers(node, "translation", 3, translation);
    json_read_numbers(node, "rotation", 4, rotation);
    json_read_numbers(node, "scale", 3, scale);
    const Vec3 axis = vec3_of_numbers(rotation);
    return (Trs){
        vec3_of_numbers(translation), {axis.x, axis.y, axis.z, finite_or_zero(rotation[3])}, vec3_of_numbers(scale)};
}

static void read_placement(const json_t *json, GltfNode *node) {
    double matrix[16] = {0};
    double *translation = &matrix[12];
    Affine *placement = &node->group.placement;
    if (json_read_numbers(json, "matrix", 16, matrix)) {
        *placement = affine_of_columns(matrix);
    } else {
        *placement = trs_to_affine(gltf_node_trs(json));
        json_read_numbers(json, "translation", 3, translation);
    }
    node->scale = cbrtf(determinant_of(placement));
    if ((double)vec3_max_abs(placement->origin) <= FAR_FROM_ORIGIN)
        return;
    node->coarse_offset = placement->origin;
    for (int axis = 0; axis < 3; axis++)
        translation[axis] -= (double)vec3_axis(node->coarse_offset, axis);
    placement->origin = vec3_of_numbers(translation);
}

static bool adopt_children(Gltf *gltf, uint32_t parent) {
    const json_t *children = json_object_get(gltf_item(&gltf->file, "nodes", parent), "children");
    for (size_t i = 0; i < json_array_size(children); i++) {
        size_t child = 0;
        if (!gltf_index(&gltf->file, "nodes", json_array_get(children, i), &child))
            return false;
        if (gltf->nodes[child].parent != NO_NODE)
            return FAIL(gltf->file.error, "its child nodes[%zu] has a parent already", child);
        gltf->nodes[child].parent = parent;
    }
    return true;
}

/* Breadth first, so that no depth of nesting overflows the stack. Returns how many nodes hang from a root. */
static size_t order_nodes(Gltf *gltf, size_t count, uint32_t *order_out) {
    size_t ordered = 0;
    for (uint32_t i = 0; i < count; i++)
        if (gltf->nodes[i].parent == NO_NODE)
            order_out[ordered++] = i;
    for (size_t next = 0; next < ordered; next++) {
        const json_t *children = json_object_get(gltf_item(&gltf->file, "nodes", order_out[next]), "children");
        for (size_t i = 0; i < json_array_size(children); i++) {
            const uint32_t child = order_out[ordered++] = (uint32_t)json_number_value(json_array_get(children, i));
            gltf->nodes[child].scale *= gltf->nodes[order_out[next]].scale;
        }
    }
    return ordered;
}

bool gltf_read_hierarchy(Gltf *gltf, uint32_t **order_out) {
    GltfFile *file = &gltf->file;
    const size_t count = gltf_count(file, "nodes");
    if (count > SCENE_MAX_GROUPS)
        return FAIL(file->error, "more nodes than the limit of %d", SCENE_MAX_GROUPS);
    gltf->nodes = ARENA_ARRAY(&file->arena, GltfNode, count);
    *order_out = ARENA_ARRAY(&file->arena, uint32_t, count);
    if (file->arena.failed)
        return FAIL_MEMORY(file->error);
    for (size_t i = 0; i < count; i++) {
        const json_t *json = gltf_item(file, "nodes", i);
        const char *name = json_object_get(json, "mesh") ? gltf_part_name(gltf, "nodes", i) : gltf_name(gltf, json);
        gltf->nodes[i] = (GltfNode){NO_NODE, .group.name = name};
        read_placement(json, &gltf->nodes[i]);
    }
    for (uint32_t i = 0; i < count; i++)
        if (!adopt_children(gltf, i))
            return FAIL_IN(file, "nodes", i);
    return order_nodes(gltf, count, *order_out) == count || FAIL(file->error, "a node holds itself");
}

#endif
