#include "import/threemf_slicer.h"

#ifdef HAVE_ZIP

#include <stdlib.h>

#include "import/xml.h"

enum { MOST_SEARCHED = 1024 }; /* volumes, for a component that is out of order */

typedef struct ConfigReader {
    SlicerVolumes *volumes;
    Package *package;
    Model *model;
    bool is_in_volume;
} ConfigReader;

static const char *text_of(XmlTag tag, const char *name) {
    const char *text = xml_attribute(tag, name);
    return text ? text : "";
}

static bool open_object(SlicerVolumes *volumes, XmlTag tag) {
    const char *id = arena_string(&volumes->arena, text_of(tag, "id"), strlen(text_of(tag, "id")));
    return id && lookup_add(&volumes->object_ids, span_of(id), (uint32_t)volumes->starts.count) &&
           ARRAY_PUSH(volumes->starts, volumes->all.count);
}

static void set_kind(const ConfigReader *reader, const char *kind) {
    const bool is_printed = !*kind || strcmp(kind, "ModelPart") == 0 || strcmp(kind, "normal_part") == 0;
    reader->volumes->all.items[reader->volumes->all.count - 1].is_printed = is_printed;
    if (span_is((Span){kind, strnlen(kind, strlen("negative"))}, "negative"))
        model_warn(reader->model, "the slicer's negative volumes are left out, and not cut from the model");
    else if (!is_printed)
        model_warn(reader->model, "the slicer's modifier volumes are not printed, and so not shown");
}

static bool on_open(void *context, XmlTag tag) {
    ConfigReader *reader = context;
    if (strcmp(tag.name, "object") == 0)
        return open_object(reader->volumes, tag) || FAIL_MEMORY(reader->model->error);
    if (strcmp(tag.name, "volume") == 0 || strcmp(tag.name, "part") == 0) {
        const bool is_component = !xml_attribute(tag, "firstid");
        const SlicerVolume volume = {is_component, true,
                                     strtoul(text_of(tag, is_component ? "id" : "firstid"), NULL, 10),
                                     strtoul(text_of(tag, is_component ? "id" : "lastid"), NULL, 10)};
        if (!ARRAY_PUSH(reader->volumes->all, volume))
            return FAIL_MEMORY(reader->model->error);
        reader->is_in_volume = true;
        set_kind(reader, text_of(tag, "subtype"));
    } else if (reader->is_in_volume && strcmp(text_of(tag, "key"), "volume_type") == 0) {
        set_kind(reader, text_of(tag, "value"));
    } else if (reader->is_in_volume && strcmp(text_of(tag, "key"), "modifier") == 0 &&
               strcmp(text_of(tag, "value"), "1") == 0) {
        set_kind(reader, "modifier");
    }
    return true;
}

static bool on_close(void *context, const char *name) {
    ConfigReader *reader = context;
    reader->is_in_volume &= strcmp(name, "volume") != 0 && strcmp(name, "part") != 0;
    return true;
}

static bool on_read(void *context, Span *bytes_out) {
    return package_read(((ConfigReader *)context)->package, bytes_out);
}

/* Slicers do not escape every name that they write, and the model is whole without this file. */
bool slicer_volumes_read(SlicerVolumes *volumes, Package *package, Model *model) {
    static const char *const FILES[] = {"Metadata/Slic3r_PE_model.config", "Metadata/model_settings.config"};
    ConfigReader reader = {volumes, package, model, false};
    for (size_t i = 0; i < COUNT_OF(FILES); i++)
        if (package_select(package, FILES[i]) &&
            !xml_scan(FILES[i], (XmlClient){&reader, on_read, on_open, NULL, on_close}, model->error))
            model_warn(model, "modifier volumes may be shown: %s", model->error->message);
    return ARRAY_PUSH(volumes->starts, volumes->all.count) || FAIL_MEMORY(model->error);
}

void slicer_volumes_free(SlicerVolumes *volumes) {
    arena_free(&volumes->arena);
    free(volumes->all.items);
    free(volumes->starts.items);
    lookup_free(&volumes->object_ids);
}

SlicerObject slicer_object(const SlicerVolumes *volumes, const char *id) {
    const uint32_t index = *id ? lookup_find(&volumes->object_ids, span_of(id)) : LOOKUP_NONE;
    if (index == LOOKUP_NONE || index + 1 >= volumes->starts.count || volumes->all.count == 0)
        return (SlicerObject){0};
    const size_t *start = &volumes->starts.items[index];
    return (SlicerObject){volumes->all.items + start[0], start[1] - start[0]};
}

bool slicer_prints_triangle(SlicerObject *object, size_t index) {
    while (object->count > 0 && (object->volumes->is_component || object->volumes->last < index))
        *object = (SlicerObject){object->volumes + 1, object->count - 1};
    return object->count == 0 || index < object->volumes->first || object->volumes->is_printed;
}

/* Two components may share a mesh, and so an id, which is why their order counts first. */
bool slicer_prints_component(const SlicerObject *object, size_t index, const char *id) {
    const size_t number = strtoul(id, NULL, 10);
    for (size_t i = 0; i < min_size(object->count, MOST_SEARCHED); i++) {
        const SlicerVolume *volume = &object->volumes[(index + i) % object->count];
        if (volume->is_component && volume->first == number)
            return volume->is_printed;
    }
    return true;
}

#endif
