#include "trace/csg_trees.h"

#include <stdlib.h>

/* A solid that waits for its group to be combined. */
typedef struct Operand Operand;

struct Operand {
    CsgNode *node;
    Vec3 center;
    float key; /* by which it is sorted */
    Operand *next;
};

typedef struct CsgBuilder {
    const Scene *scene;
    BvhInstance *instances;
    CsgNode *free_nodes;
    Operand *row; /* a group's operands, side by side */
    CsgMesh *meshes;
} CsgBuilder;

static int by_key(const void *first, const void *second) {
    const Operand *a = first;
    const Operand *b = second;
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    return (a->node->instance > b->node->instance) - (a->node->instance < b->node->instance);
}

static CsgNode *add_node(CsgBuilder *builder, CsgOperation operation, CsgNode *first, CsgNode *second) {
    *builder->free_nodes = (CsgNode){operation, first->instance, {first, second}, NULL, bounds_empty()};
    return builder->free_nodes++;
}

/* Many operands are halved along their longest axis, so that a ray can pass over most of them by their bounds. */
static CsgNode *combine(CsgBuilder *builder, CsgOperation operation, Operand *operands, size_t count) {
    if (count == 1)
        return operands[0].node;
    if (operation == CSG_DIFFERENCE)
        return add_node(builder, operation, operands[0].node, combine(builder, CSG_UNION, operands + 1, count - 1));
    if (count > 2) {
        Bounds box = bounds_empty();
        for (size_t i = 0; i < count; i++)
            box = bounds_with_point(box, operands[i].center);
        for (size_t i = 0; i < count; i++)
            operands[i].key = clamp_f(vec3_axis(operands[i].center, vec3_longest_axis(bounds_size(box))), -CSG_FARTHEST,
                                      CSG_FARTHEST);
        qsort(operands, count, sizeof *operands, by_key);
    }
    CsgNode *first = combine(builder, operation, operands, count / 2);
    return add_node(builder, operation, first, combine(builder, operation, operands + count / 2, count - count / 2));
}

/* The first of the list then stands for all of it. */
static void combine_list(CsgBuilder *builder, CsgOperation operation, Operand *list) {
    size_t count = 0;
    for (const Operand *operand = list; operand; operand = operand->next)
        builder->row[count++] = *operand;
    list->node = combine(builder, operation, builder->row, count);
}

/* A mesh that winds counter-clockwise from outside has a positive volume. */
static const CsgMesh *mesh_of(const CsgBuilder *builder, uint32_t index) {
    CsgMesh *result = &builder->meshes[index];
    const Mesh *mesh = &builder->scene->meshes.items[index];
    if (result->positions)
        return result;
    double volume = 0;
    for (size_t i = 0; i < mesh->triangles.count; i++) {
        Vec3 corners[3];
        mesh_corners(mesh, i, corners);
        volume += (double)vec3_dot(vec3_sub(corners[0], bounds_center(mesh->bounds)), triangle_cross(corners));
    }
    *result = (CsgMesh){mesh->positions.items, mesh->triangles.items, volume < 0 ? -1 : 1};
    return result;
}

static Operand leaf_of(CsgBuilder *builder, uint32_t id, Operand *next) {
    const BvhInstance *instance = &builder->instances[id];
    const Object *object = &builder->scene->contents.objects.items[id];
    *builder->free_nodes = (CsgNode){.instance = id, .mesh = instance->mesh ? mesh_of(builder, object->mesh) : NULL};
    const Vec3 middle = instance->mesh ? bounds_center(instance->mesh->bounds) : vec3_splat(0);
    return (Operand){builder->free_nodes++, affine_point(&instance->to_world, middle), 0, next};
}

static bool any_leaf_moves(const CsgNode *node, const BvhInstance *instances) {
    return node->operation
               ? any_leaf_moves(node->operands[0], instances) || any_leaf_moves(node->operands[1], instances)
               : instances[node->instance].moves;
}

static void adopt_leaves(const CsgNode *node, BvhInstance *instances, CsgNode *root, bool is_subtracted, bool moves) {
    if (node->operation) {
        adopt_leaves(node->operands[0], instances, root, is_subtracted, moves);
        adopt_leaves(node->operands[1], instances, root, is_subtracted != (node->operation == CSG_DIFFERENCE), moves);
        return;
    }
    instances[node->instance].csg = root;
    instances[node->instance].is_subtracted = is_subtracted;
    instances[node->instance].moves = moves;
}

/* For each group, the innermost operand that it is in or is; 0 if there is none. Returns how many objects have one. */
static size_t find_owners(const Contents *contents, uint32_t *owners_out) {
    const Group *groups = contents->groups.items;
    for (uint32_t i = 1; i < contents->groups.count; i++)
        owners_out[i] = groups[groups[i].parent].operation ? i : owners_out[groups[i].parent];
    size_t leaves = 0;
    for (size_t i = 0; i < contents->objects.count; i++)
        leaves += owners_out[contents->objects.items[i].group] != 0;
    return leaves;
}

/* A group comes after its parent, so going backward finishes each before it is needed, and keeps operands in order. */
static void combine_groups(CsgBuilder *builder, const uint32_t *owners, Operand **lists) {
    const Contents *contents = &builder->scene->contents;
    for (size_t i = contents->groups.count - 1; i > 0; i--) {
        const Group *group = &contents->groups.items[i];
        Operand *list = lists[i];
        if (!list)
            continue;
        combine_list(builder, group->operation ? group->operation : CSG_UNION, list);
        const uint32_t outer = group->operation ? owners[i] : group->parent;
        list->next = lists[outer];
        if (outer != 0)
            lists[outer] = list;
        else
            adopt_leaves(list->node, builder->instances, list->node, false,
                         any_leaf_moves(list->node, builder->instances));
    }
}

static bool has_combination(const Contents *contents) {
    size_t index = 0;
    while (index < contents->groups.count && !contents->groups.items[index].operation)
        index++;
    return index < contents->groups.count;
}

bool csg_trees_build(const Scene *scene, BvhInstance *instances, Arena *arena) {
    const Contents *contents = &scene->contents;
    if (!has_combination(contents))
        return true;
    Arena scratch = {0};
    uint32_t *owners = ARENA_ARRAY(&scratch, uint32_t, contents->groups.count);
    const size_t leaves = owners ? find_owners(contents, owners) : 0;
    Operand **lists = ARENA_ARRAY(&scratch, Operand *, contents->groups.count);
    Operand *operands = ARENA_ARRAY(&scratch, Operand, leaves);
    CsgBuilder builder = {scene, instances, ARENA_ARRAY(arena, CsgNode, 2 * leaves),
                          ARENA_ARRAY(&scratch, Operand, leaves), ARENA_ARRAY(arena, CsgMesh, scene->meshes.count)};
    const bool ok = owners && !scratch.failed && !arena->failed;
    for (uint32_t id = (uint32_t)contents->objects.count; ok && id-- > 0;) {
        const Object *object = &contents->objects.items[id];
        const uint32_t owner = owners[object->group];
        /* A cloud of points has no inside, and a model's flat lamps have none. They stay whole. */
        if (owner == 0 || object->shape == SHAPE_QUAD ||
            (object->shape == SHAPE_MESH && mesh_is_cloud(&scene->meshes.items[object->mesh])))
            continue;
        *operands = leaf_of(&builder, id, lists[owner]);
        lists[owner] = operands++;
    }
    if (ok)
        combine_groups(&builder, owners, lists);
    arena_free(&scratch);
    return ok;
}
