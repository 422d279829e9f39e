#include "fuse/block_set.h"

#include <stdlib.h>

#include "base/random.h"

enum { RECENT_KEYS = 1024, FIRST_SLOTS = 4096, MOST_PIXEL_STEP = 4 };

static uint32_t hash_of(BlockKey key) {
    return hash_mix((uint32_t)key.x * 73856093U + (uint32_t)key.y * 19349669U + (uint32_t)key.z * 83492791U);
}

static bool keys_equal(BlockKey a, BlockKey b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

/* The slot that has the key, or the free one where it belongs. */
static uint32_t *slot_for(const BlockSet *set, BlockKey key) {
    size_t slot = hash_of(key) & (set->slot_count - 1);
    while (set->slots[slot] && !keys_equal(set->blocks.items[set->slots[slot] - 1].key, key))
        slot = (slot + 1) & (set->slot_count - 1);
    return &set->slots[slot];
}

uint32_t block_set_find(const BlockSet *set, BlockKey key) {
    return set->slot_count ? *slot_for(set, key) - 1 : NO_BLOCK;
}

static bool grow_slots(BlockSet *set) {
    const size_t count = max_size(FIRST_SLOTS, 2 * set->slot_count);
    uint32_t *slots = calloc(count, sizeof *slots);
    if (!slots)
        return false;
    free(set->slots);
    set->slots = slots;
    set->slot_count = count;
    for (uint32_t i = 0; i < set->blocks.count; i++)
        *slot_for(set, set->blocks.items[i].key) = i + 1;
    return true;
}

static bool touch(BlockSet *set, BlockKey key, size_t most_blocks) {
    if (2 * set->blocks.count >= set->slot_count && !grow_slots(set))
        return false;
    uint32_t *slot = slot_for(set, key);
    if (!*slot) {
        if (set->blocks.count >= most_blocks || !ARRAY_PUSH(set->blocks, (BlockEntry){key, 0}))
            return false;
        *slot = (uint32_t)set->blocks.count;
    }
    BlockEntry *entry = &set->blocks.items[*slot - 1];
    const bool was_touched = entry->last_frame == set->frame_count;
    entry->last_frame = set->frame_count;
    return was_touched || ARRAY_PUSH(set->touched, *slot - 1);
}

/* The truncation distance is half a block, so a point reaches the 2x2x2 blocks round the nearest corner. */
static bool touch_round(BlockSet *set, BlockKey corner, size_t most_blocks) {
    for (int i = 0; i < 8; i++) {
        const BlockKey key = {corner.x - (i & 1), corner.y - (i >> 1 & 1), corner.z - (i >> 2)};
        if (hash_of(key) <= UINT32_MAX >> set->thinning && !touch(set, key, most_blocks))
            return false;
    }
    return true;
}

bool block_set_touch(BlockSet *set, const DepthFrame *frame, float voxel_m, size_t most_blocks) {
    const float blocks_a_metre = 1 / (voxel_m * BLOCK_SIDE);
    const float pixels_a_voxel = voxel_m * fabsf(frame->intrinsics.fx); /* at a distance of 1 m */
    const int step = (int)clamp_f(pixels_a_voxel, 1, MOST_PIXEL_STEP);
    BlockKey recent[RECENT_KEYS]; /* neighbouring pixels mostly share their corner */
    memset(recent, INT8_MAX, sizeof recent);
    set->frame_count++;
    set->touched.count = 0;
    for (int y = 0; y < frame->height; y += step)
        for (int x = 0; x < frame->width; x += step) {
            const float depth = frame->depths.items[y * frame->width + x];
            if (depth == 0)
                continue;
            const Vec3 p = vec3_along(vec3_splat(0.5F), depth_frame_point(frame, x, y, depth), blocks_a_metre);
            const BlockKey corner = {floor_to_int(p.x), floor_to_int(p.y), floor_to_int(p.z)};
            BlockKey *known = &recent[hash_of(corner) % RECENT_KEYS];
            if (!keys_equal(*known, corner) && !touch_round(set, corner, most_blocks))
                return false;
            *known = corner;
        }
    return true;
}

void block_set_free(BlockSet *set) {
    free(set->blocks.items);
    free(set->touched.items);
    free(set->slots);
    *set = (BlockSet){0};
}
