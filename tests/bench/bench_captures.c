/* Large clouds and splats in the live view, and splats beside a brute-force sort and blend. MILLIONS sets the size of
 * the larger cloud (50), and SPLAT_FILE names real splats to compare. */
#include <sys/resource.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/random.h"
#include "scene/scene_bounds.h"
#include "support/captures.h"
#include "support/check.h"
#include "support/loaded.h"
#include "support/pty.h"
#include "support/scratch.h"
#include "support/splat_reference.h"

enum { SPLATS = 1000000 };

/* Hills and blocks of houses, scanned line by line, with points half a metre apart. */
static void write_survey(const char *path, size_t count) {
    const LasExport las = {2, 2, 257, false};
    const size_t side = (size_t)sqrt((double)count);
    FILE *file = fopen(path, "wb");
    CHECK(file, "cannot write %s", path);
    export_las_header(file, &las, count);
    for (size_t i = 0; i < count; i++) {
        const size_t line = i / side;
        const uint32_t bits = hash_mix(i);
        const Vec2 at = {0.5F * ((float)(i % side) + unit_from_bits(bits)),
                         0.5F * ((float)line + unit_from_bits(bits << 12))};
        const uint32_t plot = hash_pair((uint32_t)(at.x / 60), (uint32_t)(at.y / 60));
        const float height =
            60 * sinf(at.x / 310) * sinf(at.y / 230) + (plot % 5 ? 0 : 25) + 0.05F * unit_from_bits(bits << 20);
        export_las_point(file, &las, i, vec3(at.x, at.y, height),
                         (Srgb8){70 + plot % 90, 100 + (plot >> 8) % 60, 50 + bits % 20});
    }
    fclose(file);
}

/* A bumpy ring, about twenty splats deep. */
static void write_splats(const char *path) {
    Export ring = export_ring((size_t)2 * SPLATS);
    Vec3 *positions = calloc(SPLATS, sizeof *positions);
    Srgb8 *colors = calloc(SPLATS, sizeof *colors);
    CHECK(positions && colors, "out of memory");
    float area = 0;
    for (size_t i = 0; i < ring.triangle_count; i++) {
        const uint32_t *vertex = ring.triangles[i].vertex;
        area += vec3_length(triangle_cross(
                    (Vec3[]){ring.positions[vertex[0]], ring.positions[vertex[1]], ring.positions[vertex[2]]})) /
                2;
    }
    for (size_t i = 0; i < SPLATS; i++) {
        const Vec3 p = positions[i] =
            vec3_scale(ring.positions[i * ring.vertex_count / SPLATS], sqrtf(SPLATS * 0.0025F / area));
        colors[i] = (Srgb8){140 + 100 * sinf(p.x / 2), 140 + 100 * sinf(p.y), 140 + 100 * sinf(p.z / 3)};
    }
    export_to(path, export_splat_ply, &(Export){positions, colors, SPLATS, NULL, 0});
    free(positions);
    free(colors);
    export_free(&ring);
}

static double first_frame_s(const char *path) {
    char line[256];
    snprintf(line, sizeof line, "exec raytty --frames 1 %s", path);
    const double start_s = clock_now_s();
    Pty *pty = pty_start(160, 48, line);
    while (!pty->ended)
        pty_pump(pty, 0.01);
    CHECK(pty->status == 0, "%s", pty->output);
    pty_close(pty);
    return clock_now_s() - start_s;
}

/* The system keeps only the largest size of any child, so the files must come in rising order. Returns the time that
 * the whole takes to load. */
static double measure(const char *path, size_t count, const char *things, int fps) {
    const double first_s = first_frame_s(path);
    const double start_s = clock_now_s();
    CHECK(shell("raytty render --size 16x4 %s", path).status == 0, "cannot show %s", path);
    const double whole_s = clock_now_s() - start_s;
    const char *json = shell("raytty bench --json --size 160x48 --fps %d --frames 90 %s", fps, path).out;
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    printf(
        "  %zu M %s: first frame and exit in %.2f s, all loaded in %.1f s, %.1f bytes each at peak; %d fps %s, dE %.2f\n",
        count / 1000000, things, first_s, whole_s, 1024 * (double)usage.ru_maxrss / (double)count, fps,
        strstr(json, "\"holds\": true") ? "holds" : "DOES NOT HOLD", json_number(json, "delta_e"));
    return whole_s;
}

static void compare_with_brute_force(const char *path) {
    enum { SIDE = 256 };
    const Loaded *read = load_file(path);
    const Mesh *mesh = read->scene.meshes.items;
    SceneBounds bounds;
    Arena arena = {0};
    SplatTree tree;
    CHECK(scene_bounds_measure(&read->scene, &read->model.contents, &bounds) &&
              splat_tree_build(splat_set_of(mesh), NULL, NULL, &arena, &tree),
          "out of memory");
    const Vec3 center = {bounds.origin[0] - mesh->origin[0], bounds.origin[1] - mesh->origin[1],
                         bounds.origin[2] - mesh->origin[2]};
    const SplatView view = splat_view_toward(vec3_along(center, vec3(0.48F, -0.6F, -0.64F), 3.5F * bounds.radius),
                                             center, vec3(0, 1, 0), 32, SIDE);
    const SplatQuery query = {&(SplatInstance){&tree, {0, 0, 0}, affine_identity(), 0}, 1, SPLATS_FOR_PICTURE};
    Float4 *expected = splats_rasterize(mesh, &view);
    printf("  %s beside a brute-force sort and blend: dE %.2f over the pixels that it covers\n", path_name(path),
           splats_mean_error(splat_blender_for(KERNEL_AUTO), &query, &view, expected));
    free(expected);
    arena_free(&arena);
}

int main(void) {
    CHECK(scratch_enter(NULL) == 0, "no scratch folder");
    puts("captures");
    const char *millions = getenv("MILLIONS");
    const size_t count = 1000000 * (millions ? strtoul(millions, NULL, 10) : 50);
    write_splats("ring.ply");
    measure("ring.ply", SPLATS, "splats", 20);
    double seconds[2] = {0};
    for (size_t i = 0; i < 2 && count > 0; i++) {
        write_survey("survey.las", i ? count : count / 4);
        seconds[i] = measure("survey.las", i ? count : count / 4, "points", 30);
        unlink("survey.las");
    }
    printf("  four times the points: %.1f times the time\n", seconds[1] / fmax(seconds[0], 1e-9));
    compare_with_brute_force(getenv("SPLAT_FILE") ? getenv("SPLAT_FILE") : "ring.ply");
    return scratch_leave(NULL);
}
