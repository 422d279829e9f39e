/* The triangles of marching cubes (Lorensen and Cline, 1987) for each way that a cube's corners can lie inside a solid.
 * Corner k is at x = k & 1, y = k >> 1 & 1, z = k >> 2. An edge is 8 times its axis plus its lower corner. */
#pragma once

#include <stdint.h>

enum { CUBE_CASES = 256, CUBE_MAX_TRIANGLES = 5 };

/* They wind counter-clockwise as seen from outside. Neighbouring cubes always meet without a crack. */
typedef struct CubeCase {
    uint8_t triangle_count;
    uint8_t edges[3 * CUBE_MAX_TRIANGLES];
} CubeCase;

/* A case's number has bit k set if corner k is inside. */
void cube_cases_make(CubeCase cases_out[CUBE_CASES]);
