#include <stdlib.h>

#include "scene/setup_text.h"

enum { POINTS_A_LINE = 4 };

NumberText number_text(float number) {
    NumberText result;
    for (int digits = 1; digits <= 9; digits++) {
        snprintf(result.text, sizeof result.text, "%.*g", digits, (double)number + 0); /* which makes -0 into 0 */
        if ((float)strtod(result.text, NULL) == number && (fabsf(number) < 1 || !strchr(result.text, 'e')))
            break;
    }
    return result;
}

/* Lines end in LF, whatever they did. */
static void write_span(Span span, FILE *stream) {
    for (size_t i = 0; i < span.length; i++)
        if (span.start[i] != '\r' || span.start[i + 1] != '\n')
            fputc(span.start[i] == '\r' ? '\n' : span.start[i], stream);
}

static void write_inner_comments(Span source, FILE *stream) {
    for (size_t i = 0; i < source.length; i++)
        if (source.start[i] == '#') {
            const size_t length = strcspn(source.start + i, "\r\n");
            fprintf(stream, "%.*s\n", (int)length, source.start + i);
            i += length;
        }
}

static void write_points(const Optic *optic, FILE *stream) {
    for (size_t i = 0; i < optic->point_count; i++)
        fprintf(stream, "%s%s %s %s ", i > 0 && i % POINTS_A_LINE == 0 ? "\n          " : " ",
                optic->kind == OPTIC_POLYGON ? "point"
                : i                          ? "to"
                                             : "from",
                number_text(optic->points[i].x).text, number_text(optic->points[i].y).text);
}

/* Sizes are always written, and the rest where it is not as by default. */
static void write_field(const Optic *optic, Field field, FILE *stream) {
    const char *word = WORDS[field_word(optic->kind, field)].name;
    const float value = optic->values[field];
    const size_t glass = optic_glass(optic);
    if (field == FIELD_X) {
        fprintf(stream, " %s %s %s ", word, number_text(value).text, number_text(optic->values[FIELD_Y]).text);
    } else if (field == FIELD_SPECTRUM) {
        if (value > SPECTRUM_BLACK_BODY)
            fprintf(stream, " %s %s ", word, SPECTRUM_NAMES[(int)value]);
    } else if (field == FIELD_GLASS) {
        if (glass < GLASS_COUNT)
            fprintf(stream, " %s %s ", word, GLASSES[glass].name);
    } else if (field != FIELD_Y && !(glass < GLASS_COUNT && (field == FIELD_IOR || field == FIELD_ABBE)) &&
               (field_is_length(field) || (field >= FIELD_WAVELENGTH && field <= FIELD_IOR) ||
                value != optic_default(optic->kind).values[field])) {
        fprintf(stream, " %s %s ", word, number_text(value).text);
    }
}

static void write_anew(const Optic *optic, FILE *stream) {
    write_inner_comments(optic->source, stream);
    fprintf(stream, "%s%s {", optic_is_emitter(optic) ? "emitter " : "", WORDS[OPTIC_KINDS[optic->kind].word].name);
    write_points(optic, stream);
    for (const Field *field = OPTIC_KINDS[optic->kind].fields; *field; field++)
        if (optic_uses(optic, *field) && !(optic->points && *field <= FIELD_LENGTH))
            write_field(optic, *field, stream);
    fputc('}', stream);
}

void setup_write(const Setup *setup, FILE *stream) {
    for (const Optic *optic = setup->optics.items; optic != ARRAY_END(setup->optics); optic++) {
        write_span(optic->lead, stream);
        if (optic->is_edited)
            write_anew(optic, stream);
        else
            write_span(optic->source, stream);
        write_span(optic->trail, stream);
        fputc('\n', stream);
    }
    write_span(setup->epilogue, stream);
}
