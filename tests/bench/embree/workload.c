#include "workload.h"

#include "base/random.h"
#include "support/check.h"
#include "support/loaded.h"
#include "trace/camera_rays.h"

enum { WIDTH = 1280, HEIGHT = 768, VIEWS = 2, BLOCK = 8, BLOCKS_A_VIEW = WIDTH * HEIGHT / RAY_BATCH_SIZE };

Export triangles_of_file(const char *path) {
    const Loaded *loaded = load_file(path);
    const size_t count = loaded->faces.count;
    CHECK(count > 0, "%s has no triangles", path);
    Vec3 *positions = calloc(3 * count + 1, sizeof *positions);
    Triangle *triangles = calloc(count, sizeof *triangles);
    CHECK(positions && triangles, "out of memory");
    const double *origin = loaded->faces.items[0].corners[0];
    for (uint32_t i = 0; i < 3 * count; i++) {
        const double *p = loaded->faces.items[i / 3].corners[i % 3];
        positions[i] = vec3((float)(p[0] - origin[0]), (float)(p[1] - origin[1]), (float)(p[2] - origin[2]));
        triangles[i / 3].vertex[i % 3] = i;
    }
    return (Export){positions, NULL, 3 * count, triangles, count};
}

static void add(Workload *workload, Ray ray) {
    ray_batch_add(&workload->batches[workload->count], ray);
    workload->count += workload->batches[workload->count].count == RAY_BATCH_SIZE;
}

/* Along a Z curve, so that every run of 4, 8 or 16 rays is a compact packet. */
static void add_view(Workload *rays, Pose pose) {
    const CameraRays camera = camera_rays_create(pose, WIDTH, HEIGHT, 1);
    for (int block = 0; block < BLOCKS_A_VIEW; block++)
        for (int i = 0; i < RAY_BATCH_SIZE; i++) {
            const int x = block % (WIDTH / BLOCK) * BLOCK + ((i & 1) | (i >> 1 & 2) | (i >> 2 & 4));
            const int y = block / (WIDTH / BLOCK) * BLOCK + ((i >> 1 & 1) | (i >> 2 & 2) | (i >> 3 & 4));
            add(rays, (Ray){pose.position, camera_ray_direction(&camera, (Vec2){x + 0.5F, y + 0.5F}), RAY_T_MAX});
        }
}

static Vec3 normal_toward(const Export *mesh, uint32_t triangle, Vec3 direction) {
    const uint32_t *vertex = mesh->triangles[triangle].vertex;
    const Vec3 normal = vec3_normalize(
        triangle_cross((Vec3[]){mesh->positions[vertex[0]], mesh->positions[vertex[1]], mesh->positions[vertex[2]]}));
    return vec3_scale(normal, vec3_dot(normal, direction) < 0 ? -1 : 1);
}

static void add_secondary(const Export *mesh, const RayBatch *hits, Vec3 lamp, float size, Random *random,
                          Workload workloads[RAY_KIND_COUNT]) {
    for (size_t i = 0; i < RAY_BATCH_SIZE; i++) {
        if (hits->instance[i] == NO_INSTANCE)
            continue;
        const Vec3 eye = {hits->origin[0][i], hits->origin[1][i], hits->origin[2][i]};
        const Vec3 direction = {hits->direction[0][i], hits->direction[1][i], hits->direction[2][i]};
        const Vec3 normal = normal_toward(mesh, hits->triangle[i], vec3_scale(direction, -1));
        const Vec3 origin = vec3_along(vec3_along(eye, direction, hits->distance[i]), normal, 2e-5F * size);
        const Vec3 to_lamp = vec3_sub(lamp, origin);
        const Vec3 scatter = sample_uniform_sphere((Vec2){random_between(random, 0, 1), random_between(random, 0, 1)});
        add(&workloads[RAYS_SHADOW], (Ray){origin, vec3_normalize(to_lamp), vec3_length(to_lamp)});
        add(&workloads[RAYS_SCATTERED], (Ray){origin, vec3_normalize(vec3_along(normal, scatter, 0.999F)), RAY_T_MAX});
    }
}

void workloads_create(const Export *mesh, const Tlas *tlas, Workload workloads_out[RAY_KIND_COUNT]) {
    const size_t bytes = (VIEWS * BLOCKS_A_VIEW + 1) * sizeof(RayBatch);
    for (int kind = 0; kind < RAY_KIND_COUNT; kind++) {
        workloads_out[kind] = (Workload){(RayKind)kind, aligned_alloc(alignof(RayBatch), bytes), 0};
        CHECK(workloads_out[kind].batches, "out of memory");
        memset(workloads_out[kind].batches, 0, bytes);
    }
    const Bounds bounds = tlas->instances[0].mesh->bounds;
    const Vec3 middle = vec3_lerp(bounds.min, bounds.max, 0.5F);
    const Vec3 extent = vec3_sub(bounds.max, bounds.min);
    const float size = vec3_length(extent);
    const Vec3 lamps[VIEWS] = {vec3_along(middle, vec3(-0.6F, 1.5F, 0.9F), size),
                               vec3_add(middle, vec3(0.1F * extent.x, 0.3F * extent.y, 0.2F * extent.z))};
    Workload *camera = &workloads_out[RAYS_CAMERA];
    add_view(camera,
             (Pose){.position = vec3_along(middle, vec3(0.35F, 0.4F, 0.65F), size), .look_at = middle, .fov = 45});
    add_view(camera,
             (Pose){.position = middle, .look_at = vec3_along(middle, vec3(-1, -0.1F, -0.4F), size), .fov = 60});
    Random random = {1, 0};
    for (size_t i = 0; i < camera->count; i++) {
        RayBatch hits = camera->batches[i];
        kernel_find(KERNEL_AUTO)->nearest(tlas, &hits);
        add_secondary(mesh, &hits, lamps[i / BLOCKS_A_VIEW], size, &random, workloads_out);
    }
}
