/* The cost of a ray, beside Embree. Usage: bench-embree [--isa sse4|avx2|avx512] [MODEL...] */
#include <pmmintrin.h>

#include "base/clock.h"
#include "peer.h"
#include "support/check.h"

enum { ROUNDS = 5, TRIAL_STEP = 7, FINALISTS = 3, SLICES = 64, OWN = -1 };

/* Embree's default triangle test is not watertight, and the two round differently at silhouettes. */
static const double MOST_DISAGREEMENT = 1e-3;

typedef struct Contest {
    const Kernel *kernel;
    RTCDevice device;
    RTCScene scene;
    Tlas tlas;
    float *own, *peer; /* distances */
    double log_ratios, log_build_ratios, worst_ratio;
    int models, races;
} Contest;

/* Each slice of the rays counts with its best time, which leaves out what else the machine was doing. */
typedef struct Timing {
    double slices_s[SLICES];
    double total_s;
} Timing;

static void own_trace(const Contest *contest, const Workload *workload, float *distances_out) {
    RayBatch batch = {.count = RAY_BATCH_SIZE};
    for (size_t index = 0; index < workload->count; index++) {
        memcpy(&batch, workload_batch(workload, index, 1), offsetof(RayBatch, u));
        (workload->kind == RAYS_SHADOW ? contest->kernel->any : contest->kernel->nearest)(&contest->tlas, &batch);
        memcpy(&distances_out[index * RAY_BATCH_SIZE], batch.distance, sizeof batch.distance);
    }
}

/* `call` is OWN, or one of Embree's. */
static void time_pass(const Contest *contest, const Workload *workload, int call, size_t step, Timing *timing) {
    const bool is_first = timing->total_s == 0;
    timing->total_s = 0;
    for (size_t i = 0; i < SLICES; i++) {
        const size_t first = workload->count * i / SLICES;
        const Workload slice = {workload->kind, workload->batches + first, workload->count * (i + 1) / SLICES - first};
        const double start_s = clock_now_s();
        if (call == OWN)
            own_trace(contest, &slice, contest->own + first * RAY_BATCH_SIZE);
        else
            peer_trace(contest->scene, CALLS[call], &slice, step, contest->peer + first * RAY_BATCH_SIZE);
        timing->total_s += timing->slices_s[i] =
            fmin(clock_now_s() - start_s, is_first ? HUGE_VAL : timing->slices_s[i]);
    }
}

static void find_finalists(const Contest *contest, const Workload *workload, int finalists_out[FINALISTS]) {
    Timing timings[CALL_COUNT] = {0};
    for (int i = 0; i < 3 * CALL_COUNT; i++)
        time_pass(contest, workload, i % CALL_COUNT, TRIAL_STEP, &timings[i % CALL_COUNT]);
    for (int place = 0; place < FINALISTS; place++) {
        int best = 0;
        for (int call = 1; call < CALL_COUNT; call++)
            best = timings[call].total_s < timings[best].total_s ? call : best;
        finalists_out[place] = best;
        timings[best].total_s = HUGE_VAL;
    }
}

static size_t count_disagreements(const Contest *contest, size_t rays) {
    const Bounds bounds = contest->tlas.instances[0].mesh->bounds;
    const float tolerance = 1e-4F * vec3_length(vec3_sub(bounds.max, bounds.min));
    size_t count = 0;
    for (size_t i = 0; i < rays; i++)
        count += !(fabsf(fmaxf(contest->own[i], -1) - fmaxf(contest->peer[i], -1)) <= tolerance);
    return count;
}

static void race(Contest *contest, const Workload *workload) {
    static const char *const KIND_NAMES[] = {"camera", "shadow", "scattered"};
    const size_t rays = workload->count * RAY_BATCH_SIZE;
    int finalists[FINALISTS];
    find_finalists(contest, workload, finalists);
    Timing own = {0};
    Timing peers[FINALISTS] = {0};
    for (int round = 0; round < ROUNDS; round++) {
        time_pass(contest, workload, OWN, 1, &own);
        for (int place = 0; place < FINALISTS; place++)
            time_pass(contest, workload, finalists[place], 1, &peers[place]);
    }
    int best = 0;
    for (int place = 1; place < FINALISTS; place++)
        best = peers[place].total_s < peers[best].total_s ? place : best;
    const double own_s = own.total_s;
    const double peer_s = peers[best].total_s;
    const size_t disagreements = count_disagreements(contest, rays);
    printf("  %-9s %6.1f M rays/s, Embree %6.1f (%s): %.2f; %zu of %zu hits differ\n", KIND_NAMES[workload->kind],
           (double)rays / own_s / 1e6, (double)rays / peer_s / 1e6, CALLS[finalists[best]].name, peer_s / own_s,
           disagreements, rays);
    fflush(stdout);
    CHECK((double)disagreements <= MOST_DISAGREEMENT * (double)rays, "the hits do not agree");
    contest->log_ratios += log(peer_s / own_s);
    contest->worst_ratio = fmin(contest->worst_ratio, peer_s / own_s);
    contest->races++;
}

/* Leaves the last tree of each in place. */
static void race_builds(Contest *contest, const Export *mesh, Arena *arena, Blas *tree) {
    double own_s = HUGE_VAL;
    double peer_s = HUGE_VAL;
    for (int round = 0; round < ROUNDS; round++) {
        arena_free(arena);
        const double start_s = clock_now_s();
        CHECK(blas_build((Primitives){mesh->positions, mesh->triangles, mesh->triangle_count, NULL}, NULL, NULL, arena,
                         tree),
              "out of memory");
        own_s = fmin(own_s, clock_now_s() - start_s);
        if (contest->scene)
            rtcReleaseScene(contest->scene);
        peer_s = fmin(peer_s, peer_build(contest->device, mesh, &contest->scene));
    }
    printf("  build     %6.1f ms, Embree %6.1f: %.2f\n", own_s * 1e3, peer_s * 1e3, peer_s / own_s);
    contest->log_build_ratios += log(peer_s / own_s);
    contest->models++;
}

static void measure(Contest *contest, const char *name, Export mesh) {
    printf("%s, %zu triangles\n", name, mesh.triangle_count);
    Arena arena = {0};
    Blas tree;
    race_builds(contest, &mesh, &arena, &tree);
    BvhInstance instance = {.shape = SHAPE_MESH, .mesh = &tree, .to_world = affine_identity()};
    CHECK(tlas_init(&contest->tlas, &instance, 1, &arena), "out of memory");
    tlas_build(&contest->tlas, TLAS_STATIC, NULL);
    tlas_build(&contest->tlas, TLAS_DYNAMIC, NULL);
    Workload workloads[RAY_KIND_COUNT];
    workloads_create(&mesh, &contest->tlas, workloads);
    contest->own = ARENA_ARRAY(&arena, float, workloads[RAYS_CAMERA].count *RAY_BATCH_SIZE);
    contest->peer = ARENA_ARRAY(&arena, float, workloads[RAYS_CAMERA].count *RAY_BATCH_SIZE);
    CHECK(!arena.failed, "out of memory");
    for (int kind = 0; kind < RAY_KIND_COUNT; kind++) {
        if (workloads[kind].count > 0)
            race(contest, &workloads[kind]);
        free(workloads[kind].batches);
    }
    contest->tlas = (Tlas){0};
    arena_free(&arena);
    export_free(&mesh);
}

/* Holds both tracers to one instruction set. */
static void choose_isa(Contest *contest, const char *name) {
    static const char *const CONFIGS[KERNEL_KIND_COUNT] = {"threads=1", NULL, "threads=1,max_isa=sse4.2",
                                                           "threads=1,max_isa=avx2", "threads=1"};
    int kind = 0;
    while (kind < KERNEL_KIND_COUNT && strcmp(KERNEL_NAMES[kind], name) != 0)
        kind++;
    CHECK(kind < KERNEL_KIND_COUNT && CONFIGS[kind], "expected sse4, avx2 or avx512");
    contest->kernel = kernel_find((KernelKind)kind);
    CHECK(contest->kernel, "this processor has no %s", name);
    contest->device = rtcNewDevice(CONFIGS[contest->kernel->kind]);
    CHECK(contest->device, "Embree did not start");
}

int main(int count, char **arguments) {
    _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON); /* as Embree's manual advises */
    _MM_SET_DENORMALS_ZERO_MODE(_MM_DENORMALS_ZERO_ON);
    const bool has_isa = count > 2 && strcmp(arguments[1], "--isa") == 0;
    Contest contest = {.worst_ratio = HUGE_VAL};
    choose_isa(&contest, has_isa ? arguments[2] : "auto");
    for (int i = has_isa ? 3 : 1; i < count; i++)
        measure(&contest, arguments[i], triangles_of_file(arguments[i]));
    if (contest.models == 0) {
        measure(&contest, "a bumpy ring", export_ring(100000));
        measure(&contest, "a bumpy ring", export_ring(1000000));
    }
    printf("{\"ratio\": %.3f, \"worst_ratio\": %.3f, \"build_ratio\": %.3f, \"kernel\": \"%s\", \"embree\": \"%s\"}\n",
           exp(contest.log_ratios / contest.races), contest.worst_ratio, exp(contest.log_build_ratios / contest.models),
           KERNEL_NAMES[contest.kernel->kind], RTC_VERSION_STRING);
    rtcReleaseScene(contest.scene);
    rtcReleaseDevice(contest.device);
    return 0;
}
