#include "trace/light_tree.h"

LightTree light_tree_create(size_t capacity, Arena *arena) {
    return (LightTree){.nodes = ARENA_ARRAY(arena, LightNode, 2 * capacity),
                       .groups = ARENA_ARRAY(arena, LightGroup, capacity),
                       .order = ARENA_ARRAY(arena, const Light *, capacity)};
}

static bool shine_alike(const Light *a, const Light *b) {
    if (a->kind != b->kind || a->range > 0 || b->range > 0)
        return false;
    return a->kind == LIGHT_POINT || (a->kind == LIGHT_PANEL && fabsf(vec3_dot(a->direction, b->direction)) > 0.99F);
}

static LightNode parent_of(const LightNode *a, const LightNode *b, uint32_t children) {
    const float first = rgb_luminance(a->light.color);
    const float share = saturate(1 - first / (first + rgb_luminance(b->light.color)));
    LightNode node = {a->light, INFINITY, children};
    node.light.color += b->light.color;
    node.light.position = vec3_lerp(a->light.position, b->light.position, share);
    node.light.spread = lerp(a->light.spread, b->light.spread, share);
    node.light.moves |= b->light.moves;
    const float gap = vec3_length(vec3_sub(a->light.position, b->light.position));
    node.light.radius = max_f(a->light.radius + gap * share, b->light.radius + gap * (1 - share));
    if (shine_alike(&a->light, &b->light))
        node.radius = max_f(a->radius + gap * share, b->radius + gap * (1 - share));
    return node;
}

/* Parts what moves from what does not, as a bake tells them apart, or else halves the lights' box. Returns how many it
 * put first. */
static size_t partition(const Light **lights, size_t count) {
    Bounds box = bounds_empty();
    bool is_mixed = false;
    for (size_t i = 0; i < count; i++) {
        box = bounds_with_point(box, lights[i]->position);
        is_mixed |= lights[i]->moves != lights[0]->moves;
    }
    const int axis = vec3_longest_axis(bounds_size(box));
    size_t front = 0;
    for (size_t i = 0; i < count; i++)
        if (is_mixed ? lights[i]->moves : vec3_axis(lights[i]->position, axis) < vec3_axis(bounds_center(box), axis)) {
            const Light *light = lights[i];
            lights[i] = lights[front];
            lights[front++] = light;
        }
    return front == 0 || front == count ? count / 2 : front;
}

static void build(LightTree *tree, size_t index, const Light **lights, size_t count) {
    if (count == 1) {
        tree->nodes[index] = (LightNode){.light = *lights[0]};
        return;
    }
    const size_t front = partition(lights, count);
    const size_t children = tree->node_count;
    tree->node_count += 2;
    build(tree, children, lights, front);
    build(tree, children + 1, lights + front, count - front);
    tree->nodes[index] = parent_of(&tree->nodes[children], &tree->nodes[children + 1], (uint32_t)children);
}

/* How wrong one shadow ray for all of it may be. */
static float shadow_error(const LightNode *node) {
    return node->children ? rgb_luminance(node->light.color) * node->light.radius : -1;
}

static void split_worst_group(LightTree *tree, size_t first_group) {
    LightGroup *worst = &tree->groups[first_group];
    for (LightGroup *group = worst + 1; group < tree->groups + tree->group_count; group++)
        if (!tree->nodes[worst->node].children ||
            shadow_error(&tree->nodes[group->node]) > shadow_error(&tree->nodes[worst->node]))
            worst = group;
    worst->node = tree->nodes[worst->node].children;
    tree->groups[tree->group_count++] = (LightGroup){worst->node + 1, worst->role};
}

static void add_group(LightTree *tree, const Light **lights, size_t count, LightRole role) {
    const size_t root = tree->node_count++;
    build(tree, root, lights, count);
    tree->groups[tree->group_count++] = (LightGroup){(uint32_t)root, role};
}

void light_tree_add(LightTree *tree, const Light *lights, size_t count, LightRole role, size_t most_groups) {
    size_t clustered = 0;
    for (const Light *light = lights; light != END_OF(lights, count); light++) {
        tree->order[clustered] = light;
        if (light->kind == LIGHT_SUN || count <= most_groups)
            add_group(tree, &tree->order[clustered], 1, role);
        else
            clustered++;
    }
    if (clustered == 0)
        return;
    const size_t first_group = tree->group_count;
    add_group(tree, tree->order, clustered, role);
    while (tree->group_count - first_group < min_size(most_groups, clustered))
        split_worst_group(tree, first_group);
}
