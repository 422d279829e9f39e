#include "import/lettering/stroke_font.h"

#include <stdlib.h>

#include "import/lettering/stroke_paths.h"

enum { ARC_STEPS = 8, CAP_STEPS = 10, MAX_STROKE_POINTS = 96 };

/* As shares of the height. */
static const float LETTER_GAP = 0.11F;
static const float SPACE_WIDTH = 0.4F;

static const float DOT_GROWTH = 1.2F;     /* a dot as wide as the pen looks smaller than the strokes */
static const float CORNER_COSINE = 0.92F; /* a stroke that turns more sharply ends, and another starts there */

typedef struct StrokePen {
    Outline *outline;
    float radius, scale;            /* the scale is from the path's units */
    Vec2 points[MAX_STROKE_POINTS]; /* of the smooth stroke at hand */
    size_t count;
    float right; /* the greatest x so far */
} StrokePen;

static Vec2 heading(Vec2 from, Vec2 to) {
    const float length = hypotf(to.x - from.x, to.y - from.y);
    return (Vec2){(to.x - from.x) / length, (to.y - from.y) / length};
}

/* Half a circle counter-clockwise, from the right of the heading round its front. */
static void add_cap(Outline *outline, Vec2 center, Vec2 ahead, float radius, bool starts_contour) {
    for (int i = 0; i <= CAP_STEPS; i++) {
        const float forward = radius * sinf(PI * (float)i / CAP_STEPS);
        const float right = radius * cosf(PI * (float)i / CAP_STEPS);
        const Vec2 point = {center.x + ahead.x * forward + ahead.y * right,
                            center.y + ahead.y * forward - ahead.x * right};
        (i == 0 && starts_contour ? outline_move_to : outline_line_to)(outline, point);
    }
}

/* The corner of the stroke's right-hand side at `at`, as a mitre. */
static void add_side(const StrokePen *pen, Vec2 before, Vec2 at, Vec2 after) {
    const Vec2 in = heading(before, at);
    const Vec2 out = heading(at, after);
    const float length = pen->radius / (1 + in.x * out.x + in.y * out.y);
    outline_line_to(pen->outline, (Vec2){at.x + (in.y + out.y) * length, at.y - (in.x + out.x) * length});
}

static void finish_stroke(StrokePen *pen) {
    if (pen->count == 0)
        return;
    const Vec2 *points = pen->points;
    const size_t last = pen->count - 1;
    const float radius = last == 0 ? DOT_GROWTH * pen->radius : pen->radius;
    add_cap(pen->outline, points[0], last ? heading(points[1], points[0]) : (Vec2){-1, 0}, radius, true);
    for (size_t i = 1; i < last; i++)
        add_side(pen, points[i - 1], points[i], points[i + 1]);
    add_cap(pen->outline, points[last], last ? heading(points[last - 1], points[last]) : (Vec2){1, 0}, radius, false);
    for (size_t i = last; i > 1; i--)
        add_side(pen, points[i], points[i - 1], points[i - 2]);
    outline_close(pen->outline);
    pen->count = 0;
}

static void pen_go_to(StrokePen *pen, Vec2 in_path) {
    const Vec2 point = {LETTER_GAP / 2 + pen->radius + in_path.x * pen->scale, pen->radius + in_path.y * pen->scale};
    if (pen->count >= 2) {
        const Vec2 corner = pen->points[pen->count - 1];
        const Vec2 in = heading(pen->points[pen->count - 2], corner);
        const Vec2 out = heading(corner, point);
        if (in.x * out.x + in.y * out.y < CORNER_COSINE || pen->count == MAX_STROKE_POINTS) {
            finish_stroke(pen);
            pen->points[pen->count++] = corner;
        }
    }
    pen->points[pen->count++] = point;
    pen->right = max_f(pen->right, point.x);
}

/* An arc of an ellipse that is horizontal at one of its ends. */
static void pen_curve(StrokePen *pen, char command, Vec2 from, Vec2 to) {
    const bool starts_level = command == 'H' || command == 'E';
    const float span = command == 'H' || command == 'V' ? PI / 2 : PI / 3;
    const Vec2 level = starts_level ? from : to;
    const Vec2 other = starts_level ? to : from;
    for (int i = 1; i < ARC_STEPS; i++) {
        const float angle = span * (float)(starts_level ? i : ARC_STEPS - i) / ARC_STEPS;
        pen_go_to(pen, (Vec2){lerp(level.x, other.x, sinf(angle) / sinf(span)),
                              lerp(level.y, other.y, (1 - cosf(angle)) / (1 - cosf(span)))});
    }
}

/* A scene's strings cannot hold a straight double quote, and editors like to curl the single one. */
static uint32_t plain_form(uint32_t code) {
    switch (code) {
    case 0xA0: return ' ';
    case 0x2013:
    case 0x2014: return '-';
    case 0x2018:
    case 0x2019: return '\'';
    case 0x201C:
    case 0x201D: return '"';
    default: return code;
    }
}

bool stroke_font_has(uint32_t code) {
    return plain_form(code) >= ' ' && plain_form(code) <= STROKE_LAST_CODE;
}

float stroke_font_draw(uint32_t code, float weight, Outline *outline) {
    if (plain_form(code) == ' ')
        return SPACE_WIDTH;
    StrokePen pen = {.outline = outline, .radius = weight / 2, .scale = (1 - weight) / STROKE_CAPITAL_HEIGHT};
    Vec2 at = {0, 0};
    for (const char *cursor = STROKE_PATHS[plain_form(code) - STROKE_FIRST_CODE]; *cursor;) {
        const char command = *cursor;
        char *end = NULL;
        const float x = (float)strtol(cursor + 1, &end, 10);
        const Vec2 to = {x, (float)strtol(end, &end, 10)};
        cursor = end + (*end == ' ');
        if (command == 'M')
            finish_stroke(&pen);
        else if (command != 'L')
            pen_curve(&pen, command, at, to);
        pen_go_to(&pen, to);
        at = to;
    }
    finish_stroke(&pen);
    return pen.right + pen.radius + LETTER_GAP / 2;
}
