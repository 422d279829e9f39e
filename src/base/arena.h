/* Memory by lifetime: many allocations, freed together. A zeroed Arena is empty. Use it from one thread at a time. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { CACHE_LINE = 64 };

typedef struct ArenaBlock ArenaBlock;

typedef struct Arena {
    ArenaBlock *blocks;
    bool failed; /* stays set once an allocation has failed, so that one check covers a run of them */
} Arena;

/* Zeroed and aligned to a cache line, or NULL. Pages of a large block cost nothing until they are touched. */
void *arena_alloc(Arena *arena, size_t count, size_t size);

#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_alloc(arena, count, sizeof(Type)))

/* A copy of `length` bytes with a NUL after them, or NULL. */
char *arena_string(Arena *arena, const char *text, size_t length);

/* Takes over all of `other`, and leaves that empty. */
void arena_adopt(Arena *arena, Arena *other);

void arena_free(Arena *arena);
