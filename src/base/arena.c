#include "base/arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/system.h"

struct ArenaBlock {
    ArenaBlock *next;
};

/* Each allocation is a block of its own, so that sanitizers see its ends. */
void *arena_alloc(Arena *arena, size_t count, size_t size) {
    const size_t overhead = sizeof(ArenaBlock) + CACHE_LINE;
    ArenaBlock *block = count <= (SIZE_MAX - overhead) / size ? calloc(1, count * size + overhead) : NULL;
    if (!block) {
        arena->failed = true;
        return NULL;
    }
    system_prefer_large_pages(block, count * size + overhead);
    block->next = arena->blocks;
    arena->blocks = block;
    char *start = (char *)(block + 1);
    return start + (CACHE_LINE - (uintptr_t)start % CACHE_LINE);
}

char *arena_string(Arena *arena, const char *text, size_t length) {
    char *copy = ARENA_ARRAY(arena, char, length + 1);
    if (copy)
        memcpy(copy, text, length);
    return copy;
}

void arena_adopt(Arena *arena, Arena *other) {
    for (ArenaBlock *block; (block = other->blocks);) {
        other->blocks = block->next;
        block->next = arena->blocks;
        arena->blocks = block;
    }
    arena->failed |= other->failed;
    other->failed = false;
}

void arena_free(Arena *arena) {
    ArenaBlock *block = arena->blocks;
    *arena = (Arena){0};
    while (block) {
        ArenaBlock *next = block->next;
        free(block);
        block = next;
    }
}
