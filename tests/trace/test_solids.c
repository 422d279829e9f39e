/* The solids and their combinations, against their formulas and a twin that marches through their definitions. */
#include "base/random.h"
#include "support/check.h"
#include "support/view.h"
#include "trace/patch.h"

enum { GRID = 160, MOST_CROSSINGS = 64 };

static const double SPAN = 3.4; /* of the square of rays */
static const float STEP_PAST = 2e-4F;

typedef struct Measures {
    double silhouette, volume;
} Measures;

/* Takes a batch of rays through every surface in their way. */
static void measure_batch(const View *view, const Ray *rays, size_t count, Measures *sums) {
    float passed[RAY_BATCH_SIZE] = {0};
    for (int crossing = 0, going = 1; going; crossing++) {
        CHECK(crossing < MOST_CROSSINGS, "a ray is stuck");
        RayBatch batch = {0};
        for (size_t i = 0; i < count; i++)
            ray_batch_add(&batch, (Ray){vec3_along(rays[i].origin, rays[i].direction, passed[i]), rays[i].direction,
                                        passed[i] < 20 ? 20 : -1});
        view->world.kernel->nearest(&view->world.tlas, &batch);
        going = 0;
        for (size_t i = 0; i < count; i++) {
            const bool hits = batch.instance[i] != NO_INSTANCE;
            sums->silhouette += hits && crossing == 0;
            sums->volume += hits && crossing % 2 ? batch.distance[i] + STEP_PAST : 0;
            passed[i] += hits ? batch.distance[i] + STEP_PAST : 20;
            going |= hits;
        }
    }
}

/* By parallel rays, each from a random place in its square of a grid. */
static Measures measure(const char *text, Vec3 toward) {
    View view;
    view_open(&view, text, 0);
    const Vec3 direction = vec3_normalize(toward);
    const Vec3 across = vec3_perpendicular(direction);
    const Vec3 up = vec3_cross(direction, across);
    Random random = {3, 0};
    Measures sums = {0};
    Ray rays[RAY_BATCH_SIZE];
    for (int i = 0; i < GRID * GRID; i++) {
        const int row = i / GRID;
        const float x = (float)SPAN * (((float)(i % GRID) + random_between(&random, 0, 1)) / GRID - 0.5F);
        const float y = (float)SPAN * (((float)row + random_between(&random, 0, 1)) / GRID - 0.5F);
        rays[i % RAY_BATCH_SIZE] =
            (Ray){vec3_along(vec3_along(vec3_scale(direction, -5), across, x), up, y), direction, 0};
        if (i % RAY_BATCH_SIZE == RAY_BATCH_SIZE - 1)
            measure_batch(&view, rays, RAY_BATCH_SIZE, &sums);
    }
    view_close(&view);
    const double cell = SPAN * SPAN / (GRID * GRID);
    return (Measures){sums.silhouette * cell, sums.volume * cell};
}

TEST(silhouettes_and_volumes_are_within_a_hundredth_of_their_formulas) {
    const double cap = M_PI * 0.2 * 0.2 * (3 * 1.2 - 0.2) / 3; /* of the ball that sticks out of a face */
    const struct {
        const char *text;
        Vec3 toward;
        double silhouette, volume;
    } cases[] = {
        {"torus { }", {0, 1, 0}, M_PI, M_PI * M_PI / 8},
        {"torus { axis 1 1 0 tube 0.5 }", {0, 0, 1}, 2 + M_PI / 4, M_PI * M_PI / 2},
        {"torus { radius 0.8 tube 0.8 }", {0, -1, 0}, M_PI * 1.6 * 1.6, 2 * M_PI * M_PI * 0.512},
        {"cone { from 0 -1 0 to 0 1 0 radius 1 }", {1, 0, 0}, 2, 2 * M_PI / 3},
        {"cone { from 0 -1 0 to 0 1 0 radius 0.5 tip 1 }", {0, 1, 0}, M_PI, 2 * M_PI * 1.75 / 3},
        {"box { min -1 -0.5 -1.5 max 1 0.5 1.5 round 0.4 }",
         {0, 0, 1},
         2 - (4 - M_PI) * 0.16,
         1.2 * 0.2 * 2.2 + 0.8 * (0.24 + 0.44 + 2.64) + M_PI * 0.16 * 3.6 + 4 * M_PI * 0.064 / 3},
        {"box { round 1 }", {1, 2, 3}, M_PI, 4 * M_PI / 3},
        {"difference { box { } sphere { radius 1.2 } }",
         {0, 0, 1},
         4 - M_PI * 0.44,
         8 - 4 * M_PI * 1.728 / 3 + 6 * cap},
        {"intersection { cylinder { from -2 0 0 to 2 0 0 } cylinder { from 0 -2 0 to 0 2 0 } }",
         {0, 0, 1},
         4,
         16.0 / 3},
        {"union { sphere { center -0.5 0 0 } sphere { center 0.5 0 0 } }",
         {0, 1, 0},
         4 * M_PI / 3 + sqrt(0.75),
         2.25 * M_PI},
        {"intersection { sphere { } plane { } }", {1, 0, 0}, M_PI / 2, 2 * M_PI / 3},
        {"difference { box { } cylinder { from 0 -1 0 to 0 1 0 radius 0.5 } }", {0, 1, 0}, 4 - M_PI / 4, 8 - M_PI / 2},
        {"difference { box { } difference { sphere { radius 0.9 } sphere { radius 0.5 } } }",
         {0, 1, 0},
         4,
         8 - 4 * M_PI * (0.729 - 0.125) / 3},
        {"difference { box { } lathe { sides 4 ring 0 2 ring 0.9 2 ring 0.9 -2 ring 0 -2 } }",
         {0, 1, 0},
         4 - 1.62,
         8 - 3.24},
        {"intersection { lathe { sides 4 ring 0 -1.5 ring 1.5 0 ring 0 1.5 } plane { } }", {0, 0, 1}, 2.25, 2.25},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Measures along = measure(cases[i].text, cases[i].toward);
        const double errors[] = {along.silhouette / cases[i].silhouette - 1, along.volume / cases[i].volume - 1,
                                 measure(cases[i].text, vec3(0.1F, 0.9F, -0.2F)).volume / cases[i].volume - 1};
        for (size_t k = 0; k < COUNT_OF(errors); k++)
            assert_near(errors[k], 0, 0.01);
    }
}

static const char NESTED[] =
    "difference {"
    "    union { torus { tube 0.3 } cone { from 0 -1 0 to 0 1.2 0 radius 0.9 tip 0.1 } }"
    "    intersection { box { min -2 -0.2 -0.6 max 2 0.7 0.6 round 0.3 } sphere { center 0.4 0 0 } }"
    "    difference { group { repeat 7 { rotate 0 1 0 50 } sphere { center 1.1 0 0 radius 0.25 } } plane { } }"
    "}";

/* Negative inside, and nowhere steeper than 2. */
static double nested_field(double x, double y, double z) {
    const double torus = hypot(hypot(x, z) - 1, y) - 0.3;
    const double cone = fmax(hypot(x, z) - (0.9 - 0.8 * (y + 1) / 2.2), fmax(-1 - y, y - 1.2));
    const double box =
        hypot(hypot(fmax(fabs(x) - 1.7, 0), fmax(fabs(y - 0.25) - 0.15, 0)), fmax(fabs(z) - 0.3, 0)) - 0.3;
    double balls = HUGE_VAL;
    for (int i = 0; i < 7; i++)
        balls = fmin(balls, hypot(hypot(x - 1.1 * cos(i * M_PI / 3.6), y), z + 1.1 * sin(i * M_PI / 3.6)) - 0.25);
    return fmax(fmin(torus, cone), -fmin(fmax(box, hypot(hypot(x - 0.4, y), z) - 1), fmax(balls, -y)));
}

static double march(Ray ray) {
    for (double t = 0; t < 9;) {
        const double gap = fabs(nested_field(ray.origin.x + t * ray.direction.x, ray.origin.y + t * ray.direction.y,
                                             ray.origin.z + t * ray.direction.z));
        if (gap < 1e-6)
            return t;
        t += gap / 1.1;
    }
    return -1;
}

static Vec3 random_point(Random *random, float size) {
    return vec3(random_between(random, -size, size), random_between(random, -size, size),
                random_between(random, -size, size));
}

TEST(every_kernel_finds_what_marching_does_from_outside_and_inside) {
    View view;
    view_open(&view, NESTED, 0);
    Random random = {11, 0};
    int wrong = 0;
    for (int round = 0; round < 20; round++) {
        RayBatch rays = {0};
        double expected[RAY_BATCH_SIZE];
        for (int i = 0; i < RAY_BATCH_SIZE - round; i++) {
            const Vec3 origin = random_point(&random, round % 2 ? 1 : 3);
            const Ray ray = {origin, vec3_normalize(vec3_sub(random_point(&random, 1), origin)), RAY_T_MAX};
            expected[i] = march(ray);
            ray_batch_add(&rays, ray);
        }
        for (KernelKind kind = KERNEL_PLAIN; kind < KERNEL_KIND_COUNT; kind++) {
            RayBatch nearest = rays;
            RayBatch any = rays;
            if (!kernel_find(kind))
                continue;
            kernel_find(kind)->nearest(&view.world.tlas, &nearest);
            kernel_find(kind)->any(&view.world.tlas, &any);
            for (size_t i = 0; i < rays.count; i++)
                wrong += fabs((nearest.instance[i] == NO_INSTANCE ? -1 : nearest.distance[i]) - expected[i]) > 2e-4 ||
                         (any.instance[i] == NO_INSTANCE) != (expected[i] < 0);
        }
    }
    assert_int_equal(wrong, 0);
    view_close(&view);
}

static float first_hit(const char *text, double time_s, Vec3 origin, Vec3 direction) {
    View view;
    view_open(&view, text, time_s);
    const Hit hit = kernel_nearest_one(view.world.kernel, &view.world.tlas, (Ray){origin, direction, RAY_T_MAX});
    view_close(&view);
    return hit.instance == NO_INSTANCE ? -1 : hit.distance;
}

TEST(touching_solids_join_and_a_tool_may_move) {
    const Vec3 right = {1, 0, 0};
    assert_near(first_hit("union { box { max 0.1 1 1 } box { min 0.1 -1 -1 max 3 1 1 } }", 0, vec3(-0.5F, 0, 0), right),
                3.5, 1e-5);
    assert_near(first_hit("difference { sphere { } sphere { } }", 0, vec3(-5, 0.3F, 0), right), -1, 0);
    assert_near(first_hit("intersection { sphere { } sphere { center 5 0 0 } }", 0, vec3(-5, 0, 0), right), -1, 0);
    assert_near(first_hit("difference { plane { } sphere { } }", 0, vec3(0, 9, 0), vec3(0, -1, 0)), 10, 1e-5);
    static const char DRILL[] =
        "difference { box { } group { key 0 { translate -9 0 0 } key 1 { translate -1 0 0 } sphere { radius 0.5 } } }";
    assert_near(first_hit(DRILL, 0, vec3(-5, 0, 0), right), 4, 1e-5);
    assert_near(first_hit(DRILL, 1, vec3(-5, 0, 0), right), 4.5, 1e-5);
}

TEST(sixty_shells_nest) {
    char text[4096];
    size_t length = 0;
    for (int i = 60; i > 0; i--)
        length += (size_t)snprintf(text + length, sizeof text - length, "difference { sphere { radius %g } ", i / 40.0);
    for (int i = 60; i > 0; i--) {
        length += (size_t)snprintf(text + length, sizeof text - length, "}");
    }
    assert_near(first_hit(text, 0, vec3(0.31F, 0, 0), vec3(-1, 0, 0)), 0.01, 1e-5);
}

static Surface surface_met(const View *view, Ray ray) {
    const Hit hit = kernel_nearest_one(view->world.kernel, &view->world.tlas, ray);
    CHECK(hit.instance != NO_INSTANCE, "the ray misses");
    Surface surface;
    surface_at(&view->world, &ray, hit, &surface);
    return surface;
}

TEST(normals_follow_the_gradient_and_know_which_side_is_solid) {
    View view;
    view_open(&view, NESTED, 0);
    Random random = {5, 0};
    for (int checked = 0; checked < 400;) {
        const Vec3 origin = random_point(&random, 1.2F);
        const Ray ray = {origin, vec3_normalize(random_point(&random, 1)), RAY_T_MAX};
        const Vec3 past = vec3_along(origin, ray.direction, (float)march(ray) + 1e-3F);
        if (march(ray) < 0 || nested_field(past.x, past.y, past.z) * nested_field(origin.x, origin.y, origin.z) > 0)
            continue; /* it misses, or only clips an edge */
        const Surface surface = surface_met(&view, ray);
        const Vec3 p = surface.position;
        const double h = 1e-5;
        const Vec3 outward =
            vec3_normalize(vec3((float)(nested_field(p.x + h, p.y, p.z) - nested_field(p.x - h, p.y, p.z)),
                                (float)(nested_field(p.x, p.y + h, p.z) - nested_field(p.x, p.y - h, p.z)),
                                (float)(nested_field(p.x, p.y, p.z + h) - nested_field(p.x, p.y, p.z - h))));
        assert_int_equal(surface.from_inside, nested_field(origin.x, origin.y, origin.z) < 0);
        assert_near(vec3_dot(surface.normal, outward), surface.from_inside ? -1 : 1, 1e-3);
        checked++;
    }
    view_close(&view);
}

TEST(a_place_on_a_face_is_found_again_from_its_point) {
    static const CurvedShape SOLIDS[] = {
        {SHAPE_TORUS, {.tube = 0.2F}}, {SHAPE_CONE, {.tip = 0.4F}}, {SHAPE_ROUNDED_BOX, {{0.1F, 0.5F, 0.9F}}}};
    Random random = {2, 0};
    for (size_t i = 0; i < 600; i++) {
        const CurvedShape solid = SOLIDS[i % 3];
        const FacePlace at = {random_bits(&random) % curved_face_count(solid.shape),
                              {random_between(&random, 0.001F, 0.999F), random_between(&random, 0.001F, 0.999F)}};
        const FacePlace found = curved_face_at(solid, curved_point_on(solid, at));
        assert_int_equal(found.face, at.face);
        assert_near(hypotf(found.place.x - at.place.x, found.place.y - at.place.y), 0, 1e-4);
    }
}

static double floor_brightness(const char *light, float x) {
    char text[256];
    snprintf(text, sizeof text,
             "camera { position %g 1 0.001 look_at %g 0 0 } material w { color 1 } plane { material w } %s", x, x,
             light);
    View view;
    view_open(&view, text, 0);
    const double seen = view_at(&view, VIEW_SIDE / 2.0F, VIEW_SIDE / 2.0F, 1)[1];
    view_close(&view);
    return seen;
}

TEST(a_spot_is_a_point_light_within_its_angle_and_dark_beyond_it) {
    const float edge = 4 * tanf(PI / 6);
    const double near_edge = 16 * 4 / pow(16 + 0.98 * 0.98 * edge * edge, 1.5);
    assert_near(floor_brightness("light spot { color 16 }", 0), 1, 1e-3);
    assert_near(floor_brightness("light spot { color 16 }", 0.98F * edge), near_edge, 1e-3);
    assert_near(floor_brightness("light spot { color 16 }", 1.02F * edge), 0, 0);
    assert_near(floor_brightness("light spot { color 16 blend 0.5 }", 0.98F * edge), 0, 0.01);
    assert_near(floor_brightness("light spot { color 16 blend 0.5 }", 1), 64 / pow(17, 1.5), 1e-3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(silhouettes_and_volumes_are_within_a_hundredth_of_their_formulas),
        cmocka_unit_test(every_kernel_finds_what_marching_does_from_outside_and_inside),
        cmocka_unit_test(touching_solids_join_and_a_tool_may_move),
        cmocka_unit_test(sixty_shells_nest),
        cmocka_unit_test(normals_follow_the_gradient_and_know_which_side_is_solid),
        cmocka_unit_test(a_place_on_a_face_is_found_again_from_its_point),
        cmocka_unit_test(a_spot_is_a_point_light_within_its_angle_and_dark_beyond_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
