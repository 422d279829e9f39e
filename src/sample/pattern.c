#include "sample/pattern.h"

#include "base/random.h"

enum { CORNERS = 4 };

static void add(Stencil *stencil, int x, int y) {
    stencil->offsets[stencil->count++] = (Offset){(uint8_t)x, (uint8_t)y};
}

/* The coarsest of: corners, a square grid, that grid with its centres, a grid twice as fine, and so on. Each holds the
 * one before, so a quarter always reuses its parent's samples. */
static void add_grid(Stencil *stencil, int size, int count) {
    for (int step = size;; step /= 2) {
        stencil->count = 0;
        for (int y = 0; y <= size; y += step)
            for (int x = 0; x <= size; x += step)
                if (x % size != 0 || y % size != 0)
                    add(stencil, x, y);
        if (stencil->count >= count || step == 1)
            return;
        for (int y = step / 2; y < size; y += step)
            for (int x = step / 2; x < size; x += step)
                add(stencil, x, y);
        if (stencil->count >= count)
            return;
    }
}

static void add_circle(Stencil *stencil, int size, int count) {
    const float radius = 0.36F; /* of the size; about half of the region is then inside it */
    for (int i = 0; i < count; i++) {
        const float angle = 2 * PI * (float)i / (float)count;
        add(stencil, (int)lrintf((0.5F + radius * sinf(angle)) * (float)size),
            (int)lrintf((0.5F + radius * cosf(angle)) * (float)size));
    }
}

Stencil stencil_create(Pattern pattern, int rays, int level) {
    Stencil stencil = {0};
    if (pattern == PATTERN_RANDOM)
        stencil.random_count = rays - CORNERS;
    else if (pattern == PATTERN_CIRCLE)
        add_circle(&stencil, level_size(level), rays - CORNERS);
    else
        add_grid(&stencil, level_size(level), rays - CORNERS);
    return stencil;
}

Offset stencil_random_offset(Point corner, int level, int index) {
    const uint32_t bits = hash_pair((uint32_t)corner.x << 16 | corner.y, (uint32_t)(index * 8 + level));
    const uint32_t inside = (uint32_t)level_size(level) - 1;
    return (Offset){(uint8_t)(1 + (bits & 0xFFFF) % inside), (uint8_t)(1 + (bits >> 16) % inside)};
}
