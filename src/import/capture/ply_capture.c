#include "import/capture/ply_capture.h"

#include "import/capture/point_table.h"

PlyTable ply_table_of(const PlyHeader *header, const PlyElement *element) {
    PlyTable table = {element, header->encoding == PLY_TEXT, .column_count = element->properties.count};
    size_t size = 0;
    for (size_t i = 0; i < table.column_count; i++) {
        const PlyProperty *property = &element->properties.items[i];
        table.columns[i] = table.is_text ? column_of_doubles(span_of(property->name), i, table.column_count)
                                         : column_of(span_of(property->name), property->type, size, 0);
        size += number_size(property->type);
    }
    for (size_t i = 0; !table.is_text && i < table.column_count; i++) {
        table.columns[i].stride = size;
        table.columns[i].big_endian = header->encoding == PLY_BIG_ENDIAN;
    }
    return table;
}

static bool has_property(const PlyElement *element, const char *name) {
    for (size_t i = 0; i < element->properties.count; i++)
        if (span_is(span_of(element->properties.items[i].name), name))
            return true;
    return false;
}

static bool is_table(const PlyElement *element) {
    for (size_t i = 0; i < element->properties.count; i++)
        if (element->properties.items[i].count_type)
            return false;
    return element->properties.count > 0 && element->properties.count <= MAX_COLUMNS;
}

static bool has_splats(const PlyElement *element) {
    return has_property(element, "scale_0") && has_property(element, "rot_0") && has_property(element, "opacity");
}

static bool is_compressed(const PlyHeader *header) {
    return header->element_count >= 2 && header->elements[1].type_of[ROLE_PACKED_POSITION];
}

bool ply_is_capture(const PlyHeader *header) {
    const PlyElement *first = header->elements;
    if (is_compressed(header))
        return header->encoding != PLY_TEXT && is_table(first) && is_table(first + 1) &&
               (header->element_count == 2 || is_table(first + 2));
    for (size_t i = 1; i < header->element_count; i++)
        if (first[i].kind != PLY_OTHERS)
            return false;
    return header->element_count > 0 && first->kind == PLY_VERTICES && is_table(first) &&
           (has_splats(first) || (header->encoding != PLY_TEXT && !first->type_of[ROLE_SPLAT_RED]));
}

bool ply_capture_read(Model *model, Stream *stream, const PlyHeader *header) {
    if (is_compressed(header))
        return ply_compressed_splats_read(model, stream, header);
    const PlyTable table = ply_table_of(header, header->elements);
    const bool ok = has_splats(table.element)
                        ? ply_splats_read(model, stream, &table)
                        : point_table_read(model, stream, table.columns, table.column_count, table.element->count);
    if (ok && header->element_count == 1 && !model->hints.is_subset)
        ply_warn_of_excess(model, stream, header);
    return ok;
}
