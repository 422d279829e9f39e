#include "optics/curve_tree.h"

#include <stdlib.h>

enum { LEAF_SIZE = 3, DEEPEST_BY_SPACE = 32, STACK_SIZE = 64 };

static Xy twice_center(Extent extent) {
    return xy_along(extent.min, extent.max, 1);
}

/* At the middle of the longer side of their centres. Returns how many are below it. */
static uint32_t partition(CurveEntry *entries, uint32_t count) {
    Extent centers = extent_empty();
    for (uint32_t i = 0; i < count; i++)
        centers = extent_with(centers, twice_center(entries[i].extent));
    const Xy size = xy_sub(centers.max, centers.min);
    const Xy axis = size.x >= size.y ? (Xy){1, 0} : (Xy){0, 1};
    const double middle = xy_dot(twice_center(centers), axis) / 2;
    uint32_t below = 0;
    for (uint32_t i = 0; i < count; i++)
        if (xy_dot(twice_center(entries[i].extent), axis) < middle) {
            const CurveEntry other = entries[below];
            entries[below++] = entries[i];
            entries[i] = other;
        }
    return below;
}

static void build_node(CurveTree *tree, size_t index, uint32_t first, uint32_t count, int depth) {
    CurveNode *node = &tree->nodes.items[index];
    *node = (CurveNode){extent_empty(), first, count};
    for (uint32_t i = first; i < first + count; i++)
        node->extent = extent_joined(node->extent, tree->entries.items[i].extent);
    if (count <= LEAF_SIZE)
        return;
    uint32_t below = partition(tree->entries.items + first, count);
    if (below == 0 || below == count || depth >= DEEPEST_BY_SPACE)
        below = count / 2;
    node->count = 0;
    node->first = (uint32_t)tree->nodes.count;
    tree->nodes.count += 2;
    build_node(tree, node->first, first, below, depth + 1);
    build_node(tree, node->first + 1, first + below, count - below, depth + 1);
}

bool curve_tree_build(CurveTree *tree, const Curve *curves, size_t count, double touch) {
    tree->touch = touch;
    tree->nodes.count = 0;
    if (!ARRAY_RESIZE(tree->entries, count) || !ARRAY_RESERVE(tree->nodes, 2 * count))
        return false;
    for (size_t i = 0; i < count; i++) {
        const Extent extent = curve_extent(&curves[i]);
        tree->entries.items[i] = (CurveEntry){
            {xy_along(extent.min, (Xy){1, 1}, -touch), xy_along(extent.max, (Xy){1, 1}, touch)}, &curves[i]};
    }
    if (count > 0)
        build_node(tree, tree->nodes.count++, 0, (uint32_t)count, 0);
    return true;
}

void curve_tree_free(CurveTree *tree) {
    ARRAY_FREE(tree->nodes);
    ARRAY_FREE(tree->entries);
}

static inline double entry_distance(const Extent *extent, Xy origin, Xy inverse) {
    const Xy low = {(extent->min.x - origin.x) * inverse.x, (extent->min.y - origin.y) * inverse.y};
    const Xy high = {(extent->max.x - origin.x) * inverse.x, (extent->max.y - origin.y) * inverse.y};
    const double enter = max_d(max_d(min_d(low.x, high.x), min_d(low.y, high.y)), 0);
    return enter <= min_d(max_d(low.x, high.x), max_d(low.y, high.y)) ? enter : HUGE_VAL;
}

static void meet(Contacts *contacts, const Curve *curve, double distance, double touch) {
    if (!(distance < contacts->distance + touch))
        return;
    if (distance < contacts->distance - touch)
        contacts->count = 0;
    contacts->distance = min_d(distance, contacts->distance);
    if (contacts->count < MOST_CONTACTS)
        contacts->curves[contacts->count++] = curve;
}

void curve_tree_hit(const CurveTree *tree, Xy origin, Xy direction, Contacts *contacts_out) {
    Contacts *contacts = contacts_out;
    contacts->distance = HUGE_VAL;
    contacts->count = 0;
    const Xy inverse = {1 / direction.x, 1 / direction.y};
    const CurveNode *nodes = tree->nodes.items;
    struct {
        const CurveNode *node;
        double distance;
    } stack[STACK_SIZE];
    stack[0].node = nodes;
    stack[0].distance = 0;
    for (size_t depth = tree->nodes.count > 0; depth > 0;) {
        const CurveNode *node = stack[--depth].node;
        double distance = stack[depth].distance;
        while (distance < contacts->distance && node->count == 0) {
            const CurveNode *children = &nodes[node->first];
            const double left = entry_distance(&children[0].extent, origin, inverse);
            const double right = entry_distance(&children[1].extent, origin, inverse);
            stack[depth].node = &children[left <= right];
            stack[depth].distance = max_d(left, right);
            depth += stack[depth].distance < contacts->distance;
            node = &children[left > right];
            distance = min_d(left, right);
        }
        for (uint32_t i = 0; distance < contacts->distance && i < node->count; i++) {
            const Curve *curve = tree->entries.items[node->first + i].curve;
            meet(contacts, curve, curve_hit(curve, origin, direction, tree->touch), tree->touch);
        }
    }
}
