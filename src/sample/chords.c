#include "sample/chords.h"

/* Slopes are even steps apart, so that the chords through a region's middle end at evenly spaced places. */
Vec2 direction_step(int direction) {
    const float turn = 4 * (float)direction / DIRECTIONS;
    return turn < 2 ? (Vec2){1, turn - 1} : (Vec2){3 - turn, 1};
}

static float steps_to_border(Vec2 from, Vec2 step, float size) {
    return min_f(steps_to_side(from.x, step.x, size), steps_to_side(from.y, step.y, size));
}

static float place_after(Vec2 from, Vec2 step, float steps, float size) {
    const float x = from.x + step.x * steps;
    const float y = from.y + step.y * steps;
    return x >= y ? x + y : SIDES * size - x - y;
}

float chord_far_end(int level, int place, int direction) {
    const float size = (float)level_size(level);
    const Offset start = border_offset(level, place);
    const Vec2 from = {start.x, start.y};
    const Vec2 step = direction_step(direction);
    const float ahead = steps_to_border(from, step, size);
    const float behind = steps_to_border(from, (Vec2){-step.x, -step.y}, size);
    return place_after(from, step, ahead > behind ? ahead : -behind, size);
}

static uint8_t half_place(int level, float place) {
    return (uint8_t)((int)(2 * place + 0.5F) % (2 * SIDES * level_size(level)));
}

/* A pixel on the left side is both ends of its own chord, and so keeps its colour. */
static void set_chord(ChordGroup *group, int level, int x, int y, int direction) {
    const float size = (float)level_size(level);
    const Vec2 pixel = {(float)x, (float)y};
    const Vec2 step = direction_step(direction);
    const float ahead = x == 0 ? 0 : steps_to_border(pixel, step, size);
    const float behind = x == 0 ? 0 : steps_to_border(pixel, (Vec2){-step.x, -step.y}, size);
    group->ends[0][x % CHORD_GROUP] = half_place(level, place_after(pixel, step, ahead, size));
    group->ends[1][x % CHORD_GROUP] = half_place(level, place_after(pixel, step, -behind, size));
    group->shares[x % CHORD_GROUP] = x == 0 ? 0 : ahead / (ahead + behind);
}

void chords_init(ChordTables *chords, Arena *arena) {
    for (int level = 0; level <= TOP_LEVEL; level++) {
        const int size = level_size(level);
        ChordGroup *row = chords->through_pixels[level] =
            ARENA_ARRAY(arena, ChordGroup, (size_t)(DIRECTIONS * chord_groups_in(level)));
        for (int direction = 0; direction < DIRECTIONS && row; direction++)
            for (int y = 1; y < size; y++, row += chord_groups_in(level) / (size - 1))
                for (int x = 0; x < size; x++)
                    set_chord(&row[x / CHORD_GROUP], level, x, y, direction);
    }
    for (int level = 0; level < FINEST_SEARCH; level++)
        for (int direction = 0; direction < DIRECTIONS; direction++)
            for (int place = 0; place < SIDES * level_size(level); place++)
                chords->far_ends[level][direction][place] = half_place(level, chord_far_end(level, place, direction));
}
