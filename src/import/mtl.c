#include "import/mtl.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/file.h"
#include "import/fields.h"
#include "import/locate.h"
#include "import/numbers.h"
#include "import/stream.h"

static bool start_entry(Model *model, MtlLibrary *library, const char *from, Span name) {
    const Rgb unset = rgb_grey(NAN);
    const char *kept = model_keep_name(model, name);
    const MtlEntry entry = {
        kept ? kept : "",          from, unset, unset, unset, unset, NAN, NAN, NAN, NAN, NAN, NAN, NAN,
        .material = MATERIAL_UNSET};
    const uint32_t index = (uint32_t)library->entries.count;
    library->by_name_in_any_case.ignores_case = true;
    return ARRAY_PUSH(library->entries, entry) && lookup_add(&library->by_name, span_of(entry.name), index) &&
           lookup_add(&library->by_name_in_any_case, span_of(entry.name), index);
}

static bool read_color(Fields *fields, Rgb *color_out, Error *error) {
    double numbers[3];
    const size_t count = fields_numbers(fields, 1, 3, numbers, error);
    if (count == 1 || count == 2)
        numbers[1] = numbers[2] = numbers[0];
    if (count)
        *color_out = color_of_numbers(numbers, 1e9);
    return count;
}

static void read_map(Model *model, Span word, Fields *fields, MtlEntry *entry) {
    static const struct {
        const char *word;
        MtlMap map;
    } MAPS[] = {{"map_Kd", MTL_DIFFUSE_MAP}, {"map_Ka", MTL_AMBIENT_MAP},   {"map_Ks", MTL_SPECULAR_MAP},
                {"map_Ke", MTL_EMIT_MAP},    {"map_d", MTL_MASK},           {"map_opacity", MTL_MASK},
                {"norm", MTL_NORMAL_MAP},    {"map_Kn", MTL_NORMAL_MAP},    {"bump", MTL_BUMP_MAP},
                {"map_bump", MTL_BUMP_MAP},  {"map_Pr", MTL_ROUGHNESS_MAP}, {"map_Pm", MTL_METAL_MAP},
                {"map_Ps", MTL_SHEEN_MAP},   {"map_ao", MTL_OCCLUSION_MAP}};
    for (size_t i = 0; i < COUNT_OF(MAPS); i++)
        if (span_is(word, MAPS[i].word)) {
            entry->maps[MAPS[i].map] = model_keep_name(model, fields_rest(fields));
            return;
        }
    if (span_is((Span){word.start, min_size(word.length, strlen("map_"))}, "map_") || span_is(word, "disp") ||
        span_is(word, "decal") || span_is(word, "refl"))
        entry->other_map = model_keep_name(model, word);
}

static bool read_property(Model *model, Span word, Fields *fields, MtlEntry *entry, Error *error) {
    const struct {
        const char *word;
        Rgb *color;
        float *number;
    } slots[] = {{"Kd", .color = &entry->diffuse},
                 {"Ks", .color = &entry->specular},
                 {"Ke", .color = &entry->emit},
                 {"Tf", .color = &entry->filter},
                 {"Kt", .color = &entry->filter},
                 {"Ns", .number = &entry->exponent},
                 {"Ni", .number = &entry->index},
                 {"d", .number = &entry->dissolve},
                 {"Tr", .number = &entry->transparency},
                 {"illum", .number = &entry->illumination},
                 {"Pm", .number = &entry->metal},
                 {"Pr", .number = &entry->roughness},
                 {"Ps", .color = &entry->sheen},
                 {"Pc", .number = &entry->clearcoat.weight},
                 {"Pcr", .number = &entry->clearcoat.roughness}};
    for (size_t i = 0; i < COUNT_OF(slots); i++) {
        Rgb numbers;
        if (!span_is(word, slots[i].word))
            continue;
        if (!read_color(fields, slots[i].color ? slots[i].color : &numbers, error))
            return false;
        if (slots[i].number)
            *slots[i].number = numbers[0];
        return true;
    }
    read_map(model, word, fields, entry);
    return true;
}

static bool read_file(Model *model, MtlLibrary *library, const char *located) {
    if (lookup_find(&library->files, span_of(located)) != LOOKUP_NONE)
        return true;
    const char *path = model_keep_name(model, span_of(located));
    Stream stream;
    Error cause;
    bool has_memory = path && lookup_add(&library->files, span_of(path), 0);
    const bool opened = stream_open(&stream, located, model->progress, &cause);
    const size_t first = library->entries.count;
    for (const char *line; opened && has_memory && (line = stream_line(&stream));) {
        Fields fields = fields_of(line);
        const Span word = fields_word(&fields);
        if (span_is(word, "newmtl"))
            has_memory = start_entry(model, library, path, fields_rest(&fields));
        else if (library->entries.count > first &&
                 !read_property(model, word, &fields, &library->entries.items[library->entries.count - 1], &cause))
            model_warn(model, "%s:%zu: %s", path_name(path), stream.line, cause.message);
    }
    if (!opened || (stream.failed && !stream_fail_here(&stream))) {
        model_warn(model, "materials are missing: %s", cause.message);
        library->is_incomplete = true;
    }
    stream_close(&stream);
    return has_memory || FAIL_MEMORY(model->error);
}

/* The line may be one name with spaces or several names. If both were renamed, the library has the model's name. */
bool mtl_load(Model *model, MtlLibrary *library, Span names) {
    char path[PATH_MAX];
    if (locate_file(model->path, names, path))
        return read_file(model, library, path);
    bool found = false;
    for (Fields fields = fields_of(names.start); fields.at < names.start + names.length && fields_more(&fields);)
        if (locate_file(model->path, fields_word(&fields), path)) {
            found = true;
            if (!read_file(model, library, path))
                return false;
        }
    if (found)
        return true;
    char sibling[PATH_MAX];
    const char *own = path_name(model->path);
    snprintf(sibling, sizeof sibling, "%.*s.mtl", (int)(strlen(own) - strlen(".obj")), own);
    found = locate_file(model->path, span_of(sibling), path);
    model_warn(model, "the material library '%.*s' is missing%s%s", SPAN_ARGS(names), found ? "; using " : "",
               found ? sibling : "");
    library->is_incomplete |= !found;
    return !found || read_file(model, library, path);
}

bool mtl_material(Model *model, MtlLibrary *library, Span name, uint32_t *material_out) {
    uint32_t index = lookup_find(&library->by_name, name);
    index = index != LOOKUP_NONE ? index : lookup_find(&library->by_name_in_any_case, name);
    *material_out = MATERIAL_UNSET;
    if (index == LOOKUP_NONE) {
        if (!library->is_incomplete && !span_is(name, "(null)") && !span_is(name, "none"))
            model_warn(model, "the material '%.*s' is in no library", SPAN_ARGS(name));
        return true;
    }
    MtlEntry *entry = &library->entries.items[index];
    if (entry->material == MATERIAL_UNSET && !model_add_material(model, mtl_interpret(model, entry), &entry->material))
        return false;
    *material_out = entry->material;
    return true;
}

void mtl_free(MtlLibrary *library) {
    free(library->entries.items);
    lookup_free(&library->by_name);
    lookup_free(&library->by_name_in_any_case);
    lookup_free(&library->files);
}
