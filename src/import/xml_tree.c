#include "import/xml_tree.h"

#include <stdlib.h>
#include <string.h>

#include "import/fields.h"
#include "import/stream.h"

typedef struct TreeBuilder {
    XmlTree *tree;
    Stream stream;
    uint32_t open; /* the innermost element that has not ended */
    bool takes_text;
} TreeBuilder;

static bool store(TreeBuilder *builder, Span text) {
    XmlTree *tree = builder->tree;
    if (!ARRAY_RESERVE(tree->strings, tree->strings.count + text.length))
        return FAIL_MEMORY(builder->stream.error);
    if (text.length > 0)
        memcpy(tree->strings.items + tree->strings.count, text.start, text.length);
    tree->strings.count += text.length;
    return true;
}

static bool store_string(TreeBuilder *builder, const char *text) {
    return store(builder, (Span){text, strlen(text) + 1});
}

static bool on_read(void *context, Span *bytes_out) {
    Stream *stream = &((TreeBuilder *)context)->stream;
    stream_fill(stream, 1);
    *bytes_out = (Span){stream->at, (size_t)(stream->end - stream->at)};
    stream->at = stream->end;
    return !stream->failed;
}

static bool end_text(TreeBuilder *builder) {
    const bool took_text = builder->takes_text;
    builder->takes_text = false;
    return !took_text || store_string(builder, "");
}

static bool on_open(void *context, XmlTag tag) {
    TreeBuilder *builder = context;
    XmlTree *tree = builder->tree;
    if (tree->elements.count == XML_MAX_ELEMENTS)
        return FAIL(builder->stream.error, "more elements than the limit of %d", XML_MAX_ELEMENTS);
    if (!end_text(builder))
        return false;
    if (!ARRAY_PUSH(tree->elements,
                    (Element){.stored_at = tree->strings.count, .line = tag.line, .parent = builder->open}))
        return FAIL_MEMORY(builder->stream.error);
    builder->open = (uint32_t)tree->elements.count - 1;
    builder->takes_text = true;
    bool ok = store_string(builder, tag.name);
    for (const char *const *pair = tag.attributes; ok && *pair; pair += 2)
        ok = store_string(builder, pair[0]) && store_string(builder, pair[1]);
    return ok && store_string(builder, "");
}

static bool on_text(void *context, Span text) {
    TreeBuilder *builder = context;
    return !builder->takes_text || store(builder, text);
}

static bool on_close(void *context, const char *name) {
    (void)name;
    TreeBuilder *builder = context;
    Element *element = &builder->tree->elements.items[builder->open];
    element->size = (uint32_t)builder->tree->elements.count - builder->open;
    builder->open = element->parent;
    return end_text(builder);
}

static const char *string_after(const char *string) {
    return string + strlen(string) + 1;
}

bool xml_tree_read(const Model *model, XmlTree *tree_out) {
    *tree_out = (XmlTree){0};
    TreeBuilder builder = {.tree = tree_out};
    const bool ok = model_open_stream(model, &builder.stream) &&
                    xml_scan(model->path, (XmlClient){&builder, on_read, on_open, on_text, on_close}, model->error);
    stream_close(&builder.stream);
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
