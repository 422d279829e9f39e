/* XML as a series of events, through expat. Without it, reading fails and says so. */
#pragma once

#include "base/error.h"
#include "base/text.h"

enum { XML_MAX_DEPTH = 1024 };

/* Names come without their namespace prefix, except those of attributes, which xml_attribute deals with. */
typedef struct XmlTag {
    const char *name;
    const char *const *attributes; /* name, value, name, value, up to NULL */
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

const char *xml_without_prefix(const char *name);

/* NULL if the tag has none of that name. */
const char *xml_attribute(XmlTag tag, const char *name);
