/* The samplers, on pictures given by formulas. */
#include <stdatomic.h>

#include "base/random.h"
#include "sample/sampler.h"
#include "support/check.h"

enum { WIDTH = 200, HEIGHT = 136, POINTS = WIDTH * HEIGHT };

typedef Rgb Formula(Vec2 point);

typedef struct Canvas {
    Arena arena;
    Sampler sampler;
    Image picture;
    Formula *formula;
    SampleReport report;
} Canvas;

static atomic_size_t rays_traced;
static KernelKind kernel = KERNEL_AUTO;

static Rgb flat(Vec2 p) {
    return rgb(0.2F + 0 * p.x, 0.4F, 0.6F);
}

static Rgb ramp(Vec2 p) {
    return rgb(0.2F + p.x / 500, 0.3F + p.y / 400, 0.5F);
}

static Rgb disc(Vec2 p) {
    return hypotf(p.x - 90, p.y - 70) < 41 ? rgb(0.9F, 0.1F, 0.1F) : ramp(p);
}

static Rgb thin_line(Vec2 p) {
    return fabsf(p.y - 40.3F - p.x / 30) < 0.6F ? rgb_grey(1) : rgb_grey(0.1F);
}

/* The same step in linear light, which is plain in the dark and hardly seen in the light. */
static Rgb two_steps(Vec2 p) {
    return rgb_grey((p.y < 64 ? 0.002F : 0.8F) + (p.x > 101 ? 0.02F : 0));
}

static void trace(const void *context, const Vec2 *points, size_t count, float footprint, Rgb *colors_out) {
    (void)footprint;
    rays_traced += count;
    for (size_t i = 0; i < count; i++)
        colors_out[i] = ((const Canvas *)context)->formula(points[i]);
}

static void paint_sized(Canvas *canvas, Formula *formula, Sampling sampling, size_t rays, Pool *pool, int width,
                        int height) {
    arena_free(&canvas->arena);
    canvas->formula = formula;
    canvas->picture = image_create(&canvas->arena, width, height);
    sampler_init(&canvas->sampler, width, height, pool, &canvas->arena);
    rays_traced = 0;
    canvas->report = sampler_sample(&canvas->sampler, (Source){trace, canvas, QUALITY_FINAL, kernel}, sampling,
                                    (Budget){rays, INFINITY});
    assert_int_equal(canvas->report.rays, rays_traced);
    sampler_resolve(&canvas->sampler, false, &canvas->picture);
}

static Canvas first, second;

static void paint(Canvas *canvas, Formula *formula, Sampling sampling, size_t rays) {
    paint_sized(canvas, formula, sampling, rays, NULL, WIDTH, HEIGHT);
}

static double error_of(const Canvas *canvas) {
    double sum = 0;
    for (int y = 0; y < canvas->picture.height; y++)
        for (int x = 0; x < canvas->picture.width; x++)
            sum += lab_distance2(lab_from_rgb(image_row(&canvas->picture, y)[x]),
                                 lab_from_rgb(canvas->formula((Vec2){(float)x + 0.5F, (float)y + 0.5F})));
    return sqrt(sum / (double)image_area(&canvas->picture));
}

TEST(a_flat_picture_is_never_split_and_a_ramp_is_filled_smoothly) {
    paint(&first, flat, (Sampling){.threshold = 0.5F}, POINTS);
    assert_int_equal(first.report.regions, 7 * 5);
    assert_int_equal(first.report.rays, 8 * 6); /* shared corners */
    assert_near(error_of(&first), 0, 1e-3);
    paint(&first, ramp, (Sampling){.threshold = 50}, POINTS);
    assert_near(error_of(&first), 0, 0.1); /* the fill is straight in the root of the light, and this in the light */
    paint(&second, ramp, (Sampling){.threshold = 50, .fill = FILL_FLAT}, POINTS);
    assert_true(error_of(&second) > 1);
    assert_memory_equal(&image_row(&second.picture, 0)[0], &image_row(&second.picture, 31)[31], sizeof(Rgb));
}

TEST(variance_is_judged_in_lab_and_not_in_light) {
    paint(&first, two_steps, (Sampling){.threshold = 2}, POINTS);
    int dark = 0;
    int light = 0;
    const TileGrid *grid = &first.sampler.subdivision.grid;
    for (const Point *point = grid->points; point < grid->points + grid->sample_count; point++) {
        const bool is_at_step = point->x >= 100 && point->x <= 102;
        dark += is_at_step && point->y < 48;
        light += is_at_step && point->y >= 100;
    }
    assert_true(dark >= 4);
    assert_int_equal(light, 0);
}

TEST(both_controls_buy_rays_and_quality_with_every_pattern_and_fill) {
    for (int kind = 0; kind < PATTERN_COUNT * FILL_COUNT; kind++) {
        Sampling sampling = {.pattern = (Pattern)(kind / FILL_COUNT),
                             .fill = (Fill)(kind % FILL_COUNT),
                             .region_rays = 6,
                             .threshold = 30};
        paint(&first, disc, sampling, POINTS);
        sampling.region_rays = 25;
        paint(&second, disc, sampling, POINTS);
        assert_true(second.report.rays > first.report.rays * 3 / 2);
        sampling.region_rays = 6;
        sampling.threshold = 1;
        paint(&second, disc, sampling, POINTS);
        assert_true(second.report.rays > first.report.rays && error_of(&second) < error_of(&first) / 3);
    }
}

TEST(budgets_are_spent_and_never_passed) {
    for (size_t rays = 150; rays < POINTS / 2; rays = rays * 5 / 4)
        for (SamplerKind kind = SAMPLER_ADAPTIVE; kind <= SAMPLER_UNIFORM; kind++) {
            paint(&first, disc, (Sampling){.kind = kind}, rays);
            assert_in_range(first.report.rays,
                            kind == SAMPLER_GRID      ? 1
                            : kind == SAMPLER_UNIFORM ? rays * 9 / 10
                                                      : rays,
                            rays);
        }
}

TEST(subdivision_beats_an_even_grid_and_follows_a_thin_line) {
    paint(&first, disc, (Sampling){0}, POINTS / 10);
    paint(&second, disc, (Sampling){.kind = SAMPLER_UNIFORM}, POINTS / 10);
    assert_true(error_of(&first) < error_of(&second) / 4);
    paint(&first, thin_line, (Sampling){0}, POINTS / 10);
    for (int x = 0; x < WIDTH; x++)
        CHECK(image_row(&first.picture, (int)(40.3F + ((float)x + 0.5F) / 30))[x][0] > 0.5F, "the line has a gap at %d",
              x);
}

TEST(the_grid_sampler_traces_a_quarter_and_the_edges) {
    paint(&first, flat, (Sampling){.kind = SAMPLER_GRID}, POINTS);
    assert_int_equal(first.report.rays, (WIDTH / 2 + 1) * (HEIGHT / 2 + 1));
    paint(&first, disc, (Sampling){.kind = SAMPLER_GRID}, POINTS);
    assert_in_range(first.report.rays, POINTS / 4, POINTS * 3 / 10);
    assert_near(error_of(&first), 0, 0.05);
}

TEST(many_samples_give_an_edge_its_coverage) {
    paint(&first, disc, (Sampling){.kind = SAMPLER_FULL, .samples = 16}, 0);
    assert_int_equal(first.report.rays, 16 * POINTS);
    double area = 0;
    for (size_t i = 0; i < POINTS; i++)
        area += (0.5 - first.picture.pixels[i][2]) / 0.4;
    assert_near(area, PI * 41 * 41, 2);
}

TEST(pictures_are_the_same_at_any_thread_count_and_any_size_works) {
    static const int SIZES[][2] = {{1, 1}, {4, 8}, {63, 65}, {128, 64}, {3, 200}, {WIDTH, HEIGHT}};
    Error error;
    Pool *pool = pool_create(5, &error);
    for (size_t size = 0; size < COUNT_OF(SIZES); size++)
        for (int i = 0; i < SAMPLER_KIND_COUNT + 2; i++) {
            const Sampling sampling =
                i < SAMPLER_KIND_COUNT
                    ? (Sampling){.kind = (SamplerKind)i}
                    : (Sampling){.pattern = (Pattern)(i - SAMPLER_KIND_COUNT + 1), .fill = (Fill)(i % 2)};
            paint_sized(&first, disc, sampling, 2000, NULL, SIZES[size][0], SIZES[size][1]);
            paint_sized(&second, disc, sampling, 2000, pool, SIZES[size][0], SIZES[size][1]);
            assert_memory_equal(first.picture.pixels, second.picture.pixels, image_area(&first.picture) * sizeof(Rgb));
            assert_true(error_of(&first) < 12);
        }
    pool_destroy(pool);
}

TEST(every_sampler_settles_on_the_same_picture) {
    paint(&first, disc, (Sampling){.kind = SAMPLER_FULL}, 0);
    sampler_refine(&first.sampler, (Source){trace, &first, QUALITY_FINAL, kernel}, (Budget){SIZE_MAX, INFINITY});
    sampler_resolve(&first.sampler, false, &first.picture);
    assert_true(error_of(&first) > 0.5); /* as its edge is now anti-aliased */
    for (SamplerKind kind = SAMPLER_ADAPTIVE; kind <= SAMPLER_UNIFORM; kind++) {
        paint(&second, disc, (Sampling){.kind = kind}, 900);
        while (!sampler_is_settled(&second.sampler))
            assert_in_range(sampler_refine(&second.sampler, (Source){trace, &second, QUALITY_FINAL, kernel},
                                           (Budget){900, INFINITY}),
                            0, 900 + BLOCK_PIXELS * EDGE_SAMPLES);
        sampler_resolve(&second.sampler, false, &second.picture);
        assert_memory_equal(first.picture.pixels, second.picture.pixels, POINTS * sizeof(Rgb));
    }
}

/* A normal, and an offset from the middle of the picture. */
static Vec3 line;

static float distance_from_line(Vec2 p) {
    return (p.x - WIDTH / 2.0F) * line.x + (p.y - HEIGHT / 2.0F) * line.y - line.z;
}

static Rgb straight_edge(Vec2 p) {
    return distance_from_line(p) > 0 ? rgb(0.8F, 0.7F, 0.2F) : rgb(0.05F, 0.1F, 0.4F);
}

/* The top of the picture has enough noise to use up any budget, so the line has to compete for its rays. */
static Rgb line_beside_noise(Vec2 p) {
    return fabsf(distance_from_line(p)) < 1 ? rgb_grey(0.9F)
           : p.y < 24                       ? rgb_grey(0.15F + 0.1F * sinf(p.x * p.y))
                                            : rgb(0.05F, 0.2F, 0.5F);
}

static void choose_line(Random *random) {
    const float angle = random_between(random, 0, PI);
    line = vec3(cosf(angle), sinf(angle), random_between(random, -20, 20));
}

TEST(a_straight_edge_is_drawn_straight_from_few_rays) {
    Random random = {3, 0};
    for (int i = 0; i < 20; i++) {
        choose_line(&random);
        paint(&first, straight_edge, (Sampling){0}, POINTS / 50);
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < WIDTH; x++) {
                const float distance = distance_from_line((Vec2){(float)x + 0.5F, (float)y + 0.5F});
                CHECK(fabsf(distance) < 1.5F || (image_row(&first.picture, y)[x][0] > 0.3F) == (distance > 0),
                      "edge %d strays to %d, %d", i, x, y);
            }
    }
}

TEST(thin_lines_are_followed_at_any_angle) {
    Random random = {5, 0};
    int pixels = 0;
    int gaps = 0;
    for (int i = 0; i < 40; i++) {
        choose_line(&random);
        paint(&first, line_beside_noise, (Sampling){0}, POINTS / 16);
        for (int y = 32; y < HEIGHT; y++)
            for (int x = 0; x < WIDTH; x++) {
                const bool is_on_line = fabsf(distance_from_line((Vec2){(float)x + 0.5F, (float)y + 0.5F})) < 0.5F;
                pixels += is_on_line;
                gaps += is_on_line && image_row(&first.picture, y)[x][0] < 0.2F;
            }
    }
    CHECK(gaps < pixels / 12, "%d of the lines' %d pixels are missing", gaps, pixels);
}

static Rgb disc_on_nothing(Vec2 p) {
    return hypotf(p.x - 90, p.y - 70) < 41 ? rgb_grey(0.5F) : (Rgb){0, 0, 0, 1};
}

TEST(transparency_fades_with_the_colour_and_leaves_no_fringe) {
    paint(&first, disc_on_nothing, (Sampling){0}, POINTS / 50);
    for (size_t i = 0; i < POINTS; i++)
        assert_near(first.picture.pixels[i][1], 0.5 * (1 - first.picture.pixels[i][3]), 1e-5);
    paint(&first, disc, (Sampling){0}, POINTS / 50);
    for (size_t i = 0; i < POINTS; i++)
        assert_true(first.picture.pixels[i][3] == 0);
}

/* Rounding may tip a choice, after which the two spend some rays differently. */
TEST(every_kernel_draws_what_the_plain_one_does) {
    static const Sampling SAMPLINGS[] = {{0}, {.threshold = 1}, {.pattern = PATTERN_CIRCLE}, {.kind = SAMPLER_GRID}};
    for (size_t i = 0; i < COUNT_OF(SAMPLINGS); i++) {
        kernel = KERNEL_PLAIN;
        paint(&first, disc, SAMPLINGS[i], POINTS / 6);
        for (kernel = KERNEL_SSE4; kernel < KERNEL_KIND_COUNT; kernel++) {
            if (kernel_kind_resolve(kernel) != kernel)
                continue;
            paint(&second, disc, SAMPLINGS[i], POINTS / 6);
            assert_near((double)second.report.rays, (double)first.report.rays, 0.02 * (double)first.report.rays);
            assert_near(image_mean_distance2(&first.picture, &second.picture), 0, 0.25);
        }
    }
    kernel = KERNEL_AUTO;
}

static bool is_on_edge(const Image *picture, int x, int y, float contrast) {
    const Lab own = lab_from_rgb(image_row(picture, y)[x]);
    float most = 0;
    for (int i = 0; i < 4; i++) {
        const int other_x = clamp_i(x + (i == 0) - (i == 1), 0, picture->width - 1);
        const int other_y = clamp_i(y + (i == 2) - (i == 3), 0, picture->height - 1);
        most = max_f(most, lab_distance2(own, lab_from_rgb(image_row(picture, other_y)[other_x])));
    }
    return most > square(contrast);
}

TEST(every_kernel_finds_the_edges_that_a_loop_over_pixels_does) {
    Arena arena = {0};
    const Image picture = image_create(&arena, 131, 70);
    Random random = {7, 0};
    for (size_t i = 0; i < image_area(&picture); i++)
        picture.pixels[i] = rgb_grey(random_between(&random, 0, 1) < 0.1F ? 0.8F : 0.2F);
    for (KernelKind kind = KERNEL_PLAIN; kind < KERNEL_KIND_COUNT; kind++)
        for (int tile = 0; tile < 6 && kernel_kind_resolve(kind) == kind; tile++) {
            const Point origin = {tile % 3 * TILE_SIZE, tile / 3 * TILE_SIZE};
            uint64_t rows[TILE_SIZE];
            sample_kernel_find(kind).find_edges(&picture, origin, 3, rows);
            for (int y = origin.y; y < min_i(origin.y + TILE_SIZE, picture.height); y++)
                for (int x = origin.x; x < min_i(origin.x + TILE_SIZE, picture.width); x++)
                    assert_int_equal(rows[y - origin.y] >> (x - origin.x) & 1, is_on_edge(&picture, x, y, 3));
        }
    arena_free(&arena);
}

TEST(no_pixel_is_traced_twice_and_a_full_budget_traces_each) {
    static bool is_traced[HEIGHT + TILE_SIZE][WIDTH + TILE_SIZE];
    paint(&first, line_beside_noise, (Sampling){0}, POINTS * 9 / 10);
    const TileGrid *grid = &first.sampler.subdivision.grid;
    for (const Point *point = grid->points; point < grid->points + grid->sample_count; point++) {
        assert_false(is_traced[point->y][point->x]);
        is_traced[point->y][point->x] = true;
    }
    paint(&first, disc, (Sampling){0}, POINTS);
    assert_int_equal(first.report.rays, POINTS);
    assert_near(error_of(&first), 0, 1e-6);
}

static Rgb disc_and_dot(Vec2 p) {
    return hypotf(p.x - 170, p.y - 110) < 9 ? rgb_grey(0) : disc(p);
}

TEST(a_change_in_one_place_does_not_make_the_rest_shimmer) {
    paint(&first, disc, (Sampling){0}, POINTS / 8);
    paint(&second, disc_and_dot, (Sampling){0}, POINTS / 8);
    first.picture.width = second.picture.width = 150;
    assert_near(image_mean_distance2(&first.picture, &second.picture), 0, 0.01);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_flat_picture_is_never_split_and_a_ramp_is_filled_smoothly),
        cmocka_unit_test(variance_is_judged_in_lab_and_not_in_light),
        cmocka_unit_test(both_controls_buy_rays_and_quality_with_every_pattern_and_fill),
        cmocka_unit_test(budgets_are_spent_and_never_passed),
        cmocka_unit_test(subdivision_beats_an_even_grid_and_follows_a_thin_line),
        cmocka_unit_test(the_grid_sampler_traces_a_quarter_and_the_edges),
        cmocka_unit_test(many_samples_give_an_edge_its_coverage),
        cmocka_unit_test(pictures_are_the_same_at_any_thread_count_and_any_size_works),
        cmocka_unit_test(every_sampler_settles_on_the_same_picture),
        cmocka_unit_test(a_straight_edge_is_drawn_straight_from_few_rays),
        cmocka_unit_test(thin_lines_are_followed_at_any_angle),
        cmocka_unit_test(transparency_fades_with_the_colour_and_leaves_no_fringe),
        cmocka_unit_test(every_kernel_draws_what_the_plain_one_does),
        cmocka_unit_test(every_kernel_finds_the_edges_that_a_loop_over_pixels_does),
        cmocka_unit_test(no_pixel_is_traced_twice_and_a_full_budget_traces_each),
        cmocka_unit_test(a_change_in_one_place_does_not_make_the_rest_shimmer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
