#include "import/threemf.h"

#ifdef HAVE_ZIP

#include <stdlib.h>

#include "import/builder.h"
#include "import/fields.h"
#include "import/maps.h"

/* A group of materials, colours or texture coordinates. */
typedef struct Properties {
    size_t first, count;
    uint32_t material; /* for texture coordinates; else unset */
    bool is_shown;
} Properties;

typedef struct Property {
    uint32_t material;
    VertexColor paint;
    Vec2 uv;
} Property;

/* The archive gives one part at a time, so images wait until this one has ended. */
typedef struct PendingTexture {
    const char *uri;
    Wrap wraps[2];
    uint32_t material;
} PendingTexture;

typedef struct PackagePart {
    Threemf *threemf;
    Model *model;
    Error *error;
    const char *name;
    Lookup group_ids, texture_ids;
    ARRAY_OF(Properties) groups;
    ARRAY_OF(Property) properties;
    ARRAY_OF(PendingTexture) textures;
    Assembly assembly; /* the one that is open */
    Span assembly_key;
    SlicerObject volumes;                   /* its own */
    size_t triangle_count, component_count; /* that it has listed so far */
    size_t foreign_depth;                   /* inside an element of a namespace that is not read */
    uint32_t own_group;                     /* its properties, for triangles without any */
    double own_index;
    Builder builder;
} PackagePart;

static const char *kept_attribute(PackagePart *part, XmlTag tag, const char *name) {
    const char *value = xml_attribute(tag, name);
    return value ? arena_string(&part->threemf->arena, value, strlen(value)) : NULL;
}

static bool read_numbers(PackagePart *part, XmlTag tag, const char *name, size_t count, double *numbers_out) {
    const char *text = xml_attribute(tag, name);
    Fields fields = fields_of(text ? text : "");
    return (text || FAIL(part->error, "<%s> has no '%s'", tag.name, name)) &&
           fields_numbers(&fields, count, count, numbers_out, part->error);
}

static bool name_last(PackagePart *part, Lookup *ids, XmlTag tag, size_t count) {
    const char *id = kept_attribute(part, tag, "id");
    return id ? lookup_add(ids, span_of(id), (uint32_t)count - 1) || FAIL_MEMORY(part->error)
              : FAIL(part->error, "<%s> has no 'id'", tag.name);
}

static uint32_t find_named(const Lookup *ids, XmlTag tag, const char *attribute) {
    const char *id = xml_attribute(tag, attribute);
    return id ? lookup_find(ids, span_of(id)) : LOOKUP_NONE;
}

static bool open_model(PackagePart *part, XmlTag tag) {
    const char *required = xml_attribute(tag, "requiredextensions");
    for (Fields fields = fields_of(required ? required : ""); fields_more(&fields);) {
        const Span prefix = fields_word(&fields);
        const char *uri = xml_namespace(tag, prefix);
        const Span name = *uri ? span_of(uri) : prefix;
        if (!strstr(uri, "/material/") && !strstr(uri, "/production/"))
            return FAIL(part->error, "it needs the extension '%.*s', which is not read",
                        (int)min_size(name.length, 120), name.start);
    }
    return true;
}

static Wrap wrap_of(const char *style) {
    return !style || strcmp(style, "wrap") == 0 ? WRAP_REPEAT : strcmp(style, "mirror") == 0 ? WRAP_MIRROR : WRAP_CLAMP;
}

static bool open_texture(PackagePart *part, XmlTag tag) {
    PendingTexture wanted = {kept_attribute(part, tag, "path"),
                             {wrap_of(xml_attribute(tag, "tilestyleu")), wrap_of(xml_attribute(tag, "tilestylev"))},
                             0};
    return (wanted.uri || FAIL(part->error, "<%s> has no 'path'", tag.name)) &&
           model_add_material(part->model, model_plain_material(), &wanted.material) &&
           (ARRAY_PUSH(part->textures, wanted) || FAIL_MEMORY(part->error)) &&
           name_last(part, &part->texture_ids, tag, part->textures.count);
}

static bool open_group(PackagePart *part, XmlTag tag) {
    const uint32_t texture = find_named(&part->texture_ids, tag, "texid");
    const Properties group = {
        .first = part->properties.count,
        .material = texture == LOOKUP_NONE ? MATERIAL_UNSET : part->textures.items[texture].material,
        .is_shown = strcmp(tag.name, "compositematerials") != 0 && strcmp(tag.name, "multiproperties") != 0};
    return (ARRAY_PUSH(part->groups, group) || FAIL_MEMORY(part->error)) &&
           name_last(part, &part->group_ids, tag, part->groups.count);
}

/* #RRGGBB, or #RRGGBBAA. */
static bool read_color(PackagePart *part, const char *text, VertexColor *paint_out, float *opacity_out) {
    text = text ? text + strspn(text, " #") : "";
    const size_t digits = strspn(text, "0123456789abcdefABCDEF");
    if (digits != 6 && digits != 8)
        return FAIL(part->error, "expected a colour such as #FF8000, found '%.20s'", text);
    const unsigned long code = digits == 6 ? strtoul(text, NULL, 16) << 8 | 255 : strtoul(text, NULL, 16);
    *paint_out = (VertexColor){{(uint8_t)(code >> 24), (uint8_t)(code >> 16), (uint8_t)(code >> 8)}, true};
    *opacity_out = code & 255 ? (float)(code & 255) / 255 : 1;
    return true;
}

static bool open_property(PackagePart *part, XmlTag tag) {
    if (part->groups.count == 0)
        return true;
    Properties *group = &part->groups.items[part->groups.count - 1];
    Property property = {.material = group->material};
    Material material = model_plain_material();
    double uv[2];
    if (strcmp(tag.name, "tex2coord") == 0) {
        if (!read_numbers(part, tag, "u", 1, &uv[0]) || !read_numbers(part, tag, "v", 1, &uv[1]))
            return false;
        property.uv = vec2_of_numbers(uv);
    } else if (strcmp(tag.name, "color") == 0) {
        if (!read_color(part, xml_attribute(tag, "color"), &property.paint, &material.opacity))
            return false;
    } else {
        VertexColor paint;
        const char *name = xml_attribute(tag, "name");
        if (!read_color(part, xml_attribute(tag, "displaycolor"), &paint, &material.opacity))
            return false;
        material.color = rgb_from_srgb8(paint.color);
        material.name = model_keep_name(part->model, span_of(name ? name : ""));
        if (!model_add_material(part->model, material, &property.material))
            return false;
    }
    group->count++;
    return ARRAY_PUSH(part->properties, property) || FAIL_MEMORY(part->error);
}

static bool open_assembly(PackagePart *part, XmlTag tag) {
    const char *name = xml_attribute(tag, "name");
    const char *id = xml_attribute(tag, "id");
    part->assembly = (Assembly){.part = part->name,
                                .name = model_keep_name(part->model, span_of(name ? name : "")),
                                .first = part->threemf->components.count};
    part->assembly_key = threemf_key(part->threemf, part->name, id ? id : "");
    part->own_group = find_named(&part->group_ids, tag, "pid");
    part->own_index = 0;
    part->volumes = slicer_object(&part->threemf->volumes, id && part->name == part->threemf->build.part ? id : "");
    part->triangle_count = part->component_count = 0;
    builder_free(&part->builder);
    return !xml_attribute(tag, "pindex") || read_numbers(part, tag, "pindex", 1, &part->own_index);
}

static bool open_vertex(PackagePart *part, XmlTag tag) {
    double p[3];
    return read_numbers(part, tag, "x", 1, &p[0]) && read_numbers(part, tag, "y", 1, &p[1]) &&
           read_numbers(part, tag, "z", 1, &p[2]) && builder_vertex(&part->builder, p);
}

static bool apply_corner_property(PackagePart *part, const Properties *group, double index, Corner *corner,
                                  uint32_t *material_out) {
    if (!group->is_shown) {
        model_warn(part->model, "mixed and layered materials are not shown");
        return true;
    }
    if (!is_index(index, group->count))
        return FAIL(part->error, "it uses property %.15g, but the group has %zu, counted from 0", index, group->count);
    const Property *property = &part->properties.items[group->first + (size_t)index];
    corner->paint = property->paint;
    corner->uv = property->uv;
    part->builder.has_colors |= property->paint.known;
    part->builder.has_uvs |= group->material != MATERIAL_UNSET;
    *material_out = property->material;
    return true;
}

static bool open_triangle(PackagePart *part, XmlTag tag) {
    static const char *const VERTICES[] = {"v1", "v2", "v3"};
    static const char *const PROPERTIES[] = {"p1", "p2", "p3"};
    Builder *builder = &part->builder;
    if (!slicer_prints_triangle(&part->volumes, part->triangle_count++))
        return true;
    const uint32_t group = xml_attribute(tag, "pid") ? find_named(&part->group_ids, tag, "pid") : part->own_group;
    uint32_t materials[3] = {MATERIAL_UNSET};
    double properties[3] = {group == part->own_group ? part->own_index : 0};
    for (int i = 0; i < 3; i++) {
        double vertex = 0;
        properties[i] = properties[0];
        if (!read_numbers(part, tag, VERTICES[i], 1, &vertex) ||
            (xml_attribute(tag, PROPERTIES[i]) && !read_numbers(part, tag, PROPERTIES[i], 1, &properties[i])))
            return false;
        if (!is_index(vertex, builder->mesh.positions.count))
            return FAIL(part->error, "it uses vertex %.15g, but there are %zu, counted from 0", vertex,
                        builder->mesh.positions.count);
        Corner corner = {.vertex = (uint32_t)vertex};
        if ((group != LOOKUP_NONE &&
             !apply_corner_property(part, &part->groups.items[group], properties[i], &corner, &materials[i])) ||
            !builder_corner(builder, corner))
            return false;
    }
    if (xml_attribute(tag, "paint_color") || xml_attribute_in(tag, "slic3r", "mmu_segmentation"))
        model_warn(part->model, "colours painted in a slicer are not shown");
    if (!model_resolve_material(part->model, &materials[0]))
        return false;
    const bool is_new_piece =
        builder->submeshes.count == 0 || builder->submeshes.items[builder->submesh].material != materials[0];
    return (!is_new_piece || builder_submesh(builder, (Submesh){.material = materials[0]})) && builder_face(builder);
}

static bool open_component(PackagePart *part, XmlTag tag) {
    const char *path = xml_attribute_in(tag, "/production/", "path");
    Component component = {path ? arena_string(&part->threemf->arena, path, strlen(path)) : NULL,
                           kept_attribute(part, tag, "objectid"), affine_identity(), tag.line, LOOKUP_NONE};
    double n[12];
    if (!component.id)
        return FAIL(part->error, "<%s> has no 'objectid'", tag.name);
    if (!slicer_prints_component(&part->volumes, part->component_count++, component.id))
        return true;
    if (xml_attribute(tag, "transform")) {
        if (!read_numbers(part, tag, "transform", 12, n))
            return false;
        component.placement =
            (Affine){vec3_of_numbers(n), vec3_of_numbers(n + 3), vec3_of_numbers(n + 6), vec3_of_numbers(n + 9)};
    }
    part->assembly.count++;
    return ARRAY_PUSH(part->threemf->components, component) || FAIL_MEMORY(part->error);
}

/* The core, with its draft of 2013, and the materials extension. */
static bool is_read(const char *space) {
    return !*space || strstr(space, "/3dmanufacturing/core/") || strstr(space, "/3dmanufacturing/material/") ||
           strstr(space, "/3dmanufacturing/2013/");
}

static bool on_open(void *context, XmlTag tag) {
    static const struct {
        const char *name;
        bool (*open)(PackagePart *, XmlTag);
    } ELEMENTS[] = {{"triangle", open_triangle},     {"vertex", open_vertex},
                    {"model", open_model},           {"texture2d", open_texture},
                    {"basematerials", open_group},   {"colorgroup", open_group},
                    {"texture2dgroup", open_group},  {"compositematerials", open_group},
                    {"multiproperties", open_group}, {"base", open_property},
                    {"color", open_property},        {"tex2coord", open_property},
                    {"object", open_assembly},       {"build", open_assembly},
                    {"component", open_component},   {"item", open_component}};
    PackagePart *part = context;
    if (part->foreign_depth > 0 || !is_read(tag.space)) {
        if (part->foreign_depth++ == 0)
            model_warn(part->model,
                       strcmp(tag.name, "beamlattice") == 0 ? "beam lattices (<%.40s>) are not drawn"
                                                            : "<%.40s> belongs to an extension, and is not shown",
                       tag.name);
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(ELEMENTS); i++)
        if (strcmp(tag.name, ELEMENTS[i].name) == 0)
            return ELEMENTS[i].open(context, tag);
    return true;
}

static bool on_close(void *context, const char *name) {
    PackagePart *part = context;
    Threemf *threemf = part->threemf;
    if (part->foreign_depth > 0) {
        part->foreign_depth--;
        return true;
    }
    if (strcmp(name, "build") == 0 && part->name == threemf->build.part)
        threemf->build = part->assembly;
    if (strcmp(name, "object") != 0)
        return true;
    part->assembly.has_mesh = part->builder.mesh.triangles.count > 0;
    return (!part->assembly.has_mesh || builder_close(&part->builder, &part->assembly.mesh)) &&
           ((lookup_add(&threemf->assembly_ids, part->assembly_key, (uint32_t)threemf->assemblies.count) &&
             ARRAY_PUSH(threemf->assemblies, part->assembly)) ||
            FAIL_MEMORY(part->error));
}

static bool on_read(void *context, Span *bytes_out) {
    return package_read(((PackagePart *)context)->threemf->package, bytes_out);
}

static void fetch_texture(PackagePart *part, const PendingTexture *wanted) {
    Arena scratch = {0};
    MapSource source = {.name = span_of(wanted->uri)};
    Texture *texture = NULL;
    if (package_read_all(part->threemf->package, wanted->uri, IMAGE_MAX_FILE_BYTES, &scratch, &source.bytes) &&
        (source.bytes.size > 0 || FAIL(part->error, "it is empty")))
        texture = maps_texture(part->model, source);
    else
        model_warn(part->model, "a texture is not shown: %s", part->error->message);
    arena_free(&scratch);
    if (!texture)
        return;
    Material *material = &part->model->scene->materials.items[wanted->material];
    material->color = rgb_grey(1);
    memcpy(texture->wraps, wanted->wraps, sizeof texture->wraps);
    maps_cover(part->model, material, texture);
}

bool threemf_read_part(Threemf *threemf, const char *name) {
    Model *model = threemf->model;
    PackagePart part = {.threemf = threemf,
                        .model = model,
                        .error = model->error,
                        .name = name,
                        .own_group = LOOKUP_NONE,
                        .builder.model = model};
    const bool ok = package_select(threemf->package, name) &&
                    xml_scan(name, (XmlClient){&part, on_read, on_open, NULL, on_close}, model->error);
    for (size_t i = 0; ok && i < part.textures.count; i++)
        fetch_texture(&part, &part.textures.items[i]);
    builder_free(&part.builder);
    lookup_free(&part.group_ids);
    lookup_free(&part.texture_ids);
    free(part.groups.items);
    free(part.properties.items);
    free(part.textures.items);
    return ok;
}

#endif
