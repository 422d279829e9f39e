#include "geometry/orientation.h"

#include <stdlib.h>

#include "geometry/vec3d.h"

typedef struct MeshShell {
    uint32_t seed;  /* its first face, against which the others count as flipped or not */
    bool is_closed; /* and encloses some volume */
    bool is_turned; /* the seed itself is flipped */
    double volume;  /* negative if it faces inward, once `is_turned` is applied */
} MeshShell;

/* A point on a closed shell, and how often the other closed shells wind round it. */
typedef struct NestingProbe {
    Vec3d position;
    uint32_t shell;
    int winding;
} NestingProbe;

typedef struct Shells {
    const Mesh *mesh;
    const uint32_t *twins;
    bool *flipped;
    uint32_t *shell_of; /* for each face, one more than its shell; 0 until it is reached, and for a collapsed face */
    uint32_t *queue;
    ARRAY_OF(MeshShell) list;
} Shells;

/* Breadth first. Two faces agree if they run along their common edge in opposite directions. */
static MeshShell flood(Shells *shells, uint32_t seed) {
    const Mesh *mesh = shells->mesh;
    const Vec3d apex = vec3d_of(mesh->positions.items[half_edge_from(mesh, 3 * seed)]);
    MeshShell shell = {.seed = seed, .is_closed = true};
    double agreeing_area = 0;
    shells->queue[0] = seed;
    shells->shell_of[seed] = (uint32_t)shells->list.count + 1;
    for (size_t taken = 0, queued = 1; taken < queued; taken++) {
        const uint32_t face = shells->queue[taken];
        const Vec3d cross = mesh_cross_precise(mesh, face);
        const Vec3d corner = vec3d_of(mesh->positions.items[half_edge_from(mesh, 3 * face)]);
        const double sign = shells->flipped[face] ? -1 : 1;
        agreeing_area += sign * vec3d_length(cross);
        shell.volume += sign * vec3d_dot(vec3d_sub(corner, apex), cross) / 6;
        for (uint32_t own = 3 * face; own < 3 * face + 3; own++) {
            const uint32_t twin = shells->twins[own];
            shell.is_closed &= twin < TWIN_COLLAPSED;
            if (twin >= TWIN_COLLAPSED || shells->shell_of[twin / 3])
                continue;
            shells->shell_of[twin / 3] = shells->shell_of[seed];
            shells->flipped[twin / 3] =
                shells->flipped[face] != (half_edge_from(mesh, twin) == half_edge_from(mesh, own));
            shells->queue[queued++] = twin / 3;
        }
    }
    shell.is_closed &= shell.volume != 0;
    shell.is_turned = agreeing_area < 0;
    shell.volume *= shell.is_turned ? -1 : 1;
    return shell;
}

/* Which side of an edge the point is on, as seen along X. Swapping the ends gives exactly the opposite answer, even for
 * a point on the edge, so that a ray passes through just one of two neighbours. */
static double side_of_edge(Vec3d from, Vec3d to, Vec3d point) {
    const double side = (from.y - point.y) * (to.z - point.z) - (from.z - point.z) * (to.y - point.y);
    return side != 0 ? side : copysign(1e-300, from.z != to.z ? from.z - to.z : to.y - from.y);
}

/* 1 if a ray from the point along +X leaves by the face's front, -1 if it enters there, and else 0. */
static int crossing(const Vec3d corners[3], Vec3d point) {
    double depth = 0;
    int fronts = 0;
    for (int k = 0; k < 3; k++) {
        const double weight = side_of_edge(corners[(k + 1) % 3], corners[(k + 2) % 3], point);
        depth += fabs(weight) * (corners[k].x - point.x);
        fronts += weight > 0 ? 1 : -1;
    }
    return depth > 0 ? fronts / 3 : 0;
}

static int compare_heights(const void *a, const void *b) {
    const double difference = ((const NestingProbe *)a)->position.y - ((const NestingProbe *)b)->position.y;
    return (difference > 0) - (difference < 0);
}

static size_t first_probe_from(const NestingProbe *probes, size_t count, double y) {
    size_t low = 0;
    while (low < count) {
        const size_t middle = (low + count) / 2;
        if (probes[middle].position.y < y)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

static void wind_round_probes(const Shells *shells, NestingProbe *probes, size_t count) {
    qsort(probes, count, sizeof *probes, compare_heights);
    for (uint32_t face = 0; face < shells->mesh->triangles.count; face++) {
        const uint32_t own = shells->shell_of[face] - 1;
        if (!shells->shell_of[face] || !shells->list.items[own].is_closed)
            continue;
        Vec3d corners[3];
        mesh_corners_precise(shells->mesh, face, corners);
        const int sign = shells->flipped[face] != shells->list.items[own].is_turned ? -1 : 1;
        const double top = fmax(corners[0].y, fmax(corners[1].y, corners[2].y));
        for (size_t i = first_probe_from(probes, count, fmin(corners[0].y, fmin(corners[1].y, corners[2].y)));
             i < count && probes[i].position.y <= top; i++)
            probes[i].winding += probes[i].shell == own ? 0 : sign * crossing(corners, probes[i].position);
    }
}

/* Just inside the shell, so that one that merely touches it does not count as holding it. */
static Vec3d probe_position(const Shells *shells, const MeshShell *shell) {
    Vec3d corners[3];
    mesh_corners_precise(shells->mesh, shell->seed, corners);
    const Vec3d cross = mesh_cross_precise(shells->mesh, shell->seed);
    const Vec3d on_face = vec3d_along(vec3d_along(corners[0], vec3d_sub(corners[1], corners[0]), 0.3719),
                                      vec3d_sub(corners[2], corners[0]), 0.2843);
    const double inward = shell->is_turned == (shell->volume < 0) ? -1e-5 : 1e-5;
    return vec3d_along(on_face, cross, inward / sqrt(fmax(vec3d_length(cross), 1e-300)));
}

/* A shell that faces inward is a cavity if it lies in solid, and inside out if not. So is all that lies in such a one.
 */
static bool turn_inside_out_shells(Shells *shells) {
    NestingProbe *probes = calloc(shells->list.count + 1, sizeof *probes);
    size_t count = 0;
    size_t inward = 0;
    for (uint32_t i = 0; probes && i < shells->list.count; i++)
        if (shells->list.items[i].is_closed) {
            probes[count++] = (NestingProbe){probe_position(shells, &shells->list.items[i]), i, 0};
            inward += shells->list.items[i].volume < 0;
        }
    if (inward > 0 && inward < count)
        wind_round_probes(shells, probes, count);
    for (size_t i = 0; i < count; i++) {
        MeshShell *shell = &shells->list.items[probes[i].shell];
        if (probes[i].winding < 0 || (probes[i].winding == 0 && shell->volume < 0)) {
            shell->is_turned = !shell->is_turned;
            shell->volume = -shell->volume;
        }
    }
    const bool had_memory = probes;
    free(probes);
    return had_memory;
}

bool orientation_find(const Mesh *mesh, const uint32_t *twins, bool *flipped_out, double *volume_out) {
    const size_t count = mesh->triangles.count;
    Arena scratch = {0};
    Shells shells = {mesh, twins, flipped_out, ARENA_ARRAY(&scratch, uint32_t, count),
                     .queue = ARENA_ARRAY(&scratch, uint32_t, count)};
    memset(flipped_out, 0, count * sizeof *flipped_out);
    bool ok = !scratch.failed;
    for (uint32_t face = 0; ok && face < count; face++)
        if (!shells.shell_of[face] && twins[3 * face] != TWIN_COLLAPSED)
            ok = ARRAY_PUSH(shells.list, flood(&shells, face));
    ok = ok && turn_inside_out_shells(&shells);
    for (size_t face = 0; ok && shells.list.items && face < count; face++)
        flipped_out[face] ^= shells.shell_of[face] && shells.list.items[shells.shell_of[face] - 1].is_turned;
    *volume_out = 0;
    for (size_t i = 0; shells.list.items && i < shells.list.count; i++)
        *volume_out += shells.list.items[i].is_closed ? shells.list.items[i].volume : 0;
    free(shells.list.items);
    arena_free(&scratch);
    return ok;
}
