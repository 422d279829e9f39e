/* XML as a series of events, through expat. Without it, reading fails and says so. */
#pragma once

#include "base/error.h"
#include "base/text.h"

enum { XML_MAX_DEPTH = 1024, XML_MAX_PREFIXES = 256 };

typedef struct XmlScope XmlScope;

typedef struct XmlTag {
    const char *name;              /* without its prefix */
    const char *space;             /* the URI of its namespace; empty if it has none, or its prefix is not declared */
    const char *const *attributes; /* name, value, name, value, up to NULL */
    const XmlScope *scope;
    uint32_t line;
} XmlTag;

/* Each function sets the error and returns false to stop. */
typedef struct XmlClient {
    void *context;
    bool (*read)(void *context, Span *bytes_out); /* no bytes at the end */
    bool (*open)(void *context, XmlTag tag);
    bool (*text)(void *context, Span text); /* in any pieces; may be NULL */
    bool (*close)(void *context, const char *name);
} XmlClient;

/* An error starts with `name` and the line. */
bool xml_scan(const char *name, XmlClient client, Error *error);

/* The URI that a prefix stands for at that tag; empty if it is not declared. */
const char *xml_namespace(XmlTag tag, Span prefix);

/* One without a prefix. NULL if the tag has none of that name. */
const char *xml_attribute(XmlTag tag, const char *name);

/* One whose namespace has `part` in its URI, or whose prefix is not declared. */
const char *xml_attribute_in(XmlTag tag, const char *part, const char *name);
