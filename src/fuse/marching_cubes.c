/* A row of a block's voxels is a byte of bits, so the surface is found eight voxels at a time. One pass counts each
 * block's vertices and triangles, and the next writes them to their final places. A vertex belongs to the block of its
 * edge's lower voxel, and its number follows from the bits before it, so no table of edges is needed. */
#include "fuse/marching_cubes.h"

#include <stdlib.h>

#include "fuse/cube_cases.h"
#include "import/bytes.h"

enum { TASK_BLOCKS = 64, ROWS = BLOCK_SIDE * BLOCK_SIDE };

typedef struct BlockSurface {
    uint8_t known[ROWS], inside[ROWS];
    uint8_t crossings[3][ROWS];          /* by axis: the edges that have a vertex */
    uint16_t row_starts[3][ROWS];        /* how many of the block's vertices come before that row's */
    uint32_t neighbours[8];              /* itself and those above it, numbered as a cube's corners are */
    size_t first_vertex, first_triangle; /* until they are added up, the counts */
} BlockSurface;

typedef struct Extraction {
    const Tsdf *tsdf;
    float least_weight;
    BlockSurface *surfaces;
    Mesh *mesh;
    CubeCase cases[CUBE_CASES];
    void (*visit)(const struct Extraction *extraction, size_t block);
} Extraction;

/* A block's rows with the first voxels of its neighbours: nine bits in each, by z and then y. */
typedef struct PaddedRows {
    uint16_t known[BLOCK_SIDE + 1][BLOCK_SIDE + 1], inside[BLOCK_SIDE + 1][BLOCK_SIDE + 1];
} PaddedRows;

/* Gathers eight bytes of 0 or 1 into one, with the first in its lowest bit. */
static uint8_t bits_of_flags(const uint8_t flags[BLOCK_SIDE]) {
    return (uint8_t)(load_64((const char *)flags, false) * UINT64_C(0x0102040810204080) >> 56);
}

static void classify_block(const Extraction *extraction, size_t index) {
    const VoxelBlock *block = tsdf_block(extraction->tsdf, index);
    BlockSurface *surface = &extraction->surfaces[index];
    const float least_weight = extraction->least_weight;
    uint8_t known[BLOCK_VOXELS];
    uint8_t inside[BLOCK_VOXELS];
    for (size_t i = 0; i < BLOCK_VOXELS; i++) {
        known[i] = block->weights[i] >= least_weight;
        inside[i] = block->distances[i] < 0;
    }
    for (size_t row = 0; row < ROWS; row++) {
        surface->known[row] = bits_of_flags(&known[row * BLOCK_SIDE]);
        surface->inside[row] = bits_of_flags(&inside[row * BLOCK_SIDE]);
    }
    const BlockKey key = extraction->tsdf->set.blocks.items[index].key;
    for (int k = 0; k < 8; k++)
        surface->neighbours[k] =
            block_set_find(&extraction->tsdf->set, (BlockKey){key.x + (k & 1), key.y + (k >> 1 & 1), key.z + (k >> 2)});
}

/* For a voxel up to one beyond the block: which neighbour has it, and in which row. */
static size_t neighbour_at(size_t x, size_t y, size_t z) {
    return x / BLOCK_SIDE + 2 * (y / BLOCK_SIDE) + 4 * (z / BLOCK_SIDE);
}

static size_t row_at(size_t y, size_t z) {
    return y % BLOCK_SIDE + z % BLOCK_SIDE * BLOCK_SIDE;
}

static PaddedRows padded_rows(const Extraction *extraction, const BlockSurface *surface) {
    PaddedRows rows = {0};
    for (size_t z = 0; z <= BLOCK_SIDE; z++)
        for (size_t y = 0; y <= BLOCK_SIDE; y++)
            for (size_t x = 0; x <= BLOCK_SIDE; x += BLOCK_SIDE) {
                const uint32_t other = surface->neighbours[neighbour_at(x, y, z)];
                if (other == NO_BLOCK)
                    continue;
                rows.known[z][y] |= (uint16_t)(extraction->surfaces[other].known[row_at(y, z)] << x);
                rows.inside[z][y] |= (uint16_t)(extraction->surfaces[other].inside[row_at(y, z)] << x);
            }
    return rows;
}

/* The cubes of a row whose corners are all known, and are not all on one side. */
static unsigned cut_cubes(const PaddedRows *rows, size_t y, size_t z) {
    unsigned known = UINT16_MAX;
    unsigned all = UINT16_MAX;
    unsigned any = 0;
    for (size_t k = 0; k < 4; k++) {
        known &= rows->known[z + k / 2][y + k % 2];
        all &= rows->inside[z + k / 2][y + k % 2];
        any |= rows->inside[z + k / 2][y + k % 2];
    }
    return known & known >> 1 & (any | any >> 1) & ~(all & all >> 1) & UINT8_MAX;
}

static const CubeCase *case_at(const Extraction *extraction, const PaddedRows *rows, size_t x, size_t y, size_t z) {
    size_t number = 0;
    for (size_t k = 0; k < 4; k++)
        number |= (size_t)(rows->inside[z + k / 2][y + k % 2] >> x & 3) << 2 * k;
    return &extraction->cases[number];
}

static size_t bit_count(unsigned byte) {
    return (byte * 0x08040201U >> 3 & 0x11111111U) * 0x11111111U >> 28;
}

static void count_block(const Extraction *extraction, size_t index) {
    BlockSurface *surface = &extraction->surfaces[index];
    const PaddedRows rows = padded_rows(extraction, surface);
    for (size_t row = 0; row < ROWS; row++) {
        const size_t y = row % BLOCK_SIDE;
        const size_t z = row / BLOCK_SIDE;
        const int known[3] = {rows.known[z][y] >> 1, rows.known[z][y + 1], rows.known[z + 1][y]};
        const int inside[3] = {rows.inside[z][y] >> 1, rows.inside[z][y + 1], rows.inside[z + 1][y]};
        for (int axis = 0; axis < 3; axis++) {
            surface->crossings[axis][row] =
                (uint8_t)(rows.known[z][y] & known[axis] & (rows.inside[z][y] ^ inside[axis]));
            surface->row_starts[axis][row] = (uint16_t)surface->first_vertex;
            surface->first_vertex += bit_count(surface->crossings[axis][row]);
        }
        for (unsigned cubes = cut_cubes(&rows, y, z); cubes; cubes &= cubes - 1)
            surface->first_triangle += case_at(extraction, &rows, (size_t)__builtin_ctz(cubes), y, z)->triangle_count;
    }
}

static VertexColor blend_colors(int32_t low, int32_t high, float share) {
    uint8_t codes[3];
    for (int i = 0; i < 3; i++, low >>= TSDF_COLOR_BITS, high >>= TSDF_COLOR_BITS) {
        const int32_t mask = (1 << TSDF_COLOR_BITS) - 1;
        codes[i] = (uint8_t)(lerp((float)(low & mask), (float)(high & mask), share) / 4 + 0.5F);
    }
    return (VertexColor){{codes[0], codes[1], codes[2]}, true};
}

/* It keeps a little way from both voxels, so that no triangle shrinks to nothing. */
static void write_vertex(const Extraction *extraction, size_t index, size_t axis, size_t voxel, size_t vertex) {
    const Tsdf *tsdf = extraction->tsdf;
    const size_t at[3] = {voxel % BLOCK_SIDE, voxel / BLOCK_SIDE % BLOCK_SIDE, voxel / ROWS};
    const size_t next[3] = {at[0] + (axis == 0), at[1] + (axis == 1), at[2] + (axis == 2)};
    const VoxelBlock *low = tsdf_block(tsdf, index);
    const VoxelBlock *high =
        tsdf_block(tsdf, extraction->surfaces[index].neighbours[neighbour_at(next[0], next[1], next[2])]);
    const size_t other = next[0] % BLOCK_SIDE + row_at(next[1], next[2]) * BLOCK_SIDE;
    const float share =
        clamp_f(low->distances[voxel] / (low->distances[voxel] - high->distances[other]), 0.005F, 0.995F);
    const BlockKey key = tsdf->set.blocks.items[index].key;
    float place[3] = {(float)at[0] + 0.5F, (float)at[1] + 0.5F, (float)at[2] + 0.5F};
    place[axis] += share;
    extraction->mesh->positions.items[vertex] = vec3_scale(
        vec3_along(vec3(place[0], place[1], place[2]), vec3((float)key.x, (float)key.y, (float)key.z), BLOCK_SIDE),
        tsdf->voxel_m);
    extraction->mesh->colors.items[vertex] = blend_colors(low->colors[voxel], high->colors[other], share);
}

static uint32_t vertex_on(const Extraction *extraction, const BlockSurface *surface, size_t axis, size_t x, size_t y,
                          size_t z) {
    const BlockSurface *owner = &extraction->surfaces[surface->neighbours[neighbour_at(x, y, z)]];
    const size_t row = row_at(y, z);
    return (uint32_t)(owner->first_vertex + owner->row_starts[axis][row] +
                      bit_count(owner->crossings[axis][row] & ((1U << x % BLOCK_SIDE) - 1)));
}

static void write_block(const Extraction *extraction, size_t index) {
    const BlockSurface *surface = &extraction->surfaces[index];
    if (surface->first_vertex == surface[1].first_vertex && surface->first_triangle == surface[1].first_triangle)
        return;
    const PaddedRows rows = padded_rows(extraction, surface);
    size_t vertex = surface->first_vertex;
    Triangle *triangle = END_OF(extraction->mesh->triangles.items, surface->first_triangle);
    for (size_t row = 0; row < ROWS; row++) {
        const size_t y = row % BLOCK_SIDE;
        const size_t z = row / BLOCK_SIDE;
        for (size_t axis = 0; axis < 3; axis++)
            for (unsigned edges = surface->crossings[axis][row]; edges; edges &= edges - 1)
                write_vertex(extraction, index, axis, row * BLOCK_SIDE + (size_t)__builtin_ctz(edges), vertex++);
        for (unsigned cubes = cut_cubes(&rows, y, z); cubes; cubes &= cubes - 1) {
            const size_t x = (size_t)__builtin_ctz(cubes);
            const CubeCase *cube = case_at(extraction, &rows, x, y, z);
            for (size_t i = 0; i < (size_t)3 * cube->triangle_count; i++) {
                const size_t edge = cube->edges[i];
                triangle[i / 3].vertex[i % 3] =
                    vertex_on(extraction, surface, edge / 8, x + (edge & 1), y + (edge >> 1 & 1), z + (edge >> 2 & 1));
            }
            triangle += cube->triangle_count;
        }
    }
}

static void visit_task(void *context, size_t task) {
    const Extraction *extraction = context;
    for (size_t i = task * TASK_BLOCKS; i < min_size((task + 1) * TASK_BLOCKS, extraction->tsdf->set.blocks.count); i++)
        extraction->visit(extraction, i);
}

static void visit_blocks(Extraction *extraction, Pool *pool, void (*visit)(const Extraction *, size_t)) {
    extraction->visit = visit;
    pool_run(pool, groups_of(extraction->tsdf->set.blocks.count, TASK_BLOCKS), visit_task, extraction);
}

/* Turns each block's counts into the numbers of its first vertex and triangle. One more entry gets the totals. */
static bool make_room(const Extraction *extraction, Error *error) {
    size_t vertices = 0;
    size_t triangles = 0;
    for (size_t i = 0; i <= extraction->tsdf->set.blocks.count; i++) {
        BlockSurface *surface = &extraction->surfaces[i];
        vertices += surface->first_vertex;
        triangles += surface->first_triangle;
        surface->first_vertex = vertices - surface->first_vertex;
        surface->first_triangle = triangles - surface->first_triangle;
    }
    if (triangles > MESH_MAX_ELEMENTS || vertices > MESH_MAX_VERTICES)
        return FAIL(error, "the mesh has more triangles than the limit of %d; use a larger --voxel", MESH_MAX_ELEMENTS);
    Mesh *mesh = extraction->mesh;
    return (ARRAY_RESIZE(mesh->positions, vertices) && ARRAY_RESIZE(mesh->colors, vertices) &&
            ARRAY_RESIZE(mesh->triangles, triangles)) ||
           FAIL_MEMORY(error);
}

/* At the rim of what was seen, an edge may be cut although none of the cubes round it is whole. */
static bool drop_unused_vertices(Mesh *mesh, Arena *scratch) {
    uint32_t *numbers = ARENA_ARRAY(scratch, uint32_t, mesh->positions.count);
    if (!numbers)
        return false;
    for (size_t i = 0; i < mesh->triangles.count; i++)
        for (int k = 0; k < 3; k++)
            numbers[mesh->triangles.items[i].vertex[k]] = 1;
    uint32_t kept = 0;
    for (size_t i = 0; i < mesh->positions.count; i++) {
        const uint32_t is_used = numbers[i];
        mesh->positions.items[kept] = mesh->positions.items[i];
        mesh->colors.items[kept] = mesh->colors.items[i];
        numbers[i] = kept;
        kept += is_used;
    }
    mesh->positions.count = mesh->colors.count = kept;
    for (size_t i = 0; i < mesh->triangles.count; i++)
        for (int k = 0; k < 3; k++)
            mesh->triangles.items[i].vertex[k] = numbers[mesh->triangles.items[i].vertex[k]];
    return true;
}

bool marching_cubes(const Tsdf *tsdf, float least_weight, Pool *pool, Mesh *mesh_out, Error *error) {
    Arena scratch = {0};
    Extraction extraction = {.tsdf = tsdf, .least_weight = max_f(least_weight, 0.5F), .mesh = mesh_out};
    *mesh_out = (Mesh){0};
    extraction.surfaces = ARENA_ARRAY(&scratch, BlockSurface, tsdf->set.blocks.count + 1);
    if (!extraction.surfaces)
        return FAIL_MEMORY(error);
    cube_cases_make(extraction.cases);
    visit_blocks(&extraction, pool, classify_block);
    visit_blocks(&extraction, pool, count_block);
    bool ok = make_room(&extraction, error);
    if (ok)
        visit_blocks(&extraction, pool, write_block);
    ok = ok && (drop_unused_vertices(mesh_out, &scratch) || FAIL_MEMORY(error));
    if (!tsdf->has_colors)
        ARRAY_FREE(mesh_out->colors);
    arena_free(&scratch);
    return ok;
}
