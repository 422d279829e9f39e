#include "import/threemf.h"

#ifdef HAVE_ZIP

#include <stdio.h>
#include <stdlib.h>

enum { MOST_PARTS = 1 << 16, MOST_NESTING = 256 };

Span threemf_key(Threemf *threemf, const char *part, const char *id) {
    const size_t size = strlen(part) + strlen(id) + 2;
    char *key = ARENA_ARRAY(&threemf->arena, char, size);
    return key ? (Span){key, (size_t)snprintf(key, size, "%s#%s", part + (*part == '/'), id)} : span_of("");
}

static bool on_read(void *context, Span *bytes_out) {
    return package_read(((Threemf *)context)->package, bytes_out);
}

static bool on_relationship(void *context, XmlTag tag) {
    Threemf *threemf = context;
    const char *type = xml_attribute(tag, "Type");
    const char *target = xml_attribute(tag, "Target");
    if (type && target && span_is(span_of(path_name(type)), "3dmodel") && !threemf->build.part)
        threemf->build.part = arena_string(&threemf->arena, target, strlen(target));
    return true;
}

static bool on_close(void *context, const char *name) {
    (void)context, (void)name;
    return true;
}

static bool read_once(Threemf *threemf, const char *part) {
    const Span name = span_of(part + (*part == '/'));
    if (lookup_find(&threemf->parts, name) != LOOKUP_NONE)
        return true;
    if (threemf->parts.count == MOST_PARTS)
        return FAIL(threemf->model->error, "more parts than the limit of %d", MOST_PARTS);
    return (lookup_add(&threemf->parts, name, 0) || FAIL_MEMORY(threemf->model->error)) &&
           threemf_read_part(threemf, part);
}

static bool assemble(Threemf *threemf, Assembly assembly, uint32_t group, int depth) {
    Model *model = threemf->model;
    assembly.mesh.group = group;
    if (assembly.has_mesh && !contents_add_object(&model->contents, assembly.mesh, model->error))
        return false;
    for (size_t i = assembly.first; i < assembly.first + assembly.count; i++) {
        Component *component = &threemf->components.items[i];
        const char *part = component->part ? component->part : assembly.part;
        if (component->target == LOOKUP_NONE) {
            if (!read_once(threemf, part))
                return false;
            component = &threemf->components.items[i]; /* reading may have moved it */
            component->target = lookup_find(&threemf->assembly_ids, threemf_key(threemf, part, component->id));
        }
        if (component->target == LOOKUP_NONE)
            return FAIL(model->error, "%.*s:%u: there is no object '%.20s'", SPAN_ARGS(span_of(assembly.part)),
                        component->line, component->id);
        if (depth == MOST_NESTING)
            return FAIL(model->error, "%.*s:%u: an object holds itself, or objects nest deeper than the limit of %d",
                        SPAN_ARGS(span_of(assembly.part)), component->line, MOST_NESTING);
        const Assembly inner = threemf->assemblies.items[component->target];
        const uint32_t index = (uint32_t)model->contents.groups.count;
        if (!contents_add_group(&model->contents, (Group){group, component->placement, .name = inner.name},
                                model->error) ||
            !assemble(threemf, inner, index, depth + 1))
            return false;
    }
    return true;
}

static bool read_package(Threemf *threemf) {
    static const char RELATIONSHIPS[] = "_rels/.rels";
    Error *error = threemf->model->error;
    if (!package_select(threemf->package, RELATIONSHIPS) ||
        !xml_scan(RELATIONSHIPS, (XmlClient){threemf, on_read, on_relationship, NULL, on_close}, error))
        return false;
    return (threemf->build.part || FAIL(error, "%s names no 3D model", RELATIONSHIPS)) &&
           slicer_volumes_read(&threemf->volumes, threemf->package, threemf->model) &&
           read_once(threemf, threemf->build.part) && assemble(threemf, threemf->build, 0, 0);
}

bool threemf_read(Model *model) {
    Threemf threemf = {.model = model,
                       .package = package_open(model->file, model->path, model->progress, model->error),
                       .parts.ignores_case = true,
                       .assembly_ids.ignores_case = true};
    model->up = UP_Z;
    model->has_facets = true;
    const bool ok =
        threemf.package && (read_package(&threemf) || FAIL(model->error, "%s: %s", model->path, model->error->message));
    package_close(threemf.package);
    arena_free(&threemf.arena);
    lookup_free(&threemf.parts);
    lookup_free(&threemf.assembly_ids);
    slicer_volumes_free(&threemf.volumes);
    free(threemf.assemblies.items);
    free(threemf.components.items);
    return ok;
}

#else

bool threemf_read(Model *model) {
    return FAIL(model->error, "%s: this raytty was built without libzip; install libzip-dev and build it again",
                model->path);
}

#endif
