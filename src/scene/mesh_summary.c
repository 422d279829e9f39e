#include "scene/mesh_summary.h"

#include <stdlib.h>

#include "base/random.h"
#include "scene/strays.h"

enum { RUN_LENGTH = 16 }; /* elements whose area is summed, so that most need no second look */

/* Lengths are in the mesh's size, so that neither a tiny nor a huge one leaves the range of floats. */
typedef struct AreaSurvey {
    const Mesh *mesh;
    float inverse_size;
    const Bounds *spike_fence; /* NULL until it is known to be needed */
    float *run_areas;
    double area;
    float longest_side;
} AreaSurvey;

static inline float triangle_area(const AreaSurvey *survey, size_t triangle, float *longest_side) {
    Vec3 corners[3];
    mesh_corners(survey->mesh, triangle, corners);
    if (survey->spike_fence && !bounds_hold_triangle(*survey->spike_fence, corners))
        return 0;
    const Vec3 a = vec3_scale(vec3_sub(corners[1], corners[0]), survey->inverse_size);
    const Vec3 b = vec3_scale(vec3_sub(corners[2], corners[0]), survey->inverse_size);
    *longest_side = max_f(*longest_side, vec3_max_abs(vec3_max(vec3_abs(a), vec3_abs(b))));
    return vec3_length(vec3_cross(a, b)) / 2;
}

static void survey_areas(AreaSurvey *survey, bool *is_used_out) {
    const Mesh *mesh = survey->mesh;
    float longest_side = 0;
    survey->area = 0;
    for (size_t first = 0; first < mesh->triangles.count; first += RUN_LENGTH) {
        float sum = 0;
        for (size_t i = first; i < min_size(first + RUN_LENGTH, mesh->triangles.count); i++) {
            const Triangle triangle = mesh->triangles.items[i];
            sum += triangle_area(survey, i, &longest_side);
            is_used_out[triangle.vertex[0]] = is_used_out[triangle.vertex[1]] = is_used_out[triangle.vertex[2]] = true;
        }
        survey->run_areas[first / RUN_LENGTH] = sum;
        survey->area += (double)sum;
    }
    survey->longest_side = longest_side;
}

static Vec3 point_on(const Mesh *mesh, size_t element, Random *random) {
    Vec3 corners[3];
    mesh_corners(mesh, element, corners);
    const Vec3 on_edge = vec3_lerp(corners[1], corners[2], random_between(random, 0, 1));
    return vec3_lerp(corners[0], on_edge, sqrtf(random_between(random, 0, 1)));
}

static int compare_bytes(const void *a, const void *b) {
    return memcmp(a, b, sizeof(Vec3));
}

/* However many missed returns a scanner has put at one place, they are one point. Returns how many are left. */
static size_t drop_repeats(Vec3 *points, size_t count) {
    qsort(points, count, sizeof *points, compare_bytes);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (kept == 0 || !vec3_equal(points[i], points[kept - 1]))
            points[kept++] = points[i];
    return kept;
}

/* A point counts as the square that it covers. */
static SurfaceSamples sample_cloud(const Mesh *mesh, size_t count, Vec3 *points) {
    const size_t total = mesh->positions.count;
    Random random = {0};
    for (size_t i = 0; total > 0 && i < count; i++)
        points[i] = mesh->positions.items[(i * total + random_bits(&random) % total) / count];
    return total > 0
               ? (SurfaceSamples){points, drop_repeats(points, count), (float)total * square(mesh->radii.items[0])}
               : (SurfaceSamples){points, 0, 0};
}

static SurfaceSamples sample_triangles(const AreaSurvey *survey, size_t count, Vec3 *points) {
    const Mesh *mesh = survey->mesh;
    const double spacing = survey->area / (double)count;
    Random random = {0};
    size_t made = 0;
    double passed = 0;
    float ignored = 0;
    for (size_t first = 0; first < mesh->triangles.count; first += RUN_LENGTH) {
        const size_t end = min_size(first + RUN_LENGTH, mesh->triangles.count);
        double within = passed;
        passed += (double)survey->run_areas[first / RUN_LENGTH];
        for (size_t i = first; i < end && ((double)made + 0.5) * spacing <= passed; i++)
            for (within += (double)triangle_area(survey, i, &ignored);
                 made < count && ((double)made + 0.5) * spacing <= within;)
                points[made++] = point_on(mesh, i, &random);
    }
    return (SurfaceSamples){points, made,
                            (float)(survey->area / (double)survey->inverse_size / (double)survey->inverse_size)};
}

static float inverse_size_of(Bounds box) {
    return 1 / clamp_f(vec3_max_abs(bounds_size(box)), 1e-18F, 1e18F);
}

MeshSummary mesh_summary_create(const Mesh *mesh, size_t sample_count, Arena *arena) {
    MeshSummary summary = {.spike_fence = bounds_expanded(mesh->bounds, INFINITY)};
    Vec3 *points = ARENA_ARRAY(arena, Vec3, sample_count);
    if (points && mesh_is_cloud(mesh))
        summary.samples = sample_cloud(mesh, sample_count, points);
    if (mesh_is_cloud(mesh))
        return summary;
    bool *is_used = ARENA_ARRAY(arena, bool, mesh->positions.count);
    AreaSurvey survey = {mesh, inverse_size_of(mesh->bounds),
                         .run_areas = ARENA_ARRAY(arena, float, groups_of(mesh->triangles.count, RUN_LENGTH))};
    if (!points || !is_used || !survey.run_areas)
        return summary;
    survey_areas(&survey, is_used);
    if (survey.longest_side > 1.0F / 3) { /* as any spike is */
        summary.spike_fence = spike_fence(mesh);
        survey.spike_fence = &summary.spike_fence;
        survey.inverse_size = max_f(survey.inverse_size, inverse_size_of(summary.spike_fence));
        survey_areas(&survey, is_used);
    }
    summary.samples = sample_triangles(&survey, sample_count, points);
    summary.is_used = is_used;
    return summary;
}
