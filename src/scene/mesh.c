#include "scene/mesh.h"

#include <stdlib.h>

#include "base/arena.h"
#include "base/random.h"

enum {
    TASK_SIZE = 4096,
    MAX_FAN = 64, /* triangles consulted at a vertex; the hub of a huge fan would otherwise take quadratic time */
};

/* Faces that meet at more than 50 degrees make a crease: a chamfer is kept, an octagonal prism is rounded. */
static const float CREASE_COSINE = 0.64F;

typedef struct Face {
    Vec3 normal;
    float angles[3];
} Face;

typedef struct Smoothing {
    Mesh *mesh;
    Face *faces;
    uint32_t *twins;      /* for each vertex, the first at its position: exporters repeat vertices along seams */
    uint32_t *fan_starts; /* for each vertex, its run in `fans` */
    uint32_t *fans;       /* corners, as 3 * triangle + corner */
} Smoothing;

static Vec3 direction_between(Vec3 from, Vec3 to) {
    const Vec3 edge = vec3_sub(to, from);
    return vec3_normalize(vec3_scale(edge, 1 / max_f(vec3_magnitude(edge), 1e-30F)));
}

static void measure_faces_task(void *context, size_t task) {
    const Smoothing *smoothing = context;
    const Mesh *mesh = smoothing->mesh;
    for (size_t i = task * TASK_SIZE; i < min_size((task + 1) * TASK_SIZE, mesh->triangles.count); i++) {
        const uint32_t *vertex = mesh->triangles.items[i].vertex;
        Vec3 edges[3];
        for (int k = 0; k < 3; k++)
            edges[k] = direction_between(mesh->positions.items[vertex[k]], mesh->positions.items[vertex[(k + 1) % 3]]);
        Face *face = &smoothing->faces[i];
        face->normal = vec3_normalize(vec3_cross(edges[0], edges[1]));
        for (int k = 0; k < 3; k++)
            face->angles[k] = acosf(clamp_f(-vec3_dot(edges[k], edges[(k + 2) % 3]), -1, 1));
    }
}

static uint32_t hash_position(Vec3 p) {
    /* Adding zero turns -0 into 0, which it equals. */
    return hash_pair(hash_pair(bits_of_float(p.x + 0), bits_of_float(p.y + 0)), bits_of_float(p.z + 0));
}

/* `slots` is a zeroed hash table, larger than the number of vertices. */
static void find_twins(const Smoothing *smoothing, uint32_t *slots, size_t slot_count) {
    const Vec3 *positions = smoothing->mesh->positions.items;
    for (uint32_t vertex = 0; vertex < smoothing->mesh->positions.count; vertex++) {
        size_t slot = hash_position(positions[vertex]) % slot_count;
        while (slots[slot] && !vec3_equal(positions[slots[slot] - 1], positions[vertex]))
            slot = (slot + 1) % slot_count;
        if (!slots[slot])
            slots[slot] = vertex + 1;
        smoothing->twins[vertex] = slots[slot] - 1;
    }
}

static uint32_t *fan_of(const Smoothing *smoothing, uint32_t corner) {
    return &smoothing->fan_starts[smoothing->twins[smoothing->mesh->triangles.items[corner / 3].vertex[corner % 3]]];
}

/* A counting sort of the corners by vertex. */
static void gather_fans(const Smoothing *smoothing) {
    const uint32_t corner_count = (uint32_t)smoothing->mesh->triangles.count * 3;
    for (uint32_t corner = 0; corner < corner_count; corner++)
        ++*fan_of(smoothing, corner);
    for (size_t vertex = 0; vertex < smoothing->mesh->positions.count; vertex++)
        smoothing->fan_starts[vertex + 1] += smoothing->fan_starts[vertex];
    for (uint32_t corner = 0; corner < corner_count; corner++)
        smoothing->fans[--*fan_of(smoothing, corner)] = corner;
}

/* Weighted by angle (Thürmer and Wüthrich, 1998), so that it does not matter how a surface was cut into triangles. */
static Vec3 smooth_normal(const Smoothing *smoothing, uint32_t corner) {
    const Vec3 own = smoothing->faces[corner / 3].normal;
    const uint32_t *run = fan_of(smoothing, corner);
    const uint32_t stride = (uint32_t)groups_of(run[1] - run[0], MAX_FAN);
    Vec3 sum = vec3_scale(own, 1e-6F);
    for (uint32_t i = run[0]; i < run[1]; i += stride) {
        const Face *face = &smoothing->faces[smoothing->fans[i] / 3];
        const float cosine = vec3_dot(own, face->normal);
        /* A neighbour that faces the other way is far more often wound backward than the other side of a blade. */
        if (fabsf(cosine) > CREASE_COSINE)
            sum = vec3_along(sum, face->normal, copysignf(face->angles[smoothing->fans[i] % 3], cosine));
    }
    return sum;
}

static void smooth_task(void *context, size_t task) {
    const Smoothing *smoothing = context;
    const Mesh *mesh = smoothing->mesh;
    for (size_t i = task * TASK_SIZE; i < min_size((task + 1) * TASK_SIZE, mesh->triangles.count); i++)
        for (uint32_t k = 0; k < 3; k++)
            if (!mesh->normals.items[i].corner[k])
                mesh->normals.items[i].corner[k] = normal_pack(smooth_normal(smoothing, (uint32_t)i * 3 + k));
}

bool mesh_finish(Mesh *mesh, Pool *pool) {
    bool all_known = true;
    mesh->bounds = bounds_empty();
    for (size_t i = 0; i < mesh->triangles.count; i++)
        for (int k = 0; k < 3; k++) {
            mesh->bounds = bounds_with_point(mesh->bounds, mesh->positions.items[mesh->triangles.items[i].vertex[k]]);
            all_known &= mesh->normals.items[i].corner[k] != 0;
        }
    if (all_known)
        return true;
    Arena scratch = {0};
    Smoothing smoothing = {mesh, ARENA_ARRAY(&scratch, Face, mesh->triangles.count),
                           ARENA_ARRAY(&scratch, uint32_t, mesh->positions.count),
                           ARENA_ARRAY(&scratch, uint32_t, mesh->positions.count + 1),
                           ARENA_ARRAY(&scratch, uint32_t, mesh->triangles.count * 3)};
    const size_t slot_count = 2 * mesh->positions.count;
    uint32_t *slots = ARENA_ARRAY(&scratch, uint32_t, slot_count);
    const bool has_memory = !scratch.failed;
    if (has_memory) {
        pool_run(pool, groups_of(mesh->triangles.count, TASK_SIZE), measure_faces_task, &smoothing);
        find_twins(&smoothing, slots, slot_count);
        gather_fans(&smoothing);
        pool_run(pool, groups_of(mesh->triangles.count, TASK_SIZE), smooth_task, &smoothing);
    }
    arena_free(&scratch);
    return has_memory;
}

void mesh_free(Mesh *mesh) {
    free(mesh->positions.items);
    free(mesh->colors.items);
    free(mesh->triangles.items);
    free(mesh->normals.items);
    free(mesh->uvs.items);
    *mesh = (Mesh){0};
}
