#include "geometry/parts.h"

#include <stdlib.h>

static bool intern(Parts *parts, const char *name, uint32_t *part_out) {
    *part_out = name ? lookup_find(&parts->by_name, span_of(name)) : NO_PART;
    if (!name || *part_out != NO_PART)
        return true;
    *part_out = (uint32_t)parts->list.count;
    return ARRAY_PUSH(parts->list, (Part){.name = name}) && lookup_add(&parts->by_name, span_of(name), *part_out);
}

static bool add_object(Parts *parts, const Object *object) {
    uint32_t node = NO_PART;
    bool ok = intern(parts, parts->contents->groups.items[object->group].name, &node) &&
              ARRAY_PUSH(parts->first_membership, parts->memberships.count);
    for (uint32_t i = 0; ok && i < max_size(object->submesh_count, 1); i++) {
        const Submesh submesh =
            object->shape == SHAPE_MESH && i < object->submesh_count ? object->submeshes[i] : (Submesh){0};
        Membership membership = {{node, NO_PART, NO_PART}};
        ok = intern(parts, submesh.names[0], &membership.parts[2]) &&
             intern(parts, submesh.names[1], &membership.parts[1]) && ARRAY_PUSH(parts->memberships, membership);
    }
    return ok;
}

bool parts_list(const Contents *contents, Parts *parts_out) {
    *parts_out = (Parts){.contents = contents};
    for (size_t i = 0; i < contents->objects.count; i++)
        if (!add_object(parts_out, &contents->objects.items[i]))
            return false;
    return true;
}

void parts_free(Parts *parts) {
    free(parts->list.items);
    free(parts->memberships.items);
    free(parts->first_membership.items);
    lookup_free(&parts->by_name);
    *parts = (Parts){0};
}

void parts_set(Parts *parts, uint32_t part, bool is_hidden, bool is_isolated) {
    Part *state = &parts->list.items[part];
    parts->hidden_count = parts->hidden_count + is_hidden - state->is_hidden;
    parts->isolated_count = parts->isolated_count + is_isolated - state->is_isolated;
    *state = (Part){state->name, is_hidden, is_isolated};
}

/* Not fnmatch, as exporters put brackets and backslashes in names. Only the last star is ever tried again. */
static bool matches(const char *pattern, const char *name, bool ignores_case) {
    const char *after_star = NULL;
    const char *resumed = NULL;
    while (*name) {
        if (*pattern == '*') {
            after_star = ++pattern;
            resumed = name;
        } else if (ignores_case ? ascii_lower(*pattern) == ascii_lower(*name) : *pattern == *name) {
            pattern++;
            name++;
        } else if (after_star) {
            pattern = after_star;
            name = ++resumed;
        } else {
            return false;
        }
    }
    return pattern[strspn(pattern, "*")] == 0;
}

bool parts_choose(Parts *parts, const char *pattern, bool isolates, Error *error) {
    size_t chosen = 0;
    for (int ignores_case = 0; ignores_case < 2 && chosen == 0; ignores_case++)
        for (uint32_t i = 0; i < parts->list.count; i++) {
            const Part part = parts->list.items[i];
            if (matches(pattern, part.name, ignores_case)) {
                parts_set(parts, i, part.is_hidden || !isolates, part.is_isolated || isolates);
                chosen++;
            }
        }
    Suggestion suggestion = {.typed = span_of(pattern)};
    for (size_t i = 0; chosen == 0 && i < parts->list.count; i++)
        suggestion_offer(&suggestion, span_of(parts->list.items[i].name));
    return chosen > 0 ||
           (parts->list.count == 0 ? FAIL(error, "has no named parts")
                                   : FAIL(error, "has no part '%s' among those that 'raytty info' lists%s", pattern,
                                          suggestion_hint(&suggestion).text));
}

bool parts_show_submesh(const Parts *parts, size_t object, uint32_t submesh) {
    const Membership *membership = &parts->memberships.items[parts->first_membership.items[object] + submesh];
    bool is_shown = parts->isolated_count == 0;
    bool is_hidden = false;
    for (int i = 0; i < 3; i++)
        if (membership->parts[i] != NO_PART) {
            is_shown |= parts->list.items[membership->parts[i]].is_isolated;
            is_hidden |= parts->list.items[membership->parts[i]].is_hidden;
        }
    return is_shown && !is_hidden;
}

uint32_t parts_at(const Parts *parts, size_t object, size_t element) {
    const uint32_t submesh = object_submesh_at(&parts->contents->objects.items[object], element);
    const uint32_t *own = parts->memberships.items[parts->first_membership.items[object] + submesh].parts;
    const bool is_one_of_several = parts->contents->objects.items[object].submesh_count > 1;
    const uint32_t of_submesh = own[1] != NO_PART ? own[1] : own[2];
    return own[0] == NO_PART || (is_one_of_several && of_submesh != NO_PART) ? of_submesh : own[0];
}
