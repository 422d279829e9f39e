/* Each corner takes the mean normal of the faces round its vertex that meet its own at no crease. They are weighted by
 * angle (Thürmer and Wüthrich, 1998), so that it matters little how a surface was cut into triangles, and by area, so
 * that a fillet does not bend the flat face beside it. */
#include "import/normals.h"

#include <stdlib.h>

#include "scene/topology.h"

enum {
    TASK_SIZE = 4096,
    MAX_FAN = 64, /* faces consulted at a vertex; the hub of a huge fan would otherwise take quadratic time */
};

/* A scan is rough, and creases from 50 degrees on. A machined part does from 32, which keeps its chamfers. */
static const float CREASE_COSINE = 0.64F;
static const float MACHINED_CREASE_COSINE = 0.85F;
static const float FACET_CREASE_COSINE =
    0.976F; /* 12.5 degrees: a prism of 24 sides has facets, and one of 32 is round */
static const float REVERSED_COSINE = -0.85F;
static const float FACET_LENGTH = 50; /* in thousandths of the mesh's size */
static const float COPLANAR_COSINE = 0.999999F;
static const float MACHINED_AREA_RATIO = 30;

typedef struct Smoothing {
    Mesh *mesh;
    bool has_facets;
    uint32_t *welded;
    uint32_t *fan_starts; /* for each vertex, its run in `fans` */
    uint32_t *fans;       /* corners, as 3 * triangle + corner */
} Smoothing;

typedef struct Wedge {
    Vec3 normal;
    float area, angle, length;
    uint32_t group;
} Wedge;

/* In units of `size`, so that neither a tiny nor a huge mesh leaves the range of floats. */
static Wedge wedge_at(const Mesh *mesh, uint32_t corner, float inverse_size) {
    Vec3 points[3];
    mesh_corners(mesh, corner / 3, points);
    const Vec3 a = vec3_scale(vec3_sub(points[(corner + 1) % 3], points[corner % 3]), inverse_size);
    const Vec3 b = vec3_scale(vec3_sub(points[(corner + 2) % 3], points[corner % 3]), inverse_size);
    const Vec3 cross = vec3_cross(a, b);
    const float area = vec3_length(cross);
    const float dot = vec3_dot(a, b);
    const uint32_t group = mesh->smoothing_groups.count ? mesh->smoothing_groups.items[corner / 3] : SMOOTHING_BY_ANGLE;
    /* The angle is in right angles, and within 5% of one: a weight needs no arc tangent. */
    return area > 0 ? (Wedge){vec3_scale(cross, 1 / area), area, 1 - dot / (fabsf(dot) + area),
                              max_f(vec3_max_abs(a), vec3_max_abs(b)), group}
                    : (Wedge){0};
}

static float inverse_size_of(const Mesh *mesh) {
    return 1e3F / max_f(vec3_max_abs(bounds_size(mesh->bounds)), 1e-30F);
}

static float crease_cosine_of(const Wedge *wedges, size_t count, bool has_facets) {
    bool is_coarse = false;
    bool is_uneven = false;
    bool has_flat = false;
    for (size_t i = 0; i < count; i++) {
        is_coarse |= wedges[i].length > FACET_LENGTH;
        for (size_t k = 0; k < i; k++) {
            has_flat |= fabsf(vec3_dot(wedges[i].normal, wedges[k].normal)) > COPLANAR_COSINE;
            is_uneven |=
                max_f(wedges[i].area, wedges[k].area) > MACHINED_AREA_RATIO * min_f(wedges[i].area, wedges[k].area);
        }
    }
    return has_facets && (is_coarse || has_flat) ? FACET_CREASE_COSINE
           : has_flat || is_uneven               ? MACHINED_CREASE_COSINE
                                                 : CREASE_COSINE;
}

/* A neighbour that faces the other way is far more often wound backward than the other side of a blade. */
static Vec3 mean_normal(const Wedge *own, const Wedge *wedges, size_t count, float crease_cosine) {
    Vec3 sum = vec3_splat(0);
    for (const Wedge *wedge = wedges; own->group != SMOOTHING_OFF && wedge < wedges + count; wedge++) {
        const float cosine = vec3_dot(own->normal, wedge->normal);
        const bool is_grouped = own->group != SMOOTHING_BY_ANGLE;
        if (wedge->group == own->group && (is_grouped || fabsf(cosine) > crease_cosine))
            sum = vec3_along(sum, wedge->normal,
                             copysignf(wedge->angle * wedge->area, cosine - (is_grouped ? REVERSED_COSINE : 0)));
    }
    return vec3_max_abs(sum) > 0 ? vec3_scale(sum, 1 / vec3_max_abs(sum)) : own->normal;
}

static void smooth_fan(const Smoothing *smoothing, const uint32_t *corners, size_t corner_count) {
    const Mesh *mesh = smoothing->mesh;
    const float inverse_size = inverse_size_of(mesh);
    const float gentle_cosine = smoothing->has_facets ? 0.9941F : 0.965F; /* of half the least crease */
    Wedge wedges[MAX_FAN];
    size_t count = 0;
    bool is_gentle = true; /* all are so near the first that no two make a crease */
    for (size_t i = 0; i < corner_count; i += groups_of(corner_count, MAX_FAN)) {
        const Wedge wedge = wedges[count] = wedge_at(mesh, corners[i], inverse_size);
        is_gentle &= fabsf(vec3_dot(wedge.normal, wedges[0].normal)) > gentle_cosine &&
                     wedge.group == wedges[0].group && wedge.group != SMOOTHING_OFF;
        count += wedge.area > 0;
    }
    is_gentle = is_gentle && count > 0 && count == corner_count;
    const PackedNormal shared = is_gentle ? normal_pack(mean_normal(wedges, wedges, count, 0)) : 0;
    const float crease_cosine = is_gentle ? 0 : crease_cosine_of(wedges, count, smoothing->has_facets);
    for (size_t i = 0; i < corner_count; i++) {
        PackedNormal *normal = &mesh->normals.items[corners[i] / 3].corner[corners[i] % 3];
        if (*normal || shared) {
            *normal = *normal ? *normal : shared;
            continue;
        }
        const Wedge own = count == corner_count ? wedges[i] : wedge_at(mesh, corners[i], inverse_size);
        *normal = normal_pack(own.area > 0 ? mean_normal(&own, wedges, count, crease_cosine) : vec3(0, 1, 0));
    }
}

static void smooth_task(void *context, size_t task) {
    const Smoothing *smoothing = context;
    const Mesh *mesh = smoothing->mesh;
    const uint32_t *starts = smoothing->fan_starts;
    for (size_t vertex = task * TASK_SIZE; vertex < min_size((task + 1) * TASK_SIZE, mesh->positions.count); vertex++)
        if (starts[vertex + 1] > starts[vertex])
            smooth_fan(smoothing, smoothing->fans + starts[vertex], starts[vertex + 1] - starts[vertex]);
}

static uint32_t *fan_of(const Smoothing *smoothing, uint32_t corner) {
    return &smoothing->fan_starts[smoothing->welded[smoothing->mesh->triangles.items[corner / 3].vertex[corner % 3]]];
}

/* A counting sort of the corners by vertex. */
static void gather_fans(const Smoothing *smoothing) {
    const uint32_t corner_count = (uint32_t)smoothing->mesh->triangles.count * 3;
    for (uint32_t corner = 0; corner < corner_count; corner++)
        ++*fan_of(smoothing, corner);
    for (size_t vertex = 0; vertex < smoothing->mesh->positions.count; vertex++)
        smoothing->fan_starts[vertex + 1] += smoothing->fan_starts[vertex];
    for (uint32_t corner = corner_count; corner-- > 0;)
        smoothing->fans[--*fan_of(smoothing, corner)] = corner;
}

/* Keeps the file's normals where they are near their face's. Returns whether all are. */
static bool vet_given_normals(Mesh *mesh) {
    bool all_good = true;
    for (uint32_t i = 0; i < mesh->triangles.count; i++) {
        const Wedge face = wedge_at(mesh, 3 * i, inverse_size_of(mesh));
        for (int k = 0; k < 3; k++) {
            PackedNormal *normal = &mesh->normals.items[i].corner[k];
            if (!*normal && mesh->point_normals.count)
                *normal = mesh->point_normals.items[mesh->triangles.items[i].vertex[k]];
            if (face.area > 0 && fabsf(vec3_dot(normal_unpack(*normal), face.normal)) < CREASE_COSINE)
                *normal = 0;
            all_good &= *normal != 0;
        }
    }
    return all_good;
}

bool normals_complete(Mesh *mesh, bool has_facets, Pool *pool) {
    const bool has_some = mesh->normals.count + mesh->point_normals.count > 0;
    if (!ARRAY_RESIZE(mesh->normals, mesh->triangles.count))
        return false;
    const bool has_all = has_some && vet_given_normals(mesh);
    ARRAY_FREE(mesh->point_normals);
    if (has_all)
        return true;
    Arena scratch = {0};
    Smoothing smoothing = {mesh, has_facets, topology_weld(mesh, &scratch),
                           ARENA_ARRAY(&scratch, uint32_t, mesh->positions.count + 1),
                           ARENA_ARRAY(&scratch, uint32_t, mesh->triangles.count * 3)};
    const bool has_memory = smoothing.welded && !scratch.failed;
    if (has_memory) {
        gather_fans(&smoothing);
        pool_run(pool, groups_of(mesh->positions.count, TASK_SIZE), smooth_task, &smoothing);
    }
    arena_free(&scratch);
    return has_memory;
}
