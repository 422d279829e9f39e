#include "sample/request.h"

#include <stdlib.h>

#include "base/random.h"

typedef struct Requests {
    SampleTile *tile;
    const RequestRules *rules;
    TileBits taken; /* traced or requested */
} Requests;

static void request(Requests *requests, int x, int y) {
    SampleTile *tile = requests->tile;
    tile->requests[tile->request_count] = (Offset){(uint8_t)x, (uint8_t)y};
    tile->request_count += !tile_bits_have(&requests->taken, x, y);
    tile_bits_add(&requests->taken, x, y);
}

static void request_on_border(Requests *requests, const Region *region, int place) {
    const Offset at = border_offset(region->level, place);
    request(requests, region->corner.x + at.x, region->corner.y + at.y);
}

/* The parent's samples inside a region count toward its random ones. */
static void request_stencil(Requests *requests, int left, int top, int level) {
    const SampleTile *tile = requests->tile;
    const Stencil *stencil = &requests->rules->stencils[level];
    if (left >= tile->width || top >= tile->height)
        return;
    for (int i = 0; i < stencil->count; i++)
        request(requests, left + stencil->offsets[i].x, top + stencil->offsets[i].y);
    int wanted = stencil->random_count;
    for (int y = 1; y < level_size(level) && wanted > 0; y++)
        for (int x = 1; x < level_size(level); x++)
            wanted -= tile_bits_have(&requests->taken, left + x, top + y);
    const Point corner = {(uint16_t)(tile->origin.x + left), (uint16_t)(tile->origin.y + top)};
    for (int i = 0; i < wanted; i++) {
        const Offset at = stencil_random_offset(corner, level, i);
        request(requests, left + at.x, top + at.y);
    }
}

void request_first_samples(SampleTile *tile, const RequestRules *rules) {
    Requests requests = {.tile = tile, .rules = rules};
    for (const Region *region = tile->regions; region < tile->regions + tile->region_count; region++) {
        const int size = level_size(region->level);
        for (int corner = 0; corner < 4; corner++)
            request(&requests, region->corner.x + corner % 2 * size, region->corner.y + corner / 2 * size);
        request_stencil(&requests, region->corner.x, region->corner.y, region->level);
    }
}

/* A region of 2x2 pixels has no quarters. It gets its centre, and its sides too unless they are weighed as gaps. */
static void request_split(Requests *requests, size_t index) {
    SampleTile *tile = requests->tile;
    const Region *region = &tile->regions[index];
    const int half = level_size(region->level) / 2;
    const int x = region->corner.x + half;
    const int y = region->corner.y + half;
    request(requests, x, y);
    if (region->level == 0 && requests->rules->follows_edges)
        return;
    request(requests, x, y - half);
    request(requests, x - half, y);
    request(requests, x + half, y);
    request(requests, x, y + half);
    if (region->level == 0)
        return;
    tile->splits[tile->split_count++] = (uint16_t)index;
    const Stencil *stencil = &requests->rules->stencils[region->level - 1];
    for (int quarter = 0; quarter < 4 && stencil->count + stencil->random_count > 0; quarter++)
        request_stencil(requests, x - quarter % 2 * half, y - quarter / 2 * half, region->level - 1);
}

static void request_step(Requests *requests, size_t index) {
    const Region *region = &requests->tile->regions[index];
    if (region->wants_split && (region->level == 0 || !requests->rules->is_finishing))
        request_split(requests, index);
    const int size = level_size(region->level);
    if (size <= 16) { /* then one word holds the whole border */
        const uint64_t first_half = region->wanted[0] | (uint64_t)region->wanted[1] << size;
        const uint64_t second_half = region->wanted[2] | (uint64_t)region->wanted[3] << size;
        for (uint64_t bits = first_half | second_half << 2 * size; bits; bits &= bits - 1)
            request_on_border(requests, region, __builtin_ctzll(bits));
        return;
    }
    for (int side = 0; side < SIDES; side++)
        for (uint32_t bits = region->wanted[side]; bits; bits &= bits - 1)
            request_on_border(requests, region, side * size + __builtin_ctz(bits));
}

/* A bit for each. Where a line leaves a border at a low angle, its end looks like a steeper wedge. So a trend near an
 * axis brings that axis too. */
static uint64_t directions_to_try(int trend) {
    const int half = DIRECTIONS / 2;
    const int axis = trend / half * half + half / 2;
    return trend == NO_DIRECTION ? 0 : UINT64_C(1) << trend | (uint64_t)(abs(trend - axis) <= 3) << axis;
}

/* Each region at the lead that knows a direction is asked where a thin line would leave this one. That is worth a look
 * unless it has had one. */
static void note_lead(SampleTile *tile, const Region *region, const TileGrid *grid) {
    const Offset lead = border_offset(region->level, region->lead);
    const Offset at = {(uint8_t)(region->corner.x + lead.x), (uint8_t)(region->corner.y + lead.y)};
    uint64_t directions = 0;
    for (int i = 0; i < 4; i++) {
        const int x = tile->origin.x + at.x - i % 2;
        const int y = tile->origin.y + at.y - i / 2;
        const Region *near = tile_region_at(tile_grid_find(grid, x, y), x, y);
        directions |= near ? directions_to_try(near->trend) : 0;
    }
    for (; directions && tile->lead_count < MAX_LEADS; directions &= directions - 1) {
        const int direction = __builtin_ctzll(directions);
        const Offset exit =
            border_offset(region->level, (int)(chord_far_end(region->level, region->lead, direction) + 0.5F));
        if (tile_bits_have(&tile->traced, region->corner.x + exit.x, region->corner.y + exit.y))
            continue;
        const Vec2 step = direction_step(direction);
        const float sign = step.x * (float)(exit.x - lead.x) + step.y * (float)(exit.y - lead.y) < 0 ? -1 : 1;
        tile->leads[tile->lead_count++] = (Lead){at, {sign * step.x, sign * step.y}};
    }
}

/* A bit for each of up to 64 ranks that is at least `least`. */
static uint64_t ranks_at_least(const uint8_t *ranks, size_t count, int least) {
    typedef uint8_t Bytes __attribute__((vector_size(16)));
    uint64_t bits = 0;
    for (size_t first = 0; first < min_size(count, 64); first += sizeof(Bytes)) {
        Bytes bytes;
        uint64_t halves[2];
        memcpy(&bytes, ranks + first, sizeof bytes);
        bytes = (Bytes)(bytes >= (uint8_t)least) & (Bytes){1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
        memcpy(halves, &bytes, sizeof halves);
        const uint64_t adder = UINT64_C(0x0101010101010101); /* sums the bytes into the top one */
        bits |= (halves[0] * adder >> 56 | halves[1] * adder >> 56 << 8) << first;
    }
    return count < 64 ? bits & ((UINT64_C(1) << count) - 1) : bits;
}

void request_leads(SampleTile *tile, const TileGrid *grid, int least_rank) {
    for (size_t first = 0; first < tile->region_count; first += 64)
        for (uint64_t bits = ranks_at_least(tile->lead_ranks + first, tile->region_count - first, least_rank); bits;
             bits &= bits - 1) {
            const size_t index = first + (size_t)__builtin_ctzll(bits);
            note_lead(tile, &tile->regions[index], grid);
            tile->lead_ranks[index] = 0;
        }
}

void request_next_samples(SampleTile *tile, const RequestRules *rules, Cutoff cut, uint32_t histogram[RANKS]) {
    Requests requests;
    requests.tile = NULL;
    tile->request_count = 0;
    for (size_t first = 0; first < tile->region_count; first += 64) {
        uint64_t steps = ranks_at_least(tile->ranks + first, tile->region_count - first, cut.rank);
        for (uint64_t bits = steps; bits; bits &= bits - 1)
            region_prefetch(&tile->regions[first + (size_t)__builtin_ctzll(bits)]);
        if (!requests.tile && steps)
            requests = (Requests){tile, rules, tile->traced};
        for (; steps; steps &= steps - 1) {
            const size_t index = first + (size_t)__builtin_ctzll(steps);
            const uint32_t name = (uint32_t)((size_t)(tile - rules->grid->tiles) * MAX_REGIONS + index);
            if (tile->ranks[index] == cut.rank && unit_from_bits(hash_pair(name, cut.seed)) >= cut.share)
                continue;
            request_step(&requests, index);
            histogram[tile->ranks[index]] -= tile->regions[index].cost;
            tile->ranks[index] = 0;
        }
    }
}
