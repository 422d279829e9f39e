/* The rules for what `union`, `intersection` and `difference` hold. Their blocks are parsed as groups. */
#include <stdlib.h>

#include "scene/parser.h"

void csg_check_operand(Parser *parser, Mark from, TextLocation place) {
    const Contents *contents = parser->target;
    if (contents->lights.count > from.lights)
        reader_fail(&parser->reader, place, "a light cannot be combined with solids; put it outside this block");
    for (size_t i = from.objects; i < contents->objects.count; i++)
        if (contents->objects.items[i].shape == SHAPE_QUAD)
            reader_fail(&parser->reader, place, "a quad has no inside, so it cannot be combined; use a thin box");
}

/* A cut shows the stuff that was cut, unless the tool has a material of its own. */
void csg_share_material(Parser *parser, Mark from) {
    Object *objects = parser->target->objects.items;
    for (size_t i = from.objects; i < parser->target->objects.count; i++)
        if (objects[i].material == MATERIAL_UNSET)
            objects[i].material = objects[from.objects].material;
}

/* Definitions can nest combinations deeper than the blocks of one file can. */
void csg_check_depth(Parser *parser) {
    const Contents *contents = parser->target;
    uint8_t *depths = calloc(contents->groups.count + 1, sizeof *depths);
    reader_has_memory(&parser->reader, depths);
    for (size_t i = 1; depths && i < contents->groups.count && !parser->reader.failed; i++) {
        const Group *group = &contents->groups.items[i];
        depths[i] = (uint8_t)(depths[group->parent] + (group->operation != CSG_NONE));
        if (depths[i] > SCENE_MAX_NESTING)
            reader_fail(&parser->reader, parser->reader.next.place,
                        "combined solids are nested deeper than the limit of %d", SCENE_MAX_NESTING);
    }
    free(depths);
}
