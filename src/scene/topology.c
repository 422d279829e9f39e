#include "scene/topology.h"

#include "base/random.h"
#include "base/sets.h"

static uint32_t hash_position(Vec3 p) {
    /* Adding zero turns -0 into 0, which it equals. */
    return hash_pair(hash_pair(bits_of_float(p.x + 0), bits_of_float(p.y + 0)), bits_of_float(p.z + 0));
}

uint32_t *topology_weld(const Mesh *mesh, Arena *arena) {
    enum { LOOK_AHEAD = 16 }; /* the table is far larger than the cache */
    const Vec3 *positions = mesh->positions.items;
    const size_t count = mesh->positions.count;
    const uint64_t slot_count = 2 * count + 1;
    Arena scratch = {0};
    uint32_t *slots = ARENA_ARRAY(&scratch, uint32_t, slot_count);
    uint32_t *welded = slots ? ARENA_ARRAY(arena, uint32_t, count) : NULL;
    for (size_t vertex = 0; welded && vertex < count; vertex++)
        welded[vertex] = (uint32_t)(hash_position(positions[vertex]) * slot_count >> 32);
    for (uint32_t vertex = 0; welded && vertex < count; vertex++) {
        __builtin_prefetch(&slots[welded[min_size(vertex + LOOK_AHEAD, count - 1)]]);
        size_t slot = welded[vertex];
        while (slots[slot] && !vec3_equal(positions[slots[slot] - 1], positions[vertex]))
            slot = slot + 1 < slot_count ? slot + 1 : 0;
        if (!slots[slot])
            slots[slot] = vertex + 1;
        welded[vertex] = slots[slot] - 1;
    }
    arena_free(&scratch);
    return welded;
}

uint32_t *topology_components(const Mesh *mesh, const uint32_t *welded, const bool *marked, Arena *arena) {
    uint32_t *islands = ARENA_ARRAY(arena, uint32_t, mesh->positions.count);
    if (!islands)
        return NULL;
    memcpy(islands, welded, mesh->positions.count * sizeof *islands);
    for (size_t i = 0; i < mesh->triangles.count; i++)
        for (int k = 1; k < 3 && (!marked || marked[i]); k++)
            sets_join(islands, mesh->triangles.items[i].vertex[0], mesh->triangles.items[i].vertex[k]);
    for (uint32_t vertex = 0; vertex < mesh->positions.count; vertex++)
        islands[vertex] = sets_root(islands, vertex);
    return islands;
}

typedef struct Boundaries {
    const Mesh *mesh;
    const bool *marked;
    const uint32_t *welded;
    uint32_t *odd_edges; /* for each vertex, the XOR of its edges' hashes: inside a surface each comes twice */
    uint32_t *loops;     /* sets of the vertices round each hole */
    float *lengths;      /* of each hole's rim, at its first vertex */
} Boundaries;

typedef void EdgeVisit(const Boundaries *boundaries, uint32_t from, uint32_t to);

static void visit_edges(const Boundaries *boundaries, EdgeVisit *visit) {
    for (size_t i = 0; i < boundaries->mesh->triangles.count; i++)
        for (int k = 0; k < 3 && boundaries->marked[i]; k++) {
            const uint32_t *vertex = boundaries->mesh->triangles.items[i].vertex;
            visit(boundaries, boundaries->welded[vertex[k]], boundaries->welded[vertex[(k + 1) % 3]]);
        }
}

static void toggle_edge(const Boundaries *boundaries, uint32_t from, uint32_t to) {
    boundaries->odd_edges[from] ^= hash_mix(to + 1);
    boundaries->odd_edges[to] ^= hash_mix(from + 1);
}

static void join_rim(const Boundaries *boundaries, uint32_t from, uint32_t to) {
    if (boundaries->odd_edges[from] && boundaries->odd_edges[to])
        sets_join(boundaries->loops, from, to);
}

static void measure_rim(const Boundaries *boundaries, uint32_t from, uint32_t to) {
    const Vec3 *positions = boundaries->mesh->positions.items;
    if (boundaries->odd_edges[from] && boundaries->odd_edges[to])
        boundaries->lengths[sets_root(boundaries->loops, from)] +=
            vec3_length(vec3_sub(positions[from], positions[to]));
}

/* The area of a hole is estimated as that of a disc with the same circumference. */
static void weigh_holes(const Boundaries *boundaries, const uint32_t *islands, double *surplus_out) {
    const Mesh *mesh = boundaries->mesh;
    sets_reset(boundaries->loops, mesh->positions.count);
    visit_edges(boundaries, toggle_edge);
    visit_edges(boundaries, join_rim);
    visit_edges(boundaries, measure_rim);
    for (size_t vertex = 0; vertex < mesh->positions.count; vertex++)
        surplus_out[islands[vertex]] += (double)(square(boundaries->lengths[vertex]) / (4 * PI));
    for (size_t i = 0; i < mesh->triangles.count; i++) {
        Vec3 corners[3];
        mesh_corners(mesh, i, corners);
        if (boundaries->marked[i])
            surplus_out[islands[mesh->triangles.items[i].vertex[0]]] -=
                (double)(SOLID_LARGEST_HOLES * vec3_length(triangle_cross(corners)) / 2);
    }
}

bool topology_keep_sheets(const Mesh *mesh, bool *marked) {
    Arena scratch = {0};
    const size_t count = mesh->positions.count;
    const Boundaries boundaries = {mesh,
                                   marked,
                                   topology_weld(mesh, &scratch),
                                   ARENA_ARRAY(&scratch, uint32_t, count),
                                   ARENA_ARRAY(&scratch, uint32_t, count),
                                   ARENA_ARRAY(&scratch, float, count)};
    double *surplus = ARENA_ARRAY(&scratch, double, count);
    const uint32_t *islands =
        boundaries.welded && !scratch.failed ? topology_components(mesh, boundaries.welded, marked, &scratch) : NULL;
    if (islands)
        weigh_holes(&boundaries, islands, surplus);
    for (size_t i = 0; islands && i < mesh->triangles.count; i++)
        marked[i] &= surplus[islands[mesh->triangles.items[i].vertex[0]]] > 0;
    arena_free(&scratch);
    return islands;
}
