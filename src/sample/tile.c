#include "sample/tile.h"

static void mark_unweighed(SampleTile *tile, size_t index) {
    tile->unweighed[index / 64] |= UINT64_C(1) << index % 64;
}

static Region *set_region(SampleTile *tile, size_t index, size_t node, int x, int y, int level) {
    tile->regions[index] = (Region){.samples = {1, 1, 1, 1},
                                    .corner = {(uint8_t)x, (uint8_t)y},
                                    .node = (uint16_t)node,
                                    .level = (uint8_t)level,
                                    .trend = NO_DIRECTION};
    tile->nodes[node] = (uint16_t)(LEAF_NODE + index);
    mark_unweighed(tile, index);
    return &tile->regions[index];
}

static Region *add_region(SampleTile *tile, size_t node, int x, int y, int level) {
    if (x >= tile->width || y >= tile->height)
        return set_region(tile, NO_REGION, node, x, y, level);
    tile->ranks[tile->region_count] = tile->lead_ranks[tile->region_count] = 0;
    return set_region(tile, tile->region_count++, node, x, y, level);
}

void tile_start(SampleTile *tile, int level) {
    tile->root_level = level;
    tile->node_count = tile->region_count = tile->sample_count = tile->marked_count = 0;
    tile->request_count = tile->split_count = tile->lead_count = 0;
    memset(tile->unweighed, 0, sizeof tile->unweighed);
    memset(&tile->traced, 0, sizeof tile->traced);
    for (int y = 0; y < TILE_SIZE; y += level_size(level))
        for (int x = 0; x < TILE_SIZE; x += level_size(level))
            add_region(tile, tile->node_count++, x, y, level);
}

/* For a quarter whose parent had inner samples, some of which may lie on its border or inside it. */
static void find_samples(const SampleTile *tile, Region *region) {
    const int size = level_size(region->level);
    for (int place = 0; place < SIDES * size; place++) {
        const Offset at = border_offset(region->level, place);
        region->samples[place / size] |=
            (uint32_t)tile_bits_have(&tile->traced, region->corner.x + at.x, region->corner.y + at.y) << place % size;
    }
    for (int y = 1; y < size; y++)
        for (int x = 1; x < size; x++)
            region->has_inner_samples |= tile_bits_have(&tile->traced, region->corner.x + x, region->corner.y + y);
}

/* The budget may have run out before they were all traced. */
static bool has_corners_of_quarters(const SampleTile *tile, const Region *region) {
    const int half = level_size(region->level) / 2;
    const int x = region->corner.x + half;
    const int y = region->corner.y + half;
    return tile_bits_have(&tile->traced, x, y) && tile_bits_have(&tile->traced, x - half, y) &&
           tile_bits_have(&tile->traced, x + half, y) && tile_bits_have(&tile->traced, x, y - half) &&
           tile_bits_have(&tile->traced, x, y + half);
}

/* The quarter at the start of a side gets the first half of it, and the second half of the side before. The first
 * quarter takes the parent's place in the list. */
static void split(SampleTile *tile, size_t index, bool has_stencils) {
    const Region parent = tile->regions[index];
    const int level = parent.level - 1;
    const int half = level_size(level);
    const size_t first_node = tile->nodes[parent.node] = (uint16_t)tile->node_count;
    tile->node_count += 4;
    for (int side = 0; side < SIDES; side++) {
        const int row = side / 2;
        const int column = (side ^ row) & 1;
        const size_t node = first_node + (size_t)(2 * row + column);
        const int x = parent.corner.x + column * half;
        const int y = parent.corner.y + row * half;
        Region *quarter = side == 0 ? set_region(tile, index, node, x, y, level) : add_region(tile, node, x, y, level);
        quarter->trend = parent.trend;
        const int before = (side + SIDES - 1) % SIDES;
        quarter->samples[side] |= parent.samples[side] & ((1U << half) - 1);
        quarter->samples[before] |= parent.samples[before] >> half;
        if (has_stencils || parent.has_inner_samples)
            find_samples(tile, quarter);
    }
}

/* With no branches, as none could be predicted. */
static inline void tell_region(SampleTile *tile, size_t index, Offset at) {
    Region *region = &tile->regions[index];
    const int last = level_size(region->level) - 1;
    const int x = at.x - region->corner.x;
    const int y = at.y - region->corner.y;
    const bool is_inner = ((x & last) != 0) & ((y & last) != 0);
    const int backward = -(x < y);
    const int place = ((x + y) ^ backward) - backward; /* the bottom and the left count back from the corner */
    uint32_t *side = &region->samples[place >> (region->level + 1) & (SIDES - 1)];
    const uint32_t bit = (uint32_t)!is_inner << (place & last);
    tile->unweighed[index / 64] |= (uint64_t)((*side & bit) == 0) << index % 64;
    region->has_inner_samples |= is_inner;
    *side |= bit;
}

enum { TELL_BATCH = 64 };

/* A region that has a sample anywhere but at a corner also holds the pixel at it or the one up and left of it. All are
 * found first, so that their cache misses overlap. */
static void tell_regions(SampleTile *tile, const TileSample *samples, size_t count) {
    uint16_t owners[TELL_BATCH][2];
    for (size_t i = 0; i < count; i++) {
        const unsigned x = samples[i].at.x;
        const unsigned y = samples[i].at.y;
        owners[i][0] = (uint16_t)tile_owner(tile, x - (x > 0), y - (y > 0));
        owners[i][1] = (uint16_t)tile_owner(tile, x - x / TILE_SIZE, y - y / TILE_SIZE);
        region_prefetch(&tile->regions[owners[i][0]]);
        region_prefetch(&tile->regions[owners[i][1]]);
    }
    for (size_t i = 0; i < count; i++) {
        tell_region(tile, owners[i][0], samples[i].at);
        if (owners[i][1] != owners[i][0])
            tell_region(tile, owners[i][1], samples[i].at);
    }
}

void tile_prefetch(const SampleTile *tile) {
    for (const char *line = (const char *)tile->unweighed; line < (const char *)tile->ranks + CACHE_LINE;
         line += CACHE_LINE)
        __builtin_prefetch(line);
    __builtin_prefetch(tile->lead_ranks);
    __builtin_prefetch(tile->nodes);
    __builtin_prefetch(tile->nodes + CACHE_LINE / sizeof *tile->nodes);
    __builtin_prefetch(tile->splits);
    __builtin_prefetch(&tile->samples[tile->marked_count]);
}

void tile_take_samples(SampleTile *tile, const PackedLab *labs, bool has_stencils) {
    const TileSample *first = tile->samples + tile->marked_count;
    const TileSample *end = tile->samples + tile->sample_count;
    const bool are_all_corners = tile->marked_count == 0 && !has_stencils;
    tile->marked_count = tile->sample_count;
    for (size_t i = 0; i < tile->split_count; i++)
        region_prefetch(&tile->regions[tile->splits[i]]);
    for (const TileSample *sample = first; sample < end; sample++)
        tile->labs[tile_pixel(sample->at.x, sample->at.y)] = labs[sample->index];
    for (size_t i = 0; i < tile->split_count; i++)
        if (has_corners_of_quarters(tile, &tile->regions[tile->splits[i]]))
            split(tile, tile->splits[i], has_stencils);
    tile->split_count = 0;
    for (const TileSample *sample = are_all_corners ? end : first; sample < end; sample += TELL_BATCH)
        tell_regions(tile, sample, min_size(TELL_BATCH, (size_t)(end - sample)));
}

Lab tile_lab(const SampleTile *tile, int x, int y) {
    const PackedLab packed = tile->labs[tile_pixel(x, y)];
    const uint32_t mask = (1U << LAB_BITS) - 1;
    return (Lab){(float)(packed & mask), (float)(packed >> LAB_BITS & mask), (float)(packed >> 2 * LAB_BITS), 0} *
           (1.0F / LAB_STEPS);
}

float tile_inner_variance(const SampleTile *tile, const Region *region) {
    const int size = level_size(region->level);
    const int left = region->corner.x;
    const int top = region->corner.y;
    float sum = 0;
    float count = 1; /* the corners fit the ramp, and together count as one sample */
    for (int y = 1; y < size; y++)
        for (int x = 1; x < size; x++) {
            if (!tile_bits_have(&tile->traced, left + x, top + y))
                continue;
            const float across = (float)x / (float)size;
            const Lab upper = float4_lerp(tile_lab(tile, left, top), tile_lab(tile, left + size, top), across);
            const Lab lower =
                float4_lerp(tile_lab(tile, left, top + size), tile_lab(tile, left + size, top + size), across);
            sum += lab_distance2(tile_lab(tile, left + x, top + y), float4_lerp(upper, lower, (float)y / (float)size));
            count++;
        }
    return sum / count;
}
