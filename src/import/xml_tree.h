/* A whole XML file in memory, for a format whose parts refer to each other in any order. Every function that looks
 * something up takes NULL for an element that is not there, so that a path needs only one check. */
#pragma once

#include "base/array.h"
#include "import/model.h"
#include "import/xml.h"

enum { XML_MAX_ELEMENTS = 1 << 25 };

typedef struct Element {
    const char *name;
    const char *attributes; /* names and values, each ended by a NUL, up to an empty name */
    const char *text;       /* that comes before any child */
    size_t stored_at;
    uint32_t line;
    uint32_t size;   /* in elements, with all that it holds; those follow it */
    uint32_t parent; /* as an index */
} Element;

typedef struct XmlTree {
    ARRAY_OF(Element) elements; /* the root first */
    ARRAY_OF(char) strings;
} XmlTree;

/* Free it even if this fails. */
bool xml_tree_read(const Model *model, XmlTree *tree_out);
void xml_tree_free(XmlTree *tree);

/* The next child of that name after `previous`, or the first. A NULL name matches any. */
const Element *element_next(const Element *parent, const Element *previous, const char *name);

// NOLINTBEGIN(bugprone-macro-parentheses): it declares `child`
#define FOR_CHILDREN(child, parent, name)                                                                              \
    for (const Element *child = element_next(parent, NULL, name); (child); (child) = element_next(parent, child, name))
// NOLINTEND(bugprone-macro-parentheses)

static inline const Element *element_child(const Element *parent, const char *name) {
    return element_next(parent, NULL, name);
}

/* The first of that name at any depth below. */
const Element *element_within(const Element *ancestor, const char *name);

bool element_is(const Element *element, const char *name);

/* Both are empty for what is not there. The text comes without the blanks round it. */
const char *element_attribute(const Element *element, const char *name);
Span element_text(const Element *element);
