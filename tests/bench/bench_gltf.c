/* Loading glTF beside the Assimp helper, playing a skinned figure, and cutting up large concave faces. */
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/random.h"
#include "import/polygon.h"
#include "import/repair.h"
#include "support/check.h"
#include "support/export.h"
#include "support/frames.h"
#include "support/gltf_writer.h"
#include "support/scratch.h"

enum { JOINTS = 64, KEYS = 31, RUNS = 5 };

/* Accessors 0 to 3: positions, indices, normals and texture coordinates. */
static void add_ring(const Export *ring) {
    Vec3 *normals = calloc(ring->vertex_count, sizeof *normals);
    CHECK(normals, "out of memory");
    for (const Triangle *triangle = ring->triangles; triangle < ring->triangles + ring->triangle_count; triangle++) {
        const uint32_t *vertex = triangle->vertex;
        const Vec3 corners[3] = {ring->positions[vertex[0]], ring->positions[vertex[1]], ring->positions[vertex[2]]};
        for (int k = 0; k < 3; k++)
            normals[vertex[k]] = vec3_add(normals[vertex[k]], triangle_cross(corners));
    }
    for (size_t i = 0; i < ring->vertex_count; i++)
        normals[i] = vec3_normalize(normals[i]);
    gltf_start();
    gltf_array(GLTF_FLOAT, "VEC3", ring->positions, ring->vertex_count * sizeof(Vec3), "");
    gltf_array(GLTF_UINT, "SCALAR", ring->triangles, ring->triangle_count * sizeof(Triangle), "");
    gltf_array(GLTF_FLOAT, "VEC3", normals, ring->vertex_count * sizeof(Vec3), "");
    gltf_array(GLTF_FLOAT, "VEC2", normals, ring->vertex_count * sizeof(Vec2), "");
    free(normals);
}

#ifdef HAVE_ASSIMP

static void write_million(void) {
    Export ring = export_ring(1000000);
    add_ring(&ring);
    gltf_write_glb("big.glb",
                   GLTF_MESH(",'NORMAL':2,'TEXCOORD_0':3", ",'indices':1") ",'nodes':[{'mesh':0}],"
                                                                           "'scene':0,'scenes':[{'nodes':[0]}]");
    export_free(&ring);
}

typedef struct LoadCost {
    double seconds, own_mib, helper_mib;
} LoadCost;

/* Up to a finished mesh, as any model is before its tree is built. */
static LoadCost load_with(ModelReader *read) {
    Scene scene = {0};
    Model model;
    Error error;
    const double start_s = clock_now_s();
    CHECK(model_start(&model, "big.glb", &scene, NULL, &error), "%s", error.message);
    model.format = ".glb";
    CHECK(read(&model) && model_repair(&model, 0, NULL), "%s", error.message);
    const double took_s = clock_now_s() - start_s;
    struct rusage usages[2];
    getrusage(RUSAGE_SELF, &usages[0]);
    getrusage(RUSAGE_CHILDREN, &usages[1]);
    return (LoadCost){took_s, (double)usages[0].ru_maxrss / 1024, (double)usages[1].ru_maxrss / 1024};
}

/* In a process of its own, so that its peak of memory is its own. Without a reader, it writes the file. */
static LoadCost measure_apart(ModelReader *read) {
    int ends[2];
    LoadCost cost = {0};
    CHECK(pipe(ends) == 0, "no pipe");
    if (fork() == 0) {
        if (read)
            cost = load_with(read);
        else
            write_million();
        _exit(write(ends[1], &cost, sizeof cost) != sizeof cost);
    }
    close(ends[1]);
    FILE *reply = fdopen(ends[0], "r");
    CHECK(fread(&cost, sizeof cost, 1, reply) == 1, "the load failed");
    fclose(reply);
    wait(NULL);
    return cost;
}

static void compare_loading(void) {
    LoadCost best[2] = {{.seconds = HUGE_VAL}, {.seconds = HUGE_VAL}};
    measure_apart(NULL);
    for (int run = 0; run < 2 * RUNS; run++) {
        const LoadCost cost = measure_apart(run % 2 ? assimp_read : gltf_read);
        best[run % 2] = cost.seconds < best[run % 2].seconds ? cost : best[run % 2];
    }
    printf(
        "  1 M triangles: %.0f ms and %.0f MiB; through the Assimp helper %.0f ms, and %.0f + %.0f MiB; %.1f times as fast\n",
        best[0].seconds * 1e3, best[0].own_mib, best[1].seconds * 1e3, best[1].own_mib, best[1].helper_mib,
        best[1].seconds / best[0].seconds);
}

#endif

/* Accessors 4 and 5: each vertex hangs on the four joints that are nearest in the ring's order. */
static void add_weights(size_t count) {
    uint8_t(*joints)[4] = calloc(count, sizeof *joints);
    float(*weights)[4] = calloc(count, sizeof *weights);
    CHECK(joints && weights, "out of memory");
    for (size_t i = 0; i < count; i++)
        for (int k = 0; k < 4; k++) {
            const float place = (float)i * JOINTS / (float)count;
            joints[i][k] = (uint8_t)(((int)place + k) % JOINTS);
            weights[i][k] = 2 - fabsf((float)k - 1 - (place - floorf(place)));
        }
    gltf_array(GLTF_UBYTE, "VEC4", joints, count * sizeof *joints, "");
    gltf_array(GLTF_FLOAT, "VEC4", weights, count * sizeof *weights, "");
    free(joints);
    free(weights);
}

/* A ring that writhes: every joint sways about X, each a little after the last. */
static void write_figure(void) {
    Export ring = export_ring(50000);
    add_ring(&ring);
    add_weights(ring.vertex_count);
    export_free(&ring);
    float times[KEYS];
    for (int key = 0; key < KEYS; key++)
        times[key] = (float)key / 15;
    gltf_array(GLTF_FLOAT, "SCALAR", times, sizeof times, "");
    char lists[4][64 * JOINTS] = {""};
    for (int joint = 0; joint < JOINTS; joint++) {
        float turns[KEYS][4] = {{0}};
        for (int key = 0; key < KEYS; key++) {
            turns[key][0] = 0.2F * sinf(2 * PI * ((float)key / (KEYS - 1) + 3.0F * (float)joint / JOINTS));
            turns[key][3] = sqrtf(1 - square(turns[key][0]));
        }
        gltf_array(GLTF_FLOAT, "VEC4", turns, sizeof turns, "");
        snprintf(strchr(lists[0], 0), 64, ",{}");
        snprintf(strchr(lists[1], 0), 64, ",%d", joint + 1);
        snprintf(strchr(lists[2], 0), 64, ",{'input':6,'output':%d}", 7 + joint);
        snprintf(strchr(lists[3], 0), 64, ",{'sampler':%d,'target':{'node':%d,'path':'rotation'}}", joint, joint + 1);
    }
    char members[2 * sizeof lists];
    snprintf(
        members, sizeof members,
        GLTF_MESH(
            ",'NORMAL':2,'JOINTS_0':4,'WEIGHTS_0':5",
            ",'indices':1,'material':0") ",'materials':[{'doubleSided':true,'pbrMetallicRoughness':{'metallicFactor':0,'roughnessFactor':0.5}}],"
                                         "'nodes':[{'mesh':0,'skin':0}%s],'skins':[{'joints':[%s]}],'animations':[{'samplers':[%s],'channels':[%s]}]",
        lists[0], lists[1] + 1, lists[2] + 1, lists[3] + 1);
    gltf_write_glb("figure.glb", members);
}

static void play_figure(void) {
    enum { POSES = 60 };
    write_figure();
    Document *document = document_open("figure.glb", NULL);
    const double start_s = clock_now_s();
    for (int frame = 1; frame <= POSES; frame++)
        trace_scene_pose(&document->world, frame / 30.0, NULL);
    const double pose_s = (clock_now_s() - start_s) / POSES;
    document_free(document);
    const char *json = shell("raytty bench --json --size 160x48 figure.glb").out;
    printf("  50 k skinned triangles: posed and refitted in %.1f ms on one thread; 30 fps %s at 160x48, dE %.2f\n",
           pose_s * 1e3, strstr(json, "\"holds\": true") ? "holds" : "DOES NOT HOLD", json_number(json, "delta_e"));
}

/* With `jitter` 0 it is a regular star, and with 1 its corners lie at random distances. */
static double triangulate_star_s(size_t count, float jitter) {
    static Vec3 corners[POLYGON_MAX_CORNERS];
    static Triangle triangles[POLYGON_MAX_CORNERS];
    Random random = {1, 0};
    for (size_t i = 0; i < count; i++) {
        const float angle = 2 * PI * (float)i / (float)count;
        corners[i] = vec3_scale(vec3(cosf(angle), sinf(angle), 0),
                                lerp(i % 2 ? 0.5F : 1, random_between(&random, 0.5F, 1), jitter));
    }
    double best_s = HUGE_VAL;
    for (int run = 0; run < RUNS; run++) {
        const double start_s = clock_now_s();
        CHECK(polygon_triangulate(corners, count, triangles), "out of memory");
        best_s = fmin(best_s, clock_now_s() - start_s);
    }
    return best_s;
}

int main(void) {
    CHECK(scratch_enter(NULL) == 0, "no scratch folder");
    puts("glTF");
    fflush(stdout);
#ifdef HAVE_ASSIMP
    compare_loading();
#endif
    play_figure();
    for (int jitter = 0; jitter < 2; jitter++) {
        const double large_s = triangulate_star_s(16000, (float)jitter);
        printf("  a %s star of 16,000 corners: %.1f ms, %.1f times as long as one of 1,600\n",
               jitter ? "ragged" : "regular", large_s * 1e3, large_s / triangulate_star_s(1600, (float)jitter));
    }
    return scratch_leave(NULL);
}
