/* Sets a `text` block's letters in lines, as one mesh. */
#include <stdlib.h>

#include "import/lettering/extrude.h"
#include "import/lettering/font_file.h"
#include "import/lettering/stroke_font.h"
#include "import/recipes.h"

enum { MAX_LETTER_EDGES = 8192 };

static const float LINE_SPACING = 1.55F; /* capital heights */

/* A letter is extruded once, however often it is used. */
typedef struct Letter {
    uint32_t code;
    size_t first_facet, end_facet;
    float advance;
} Letter;

typedef struct Typesetter {
    const Lettering *lettering;
    const FontFile *font; /* NULL for the built-in letters */
    ARRAY_OF(Letter) letters;
    FacetList facets;
    Builder builder;
    Error *error;
} Typesetter;

static bool fail_missing(const Typesetter *setter, uint32_t code) {
    char letter[UTF8_MAX_BYTES + 1] = "";
    utf8_write(code, letter);
    if (code == REPLACEMENT_CHARACTER)
        return FAIL(setter->error, "this text has a control character, or is not UTF-8");
    return setter->font
               ? FAIL(setter->error, "%s has no letter '%s'", setter->lettering->font, letter)
               : FAIL(setter->error,
                      "the built-in letters are ASCII, without '%s'; name a font file that has it with 'font'", letter);
}

static bool find_letter(Typesetter *setter, uint32_t code, Letter *letter_out) {
    for (size_t i = 0; i < setter->letters.count; i++)
        if (setter->letters.items[i].code == code) {
            *letter_out = setter->letters.items[i];
            return true;
        }
    if (code == REPLACEMENT_CHARACTER || !(setter->font ? font_file_has(setter->font, code) : stroke_font_has(code)))
        return fail_missing(setter, code);
    Outline outline = {0};
    *letter_out = (Letter){.code = code, .first_facet = setter->facets.count};
    letter_out->advance = setter->font ? font_file_draw(setter->font, code, &outline)
                                       : stroke_font_draw(code, setter->lettering->weight, &outline);
    const bool ok = (outline.edges.count <= MAX_LETTER_EDGES ||
                     FAIL(setter->error, "a letter has more edges than the limit of %d", MAX_LETTER_EDGES)) &&
                    (extrude(&outline, &setter->facets) || FAIL_MEMORY(setter->error));
    free(outline.edges.items);
    letter_out->end_facet = setter->facets.count;
    return ok && (ARRAY_PUSH(setter->letters, *letter_out) || FAIL_MEMORY(setter->error));
}

/* `at` is in capital heights. */
static bool add_letter(Typesetter *setter, const Letter *letter, Vec2 at) {
    const Lettering *lettering = setter->lettering;
    Builder *builder = &setter->builder;
    bool ok = true;
    for (size_t i = 3 * letter->first_facet; ok && i < 3 * letter->end_facet; i++) {
        const Vec3 corner = setter->facets.items[i / 3].corners[i % 3];
        const double position[3] = {(double)lettering->position.x + (double)((at.x + corner.x) * lettering->height),
                                    (double)lettering->position.y + (double)((at.y + corner.y) * lettering->height),
                                    (double)lettering->position.z + (double)(corner.z * lettering->depth / 2)};
        ok = builder_vertex(builder, position) &&
             builder_corner(builder, (Corner){.vertex = (uint32_t)builder->mesh.positions.count - 1}) &&
             (i % 3 < 2 || builder_face(builder));
    }
    return ok && recipe_has_room(builder->model, builder->mesh.triangles.count);
}

/* Moves `at` past the line. Unless `adds`, it only measures. */
static bool set_line(Typesetter *setter, const char *line, Vec2 *at, bool adds) {
    for (uint32_t before = 0; *line;) {
        const bool is_tab = *line == '\t';
        const uint32_t code = text_next_printable(&line);
        Letter letter;
        if (!find_letter(setter, is_tab ? ' ' : code, &letter))
            return false;
        at->x += setter->font && before ? font_file_kerning(setter->font, before, letter.code) : 0;
        if (adds && !add_letter(setter, &letter, *at))
            return false;
        at->x += letter.advance;
        before = letter.code;
    }
    return true;
}

bool lettering_make(Model *model, const Recipe *recipe) {
    const Lettering *lettering = &recipe->lettering;
    Typesetter setter = {.lettering = lettering, .builder.model = model, .error = model->error};
    Arena scratch = {0};
    setter.font = lettering->font ? font_file_open(lettering->font, &scratch, model->error) : NULL;
    bool ok = setter.font || !lettering->font;
    for (size_t i = 0; ok && i < recipe->count; i++) {
        Vec2 at = {0, LINE_SPACING * (float)(recipe->count - 1 - i)};
        ok = set_line(&setter, lettering->lines[i], &at, false);
        at.x *= -lettering->alignment;
        ok = ok && set_line(&setter, lettering->lines[i], &at, true);
    }
    ok = ok && (setter.builder.mesh.triangles.count > 0 || FAIL(model->error, "this text has nothing but blanks")) &&
         builder_close_model(&setter.builder);
    builder_free(&setter.builder);
    free(setter.letters.items);
    free(setter.facets.items);
    arena_free(&scratch);
    return ok;
}
