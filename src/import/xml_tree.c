#include "import/xml_tree.h"

#include <stdlib.h>
#include <string.h>

#include "import/fields.h"
#include "import/stream.h"

typedef struct Growth {
    XmlTree *tree;
    Stream stream;
    uint32_t open; /* the innermost element that has not ended */
    bool takes_text;
} Growth;

static bool store(Growth *growth, Span text) {
    XmlTree *tree = growth->tree;
    if (!ARRAY_RESERVE(tree->strings, tree->strings.count + text.length))
        return FAIL_MEMORY(growth->stream.error);
    memcpy(tree->strings.items + tree->strings.count, text.start, text.length);
    tree->strings.count += text.length;
    return true;
}

static bool store_string(Growth *growth, const char *text) {
    return store(growth, (Span){text, strlen(text) + 1});
}

static bool on_read(void *context, Span *bytes_out) {
    Stream *stream = &((Growth *)context)->stream;
    stream_fill(stream, 1);
    *bytes_out = (Span){stream->at, (size_t)(stream->end - stream->at)};
    stream->at = stream->end;
    return !stream->failed;
}

static bool end_text(Growth *growth) {
    const bool took_text = growth->takes_text;
    growth->takes_text = false;
    return !took_text || store_string(growth, "");
}

static bool on_open(void *context, XmlTag tag) {
    Growth *growth = context;
    XmlTree *tree = growth->tree;
    if (tree->elements.count == XML_MAX_ELEMENTS)
        return FAIL(growth->stream.error, "more elements than the limit of %d", XML_MAX_ELEMENTS);
    if (!end_text(growth))
        return false;
    if (!ARRAY_PUSH(tree->elements,
                    (Element){.stored_at = tree->strings.count, .line = tag.line, .parent = growth->open}))
        return FAIL_MEMORY(growth->stream.error);
    growth->open = (uint32_t)tree->elements.count - 1;
    growth->takes_text = true;
    bool ok = store_string(growth, tag.name);
    for (const char *const *pair = tag.attributes; ok && *pair; pair += 2)
        ok = store_string(growth, pair[0]) && store_string(growth, pair[1]);
    return ok && store_string(growth, "");
}

static bool on_text(void *context, Span text) {
    Growth *growth = context;
    return !growth->takes_text || store(growth, text);
}

static bool on_close(void *context, const char *name) {
    (void)name;
    Growth *growth = context;
    Element *element = &growth->tree->elements.items[growth->open];
    element->size = (uint32_t)growth->tree->elements.count - growth->open;
    growth->open = element->parent;
    return end_text(growth);
}

static const char *string_after(const char *string) {
    return string + strlen(string) + 1;
}

bool xml_tree_read(const char *path, Progress *progress, XmlTree *tree_out, Error *error) {
    *tree_out = (XmlTree){0};
    Growth growth = {.tree = tree_out};
    const bool ok = stream_open(&growth.stream, path, progress, error) &&
                    xml_scan(path, (XmlClient){&growth, on_read, on_open, on_text, on_close}, error);
    stream_close(&growth.stream);
    for (size_t i = 0; ok && i < tree_out->elements.count; i++) {
        Element *element = &tree_out->elements.items[i];
        element->name = tree_out->strings.items + element->stored_at;
        const char *name = element->attributes = string_after(element->name);
        while (*name)
            name = string_after(string_after(name));
        element->text = name + 1;
    }
    return ok;
}

void xml_tree_free(XmlTree *tree) {
    free(tree->elements.items);
    free(tree->strings.items);
}

bool element_is(const Element *element, const char *name) {
    return element && strcmp(element->name, name) == 0;
}

const Element *element_next(const Element *parent, const Element *previous, const char *name) {
    if (!parent)
        return NULL;
    for (const Element *child = previous ? previous + previous->size : parent + 1; child < parent + parent->size;
         child += child->size)
        if (!name || element_is(child, name))
            return child;
    return NULL;
}

const Element *element_within(const Element *ancestor, const char *name) {
    for (uint32_t i = 1; ancestor && i < ancestor->size; i++)
        if (element_is(&ancestor[i], name))
            return &ancestor[i];
    return NULL;
}

const char *element_attribute(const Element *element, const char *name) {
    for (const char *at = element ? element->attributes : ""; *at; at = string_after(string_after(at)))
        if (strcmp(at, name) == 0)
            return string_after(at);
    return "";
}

Span element_text(const Element *element) {
    Span text = span_of(element ? element->text : "");
    for (; text.length && is_blank(*text.start); text.length--)
        text.start++;
    while (text.length && is_blank(text.start[text.length - 1]))
        text.length--;
    return text;
}
