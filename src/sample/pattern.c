#include "sample/pattern.h"

#include "base/random.h"

static void add(Stencil *stencil, int x, int y) {
    stencil->offsets[stencil->count++] = (Offset){(uint8_t)x, (uint8_t)y};
}

/* The coarsest of: corners, a square grid, that grid with its centres, a grid twice as fine, and so on. Each holds the
 * one before, so a half always reuses its parent's samples. */
static void add_grid(Stencil *stencil, int width, int height, int rays) {
    for (int step = width;; step /= 2) {
        stencil->count = 0;
        for (int y = 0; y <= height; y += step)
            for (int x = 0; x <= width; x += step)
                add(stencil, x, y);
        if (stencil->count >= rays || step == 1)
            return;
        for (int y = step / 2; y < height; y += step)
            for (int x = step / 2; x < width; x += step)
                add(stencil, x, y);
        if (stencil->count >= rays)
            return;
    }
}

static void add_circle(Stencil *stencil, int width, int height, int count) {
    const float radius = 0.36F; /* of the width and height; about half of the region is then inside it */
    for (int i = 0; i < count; i++) {
        const float angle = 2 * PI * (float)i / (float)count;
        add(stencil, (int)lrintf((0.5F + radius * sinf(angle)) * (float)width),
            (int)lrintf((0.5F + radius * cosf(angle)) * (float)height));
    }
}

Stencil stencil_create(Pattern pattern, int rays, int level) {
    const int width = level_width(level);
    const int height = level_height(level);
    Stencil stencil = {0};
    for (int corner = 0; corner < 4; corner++)
        add(&stencil, corner % 2 * width, corner / 2 * height);
    if (pattern == PATTERN_RANDOM)
        stencil.random_count = rays - 4;
    else if (pattern == PATTERN_CIRCLE)
        add_circle(&stencil, width, height, rays - 4);
    else if (rays > 4)
        add_grid(&stencil, width, height, rays);
    return stencil;
}

Offset stencil_random_offset(Region region, int index) {
    const uint32_t place = (uint32_t)region.x << 16 | (uint32_t)region.y;
    const uint32_t bits = hash_pair(place, (uint32_t)(index * 4096 + region.width * region.height));
    return (Offset){(uint8_t)(1 + (bits & 0xFFFF) % (uint32_t)(region.width - 1)),
                    (uint8_t)(1 + (bits >> 16) % (uint32_t)(region.height - 1))};
}
