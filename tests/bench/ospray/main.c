/* Whole frames, beside OSPRay's two renderers, on one thread each. Usage: bench-ospray [scivis|pathtracer] */
#include "peer.h"
#include "support/check.h"
#include "support/scratch.h"

enum { ROUNDS = 4, FRAMES = 3, TRIANGLES = 200000 };

static const Showroom ROOM = {.width = 960,
                              .height = 576,
                              .eye = {1.4F, 1.7F, 2.7F},
                              .look_at = {0, -0.2F, 0},
                              .fov = 45,
                              .sun_direction = {0.4F, -0.8F, -0.3F},
                              .sun = 0.7F,
                              .sky = 0.25F,
                              .mesh_albedo = 0.7F,
                              .floor_albedo = 0.5F,
                              .floor_height = -0.75F,
                              .floor_radius = 20};

static void write_scene(const Showroom *room) {
    FILE *file = fopen("ring.scene", "w");
    CHECK(file, "cannot write the scene");
    fprintf(file, "camera { position %g %g %g  look_at %g %g %g  fov %g  key 0 {}  key 1 {} }\n", room->eye.x,
            room->eye.y, room->eye.z, room->look_at.x, room->look_at.y, room->look_at.z, room->fov);
    fprintf(file, "sky { color %g }\nlight sun { direction %g %g %g  color %g }\n", room->sky, room->sun_direction.x,
            room->sun_direction.y, room->sun_direction.z, room->sun);
    fprintf(file, "material ring { color %g }\nmaterial floor { color %g }\n", room->mesh_albedo, room->floor_albedo);
    fprintf(file, "quad { corner %g %g %g  u %g 0 0  v 0 0 %g  material floor }\n", -room->floor_radius,
            room->floor_height, room->floor_radius, 2 * room->floor_radius, -2 * room->floor_radius);
    fputs("mesh { file \"ring.ply\"  material ring }\n", file);
    fclose(file);
}

static const char *own_run(const char *command, const char *light) {
    const Outcome outcome =
        shell("raytty %s ring.scene --light %s --sampler full --samples 1 --threads 1 --pixels %dx%d", command, light,
              ROOM.width, ROOM.height);
    CHECK(outcome.status == 0, "%s", outcome.err);
    return outcome.out;
}

static double own_mean_light(const char *light) {
    own_run("render -o ring.pfm", light);
    const FileData file = read_all("ring.pfm");
    const size_t pixels = (size_t)ROOM.width * (size_t)ROOM.height;
    double sum = 0;
    for (size_t i = 0; i < pixels; i++) {
        float color[3];
        memcpy(color, file.bytes + file.size - (i + 1) * sizeof color, sizeof color);
        sum += color[1];
    }
    return sum / (double)pixels;
}

static int compare_seconds(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The two take turns. Each turn gives the median of a few frames, and the best turn counts. */
static void race(const Export *ring, const char *renderer, const char *light) {
    OsprayScene *scene = ospray_open(&ROOM, ring, renderer);
    char command[64];
    snprintf(command, sizeof command, "bench --json --frames %d", FRAMES);
    double own_s = HUGE_VAL;
    double peer_s = HUGE_VAL;
    for (int round = 0; round < ROUNDS; round++) {
        own_s = fmin(own_s, json_number(own_run(command, light), "frame_ms_p50") / 1e3);
        double frames_s[FRAMES];
        for (int frame = 0; frame < FRAMES; frame++)
            frames_s[frame] = ospray_draw(scene);
        qsort(frames_s, FRAMES, sizeof *frames_s, compare_seconds);
        peer_s = fmin(peer_s, frames_s[FRAMES / 2]);
    }
    const double own_light = own_mean_light(light);
    const double peer_light = ospray_mean_light(scene);
    printf("  --light %-6s %6.1f ms, OSPRay's %-10s %6.1f: %.2f; mean light %.3f and %.3f\n", light, own_s * 1e3,
           renderer, peer_s * 1e3, peer_s / own_s, own_light, peer_light);
    CHECK(fabs(own_light / peer_light - 1) < 0.1, "the two do not draw the same picture");
    ospray_close(scene);
}

int main(int count, char **arguments) {
    CHECK(scratch_enter(NULL) == 0, "no scratch folder");
    Export ring = export_ring(TRIANGLES);
    export_to("ring.ply", export_ply_little, &ring);
    write_scene(&ROOM);
    printf("a ring of %zu triangles, a floor and a sun, at %dx%d\n", ring.triangle_count, ROOM.width, ROOM.height);
    if (count == 1 || strcmp(arguments[1], "scivis") == 0)
        race(&ring, "scivis", "direct");
    if (count == 1 || strcmp(arguments[1], "pathtracer") == 0)
        race(&ring, "pathtracer", "path");
    export_free(&ring);
    return scratch_leave(NULL);
}
