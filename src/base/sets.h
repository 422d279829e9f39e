/* Disjoint sets of numbers (union-find), in an array of parents. */
#pragma once

#include <stddef.h>
#include <stdint.h>

static inline void sets_reset(uint32_t *parents, size_t count) {
    for (size_t i = 0; i < count; i++)
        parents[i] = (uint32_t)i;
}

/* The smallest member of the set. */
static inline uint32_t sets_root(uint32_t *parents, uint32_t member) {
    while (parents[member] != member)
        member = parents[member] = parents[parents[member]];
    return member;
}

static inline void sets_join(uint32_t *parents, uint32_t a, uint32_t b) {
    a = sets_root(parents, a);
    b = sets_root(parents, b);
    parents[a > b ? a : b] = a > b ? b : a;
}
