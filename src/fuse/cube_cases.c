/* On each face of the cube, a line cuts off each run of inside corners. That depends on the face alone, so two cubes
 * agree on the face that they share. The lines join into loops, and each loop is cut into a fan. */
#include "fuse/cube_cases.h"

#include <stdbool.h>
#include <string.h>

enum { EDGE_NUMBERS = 24, NO_EDGE = 255 };

static uint8_t edge_between(unsigned a, unsigned b) {
    return (uint8_t)(8 * (unsigned)__builtin_ctz(a ^ b) + (a & b));
}

static void link_face(unsigned inside, unsigned axis, unsigned side, uint8_t next_out[EDGE_NUMBERS]) {
    const unsigned u = 1U << (axis + (side ? 1 : 2)) % 3;
    const unsigned v = 1U << (axis + (side ? 2 : 1)) % 3;
    const unsigned base = side << axis;
    const unsigned corners[4] = {base, base + u, base + u + v, base + v}; /* counter-clockwise from outside the cube */
    for (unsigned i = 0; i < 4; i++) {
        if (inside >> corners[i] & 1 || !(inside >> corners[(i + 1) % 4] & 1))
            continue;
        unsigned last = i + 1;
        while (inside >> corners[(last + 1) % 4] & 1)
            last++;
        next_out[edge_between(corners[i], corners[(i + 1) % 4])] =
            edge_between(corners[last % 4], corners[(last + 1) % 4]);
    }
}

static bool share_a_face(unsigned a, unsigned b) {
    return ~(a ^ b) & ~(1U << a / 8) & ~(1U << b / 8) & 7;
}

/* A diagonal that lay in a face could be the next cube's too, and four triangles would then meet at it. */
static size_t choose_apex(const uint8_t *loop, size_t count) {
    for (size_t apex = 0; apex < count; apex++) {
        size_t far = 2;
        while (far + 1 < count && !share_a_face(loop[apex], loop[(apex + far) % count]))
            far++;
        if (far + 1 >= count)
            return apex;
    }
    return 0;
}

static void add_loop(CubeCase *cube, uint8_t next[EDGE_NUMBERS], uint8_t edge) {
    uint8_t loop[12];
    size_t count = 0;
    while (next[edge] != NO_EDGE) {
        loop[count++] = edge;
        edge = next[edge];
        next[loop[count - 1]] = NO_EDGE;
    }
    const size_t apex = choose_apex(loop, count);
    for (size_t i = 1; i + 1 < count; i++)
        memcpy(&cube->edges[(size_t)3 * cube->triangle_count++],
               (uint8_t[]){loop[apex], loop[(apex + i) % count], loop[(apex + i + 1) % count]}, 3);
}

void cube_cases_make(CubeCase cases_out[CUBE_CASES]) {
    for (unsigned inside = 0; inside < CUBE_CASES; inside++) {
        uint8_t next[EDGE_NUMBERS];
        memset(next, NO_EDGE, sizeof next);
        for (unsigned face = 0; face < 6; face++)
            link_face(inside, face / 2, face % 2, next);
        cases_out[inside] = (CubeCase){0};
        for (uint8_t edge = 0; edge < (uint8_t)EDGE_NUMBERS; edge++)
            add_loop(&cases_out[inside], next, edge);
    }
}
