#include "sample/lines.h"

enum {
    LINES_A_TILE = 24, /* on average; further leads are dropped */
    MAX_SECTIONS = 8,  /* of a round */
    SECTION_RADIUS = 2,
    SECTION_PIXELS = 2 * SECTION_RADIUS + 1,
    MOST_KNOWN_SECTIONS = 6, /* in a round; a line that meets more is going over another's work */
    MAX_WANTED = 72,         /* pixels, of a round */
    LINES_A_TASK = 16,
};

/* In steps along a line. */
static const float FIRST_REACH = 12;
static const float MOST_REACH = 128;
static const float SECTION_SPACING = 6;
static const float FIRST_DIRECTION_WEIGHT = 8;

/* In squared ΔE: how near to a lead's colour its first ray must come, and how far a line must stand out. */
static const float FIRST_MATCH = 80;
static const float LEAST_CONTRAST = 150;

/* A pixel is on the line if its squared ΔE from it is under this share of the largest in its section. */
static const float LIKENESS = 0.3F;

struct Line {
    Lab color;
    Vec2 start, tip;   /* where it was first and last seen */
    Vec2 step;         /* along it; the larger part is 1 or -1 */
    float reach;       /* in steps: how far ahead to look */
    bool is_confirmed; /* most leads are no line, so until then it gets a single ray in place of sections */
    int section_count, wanted_count;
    Point sections[MAX_SECTIONS]; /* the middles of those that are being traced */
    Point wanted[MAX_WANTED];     /* last, since it serves one round and is left behind when a line is moved */
};

Lines lines_create(const TileGrid *grid, Arena *arena) {
    return (Lines){ARENA_ARRAY(arena, Line, LINES_A_TILE * grid->count), 0, LINES_A_TILE * grid->count};
}

static bool is_traced(const TileGrid *grid, int x, int y) {
    const SampleTile *tile = tile_grid_find(grid, x, y);
    return tile && tile_bits_have(&tile->traced, x % TILE_SIZE, y % TILE_SIZE);
}

static Lab lab_at(const TileGrid *grid, int x, int y) {
    return tile_lab(tile_grid_find(grid, x, y), x % TILE_SIZE, y % TILE_SIZE);
}

/* Only on a border, since regions are filled from those. */
static void want_pixel(Line *line, const TileGrid *grid, int x, int y) {
    const Region *region = tile_region_at(tile_grid_find(grid, x, y), x, y);
    const bool is_on_border = region && (region->corner.x == x % TILE_SIZE || region->corner.y == y % TILE_SIZE);
    if (is_on_border && line->wanted_count < MAX_WANTED && !is_traced(grid, x, y))
        line->wanted[line->wanted_count++] = (Point){(uint16_t)x, (uint16_t)y};
}

static bool is_level(const Line *line) {
    return fabsf(line->step.x) >= fabsf(line->step.y);
}

void lines_take_leads(Lines *lines, TileGrid *grid) {
    for (SampleTile *tile = grid->tiles; tile < grid->tiles + grid->count; tile++) {
        for (size_t i = 0; i < tile->lead_count && lines->count < lines->capacity; i++) {
            const Lead *lead = &tile->leads[i];
            const Vec2 start = {(float)(tile->origin.x + lead->at.x), (float)(tile->origin.y + lead->at.y)};
            lines->items[lines->count++] =
                (Line){tile_lab(tile, lead->at.x, lead->at.y), start, start, lead->step, .reach = FIRST_REACH};
        }
        tile->lead_count = 0;
    }
}

/* Where in a section the line lies, from the middle. False if it is not there, or is no thin line any more. */
static bool find_in_section(const Line *line, const TileGrid *grid, Point middle, float *offset_out) {
    *offset_out = 0;
    if (!line->is_confirmed)
        return is_traced(grid, middle.x, middle.y) &&
               lab_distance2(lab_at(grid, middle.x, middle.y), line->color) < FIRST_MATCH;
    float distances2[SECTION_PIXELS];
    float contrast = 0;
    for (int i = 0; i < SECTION_PIXELS; i++) {
        const int x = middle.x + (is_level(line) ? 0 : i - SECTION_RADIUS);
        const int y = middle.y + (is_level(line) ? i - SECTION_RADIUS : 0);
        const bool is_known = is_traced(grid, x, y);
        distances2[i] = is_known ? lab_distance2(lab_at(grid, x, y), line->color) : INFINITY;
        contrast = is_known ? max_f(contrast, distances2[i]) : contrast;
    }
    float sum = 0;
    float moment = 0;
    for (int i = 0; i < SECTION_PIXELS; i++) {
        const float weight = max_f(0, LIKENESS * contrast - distances2[i]);
        sum += weight;
        moment += weight * (float)(i - SECTION_RADIUS);
    }
    *offset_out = moment / (sum + 1e-9F);
    return sum > 0 && contrast > LEAST_CONTRAST;
}

/* Moves the tip to the last of the sections in a row that have the line. False if the first has not. */
static bool read_sections(Line *line, const TileGrid *grid) {
    int found = 0;
    for (float offset; found < line->section_count && find_in_section(line, grid, line->sections[found], &offset);
         found++)
        line->tip = (Vec2){(float)line->sections[found].x + (is_level(line) ? 0 : offset),
                           (float)line->sections[found].y + (is_level(line) ? offset : 0)};
    /* The last direction counts as if it had held for some way already, as a short run says little. */
    const Vec2 run = {line->tip.x - line->start.x + FIRST_DIRECTION_WEIGHT * line->step.x,
                      line->tip.y - line->start.y + FIRST_DIRECTION_WEIGHT * line->step.y};
    const float length = max_f(max_f(fabsf(run.x), fabsf(run.y)), 1e-6F);
    line->step = (Vec2){run.x / length, run.y / length};
    line->reach =
        clamp_f(found == line->section_count ? 2 * line->reach : line->reach / 2, 2 * FIRST_REACH, MOST_REACH);
    line->is_confirmed = true;
    return found > 0 && length >= 1;
}

/* Where a line leaves a region. */
typedef struct Crossing {
    float steps; /* from its tip */
    int x, y;
    bool is_square; /* it crosses the side, and does not graze it */
} Crossing;

/* The first after that many steps. False if that is outside the picture. */
static bool next_crossing(const Line *line, const TileGrid *grid, float after, Crossing *crossing_out) {
    const float start = after + 0.01F; /* over the border that it is on */
    const Vec2 from = {line->tip.x + line->step.x * start, line->tip.y + line->step.y * start};
    const SampleTile *tile = tile_grid_find(grid, floor_to_int(from.x), floor_to_int(from.y));
    const Region *region = tile_region_at(tile, floor_to_int(from.x), floor_to_int(from.y));
    if (!region)
        return false;
    const float size = (float)level_size(region->level);
    const float across = steps_to_side(from.x - (float)(tile->origin.x + region->corner.x), line->step.x, size);
    const float down = steps_to_side(from.y - (float)(tile->origin.y + region->corner.y), line->step.y, size);
    const float steps = start + min_f(across, down);
    *crossing_out =
        (Crossing){steps, floor_to_int(line->tip.x + line->step.x * steps + 0.5F),
                   floor_to_int(line->tip.y + line->step.y * steps + 0.5F), (across <= down) == is_level(line)};
    return crossing_out->x >= 0 && crossing_out->y >= 0;
}

/* Some of the borders ahead that the line crosses squarely get a section, and the others a single ray. */
static void look_ahead(Line *line, const TileGrid *grid) {
    const int radius = line->is_confirmed ? SECTION_RADIUS : 0;
    const int aside_x = !is_level(line);
    const int aside_y = is_level(line);
    float last_section = 0;
    int known = 0;
    for (Crossing at = {0}; at.steps < line->reach && line->section_count < (line->is_confirmed ? MAX_SECTIONS : 1) &&
                            known <= MOST_KNOWN_SECTIONS && next_crossing(line, grid, at.steps, &at);) {
        if (!at.is_square || at.steps - last_section < SECTION_SPACING) {
            want_pixel(line, grid, at.x, at.y);
            continue;
        }
        const bool is_known = is_traced(grid, at.x, at.y) && is_traced(grid, at.x + aside_x, at.y + aside_y);
        known += is_known;
        if (is_known && !line->is_confirmed)
            continue;
        for (int i = -radius; i <= radius; i++)
            want_pixel(line, grid, at.x + i * aside_x, at.y + i * aside_y);
        line->sections[line->section_count++] = (Point){(uint16_t)at.x, (uint16_t)at.y};
        last_section = at.steps;
    }
}

typedef struct AdvanceJob {
    const Lines *lines;
    const TileGrid *grid;
} AdvanceJob;

static void advance_task(void *context, size_t task) {
    const AdvanceJob *job = context;
    for (size_t i = task * LINES_A_TASK; i < min_size((task + 1) * LINES_A_TASK, job->lines->count); i++) {
        Line *line = &job->lines->items[i];
        const bool goes_on = line->section_count == 0 || read_sections(line, job->grid);
        line->section_count = line->wanted_count = 0;
        if (goes_on)
            look_ahead(line, job->grid);
    }
}

void lines_advance(Lines *lines, TileGrid *grid, size_t limit, Pool *pool) {
    pool_run(pool, groups_of(lines->count, LINES_A_TASK), advance_task, &(AdvanceJob){lines, grid});
    size_t kept = 0;
    for (const Line *line = lines->items; line < lines->items + lines->count; line++) {
        for (const Point *pixel = line->wanted; pixel < line->wanted + line->wanted_count; pixel++)
            if (grid->sample_count < limit && !is_traced(grid, pixel->x, pixel->y))
                tile_grid_add_sample(grid, *pixel);
        if (line->section_count > 0)
            memmove(&lines->items[kept++], line, offsetof(Line, wanted));
    }
    lines->count = kept;
}
