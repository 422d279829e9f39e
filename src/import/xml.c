#include "import/xml.h"

#include <stdlib.h>
#include <string.h>

/* expat can resolve prefixes itself, but it then refuses the many files that leave one undeclared. */
struct XmlScope {
    struct {
        char *prefix, *uri;
        int depth;
    } bindings[XML_MAX_PREFIXES];
    size_t count;
};

static const char *without_prefix(const char *name) {
    const char *colon = strchr(name, ':');
    return colon ? colon + 1 : name;
}

static Span prefix_of(const char *name) {
    const char *colon = strchr(name, ':');
    return (Span){name, colon ? (size_t)(colon - name) : 0};
}

const char *xml_namespace(XmlTag tag, Span prefix) {
    for (size_t i = tag.scope->count; i-- > 0;) {
        const char *bound = tag.scope->bindings[i].prefix;
        if (strncmp(bound, prefix.start, prefix.length) == 0 && bound[prefix.length] == 0)
            return tag.scope->bindings[i].uri;
    }
    return "";
}

const char *xml_attribute(XmlTag tag, const char *name) {
    for (const char *const *pair = tag.attributes; *pair; pair += 2)
        if (strcmp(*pair, name) == 0)
            return pair[1];
    return NULL;
}

const char *xml_attribute_in(XmlTag tag, const char *part, const char *name) {
    for (const char *const *pair = tag.attributes; *pair; pair += 2) {
        const Span prefix = prefix_of(*pair);
        if (prefix.length > 0 && strcmp(without_prefix(*pair), name) == 0 &&
            (!*xml_namespace(tag, prefix) || strstr(xml_namespace(tag, prefix), part)))
            return pair[1];
    }
    return NULL;
}

#ifdef HAVE_EXPAT

#include <expat.h>

typedef struct Scan {
    XML_Parser parser;
    XmlClient client;
    Error *error;
    XmlScope scope;
    int depth;
    bool failed;
    uint32_t lines_skipped;
} Scan;

static uint32_t line_of(const Scan *scan) {
    return (uint32_t)XML_GetCurrentLineNumber(scan->parser) + scan->lines_skipped;
}

static void stop_unless(Scan *scan, bool ok) {
    scan->failed = !ok;
    if (!ok)
        XML_StopParser(scan->parser, XML_FALSE);
}

static bool bind_prefixes(Scan *scan, const char **attributes) {
    static const char KEYWORD[] = "xmlns";
    XmlScope *scope = &scan->scope;
    for (const char **pair = attributes; *pair; pair += 2) {
        const char *rest = strncmp(*pair, KEYWORD, strlen(KEYWORD)) == 0 ? *pair + strlen(KEYWORD) : NULL;
        if (!rest || (*rest && *rest != ':'))
            continue;
        if (scope->count == XML_MAX_PREFIXES)
            return FAIL(scan->error, "more namespace prefixes than the limit of %d", XML_MAX_PREFIXES);
        const size_t last = scope->count++;
        scope->bindings[last].prefix = strdup(rest + (*rest == ':'));
        scope->bindings[last].uri = strdup(pair[1]);
        scope->bindings[last].depth = scan->depth;
        if (!scope->bindings[last].prefix || !scope->bindings[last].uri)
            return FAIL_MEMORY(scan->error);
    }
    return true;
}

static void unbind_below(XmlScope *scope, int depth) {
    for (; scope->count > 0 && scope->bindings[scope->count - 1].depth > depth; scope->count--) {
        free(scope->bindings[scope->count - 1].prefix);
        free(scope->bindings[scope->count - 1].uri);
    }
}

static bool open_element(Scan *scan, const char *name, const char **attributes) {
    if (++scan->depth > XML_MAX_DEPTH)
        return FAIL(scan->error, "elements nest deeper than the limit of %d", XML_MAX_DEPTH);
    if (!bind_prefixes(scan, attributes))
        return false;
    XmlTag tag = {without_prefix(name), NULL, attributes, &scan->scope, line_of(scan)};
    tag.space = xml_namespace(tag, prefix_of(name));
    return scan->client.open(scan->client.context, tag);
}

static void on_open(void *context, const char *name, const char **attributes) {
    Scan *scan = context;
    if (!scan->failed)
        stop_unless(scan, open_element(scan, name, attributes));
}

static void on_close(void *context, const char *name) {
    Scan *scan = context;
    if (scan->failed)
        return;
    unbind_below(&scan->scope, --scan->depth);
    stop_unless(scan, scan->client.close(scan->client.context, without_prefix(name)));
}

static void on_text(void *context, const char *text, int length) {
    Scan *scan = context;
    if (!scan->failed && scan->client.text)
        stop_unless(scan, scan->client.text(scan->client.context, (Span){text, (size_t)length}));
}

/* No model format uses a DTD's entities, which can name other files or grow without bound. */
static void on_doctype(void *context, const char *name, const char *system, const char *public, int has_subset) {
    (void)name, (void)system, (void)public;
    Scan *scan = context;
    if (has_subset)
        stop_unless(scan, FAIL(scan->error, "a DOCTYPE that declares things is not read"));
}

/* Only names can hold more than ASCII, so a code page such as windows-1252 can pass as Latin-1. */
static int on_unknown_encoding(void *context, const char *name, XML_Encoding *encoding) {
    (void)context, (void)name;
    for (int byte = 0; byte < 256; byte++)
        encoding->map[byte] = byte;
    return XML_STATUS_OK;
}

/* An editor may leave blank lines before the declaration, where XML allows none. */
static Span without_leading_blanks(Span bytes) {
    size_t skipped = bytes.length >= 3 && memcmp(bytes.start, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    while (skipped < bytes.length && bytes.start[skipped] && strchr(" \t\r\n", bytes.start[skipped]))
        skipped++;
    return skipped < bytes.length ? (Span){bytes.start + skipped, bytes.length - skipped} : bytes;
}

static bool feed(Scan *scan) {
    for (bool is_first = true;; is_first = false) {
        Span bytes;
        if (!scan->client.read(scan->client.context, &bytes))
            return false;
        const bool is_last = bytes.length == 0;
        const char *blank = bytes.start;
        bytes = is_first ? without_leading_blanks(bytes) : bytes;
        for (; blank < bytes.start; blank++)
            scan->lines_skipped += *blank == '\n';
        if (XML_Parse(scan->parser, bytes.start, (int)bytes.length, is_last) != XML_STATUS_OK)
            return !scan->failed && FAIL(scan->error, "%s: %s", is_last ? "the file is cut short" : "bad XML",
                                         XML_ErrorString(XML_GetErrorCode(scan->parser)));
        if (is_last)
            return true;
    }
}

bool xml_scan(const char *name, XmlClient client, Error *error) {
    Scan scan = {.parser = XML_ParserCreate(NULL), .client = client, .error = error};
    if (!scan.parser)
        return FAIL_MEMORY(error);
    XML_SetUserData(scan.parser, &scan);
    XML_SetElementHandler(scan.parser, on_open, on_close);
    XML_SetCharacterDataHandler(scan.parser, on_text);
    XML_SetStartDoctypeDeclHandler(scan.parser, on_doctype);
    XML_SetUnknownEncodingHandler(scan.parser, on_unknown_encoding, NULL);
    const bool ok = feed(&scan) || FAIL(error, "%s:%u: %s", name, line_of(&scan), error->message);
    XML_ParserFree(scan.parser);
    unbind_below(&scan.scope, -1);
    return ok;
}

#else

bool xml_scan(const char *name, XmlClient client, Error *error) {
    (void)client;
    return FAIL(error, "%s: this raytty was built without expat; install libexpat1-dev and build it again", name);
}

#endif
