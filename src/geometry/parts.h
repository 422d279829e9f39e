/* The named parts of a model, and which of them are shown. A part is all that has one name: a node's own objects, or
 * an OBJ file's object or group. So a face may be in up to three parts. */
#pragma once

#include "base/lookup.h"
#include "scene/scene.h"

#define NO_PART LOOKUP_NONE

typedef struct Part {
    const char *name;
    bool is_hidden;
    bool is_isolated; /* while any part is, only those are shown */
} Part;

/* The parts that one submesh of one object is in: its node, and its own two names. Any may be NO_PART. */
typedef struct Membership {
    uint32_t parts[3];
} Membership;

typedef struct Parts {
    const Contents *contents;
    ARRAY_OF(Part) list; /* in the order of the file */
    Lookup by_name;
    ARRAY_OF(Membership) memberships;
    ARRAY_OF(size_t) first_membership; /* of each object */
    size_t isolated_count, hidden_count;
} Parts;

/* All are shown at first. `contents` must outlast them. False if memory ran out; free them even then. */
bool parts_list(const Contents *contents, Parts *parts_out);
void parts_free(Parts *parts);

void parts_set(Parts *parts, uint32_t part, bool is_hidden, bool is_isolated);

/* Hides or isolates those that a pattern names, in which * stands for anything. Letter case counts only where it tells
 * parts apart. If there is none, the error suggests a name. */
bool parts_choose(Parts *parts, const char *pattern, bool isolates, Error *error);

bool parts_show_submesh(const Parts *parts, size_t object, uint32_t submesh);

/* The most particular part that an element is in, or NO_PART. */
uint32_t parts_at(const Parts *parts, size_t object, size_t element);

static inline uint32_t object_submesh_at(const Object *object, size_t element) {
    return object->submesh_of ? object->submesh_of[element] : 0;
}
