/* The BSDF against the laws that any must obey. These call the plain copy, and test_shader_sets holds the rest to it.
 */
#include "base/random.h"
#include "support/check.h"
#include "support/materials.h"
#include "support/view.h"
#include "trace/kernel/bsdf.h"
#include "trace/kernel/sampling.h"

enum { SAMPLES = 1 << 14, HEIGHTS = 16, TURNS = 16, BINS = HEIGHTS * TURNS, STEPS_A_BIN = 12 };

static const float VIEW_COSINES[] = {0.95F, 0.6F, 0.2F};

/* Box i has material i, and its top is at y = 0 about x = 4 i. */
static View view;

static void open_boxes(Rgb color) {
    char text[4096] = "";
    for (int i = 0; i < SAMPLE_MATERIAL_COUNT; i++)
        snprintf(text + strlen(text), sizeof text - strlen(text),
                 "material m%d {} box { min %d -2 -1 max %d 0 1 material m%d } ", i, 4 * i - 1, 4 * i + 1, i);
    view_open(&view, text, 0);
    for (size_t i = 0; i < SAMPLE_MATERIAL_COUNT; i++)
        view.scene.materials.items[view.scene.contents.objects.items[i].material] = sample_material(i, color);
    view_refresh(&view);
}

static Vec3 direction_at(float height, float turn) {
    const float ring = sqrtf(1 - height * height);
    return vec3(ring * cosf(2 * PI * turn), height, ring * sinf(2 * PI * turn));
}

static Bsdf bsdf_of(int index, Vec3 to_eye, bool from_inside) {
    const RayPacket rays = {lanes3_splat(vec3_add(vec3(4 * (float)index, 0, 0), to_eye)),
                            lanes3_splat(vec3_scale(to_eye, -1))};
    const HitPacket hits = {.instance = ints_splat(index), .distance = lanes_splat(1)};
    SurfacePacket surfaces;
    MaterialPacket materials;
    Bsdf bsdf;
    surfaces_at(&view.world, &rays, &hits, ~lanes_none(), &surfaces);
    materials_at(&view.world, &surfaces, lanes_splat(0), lanes_none(), &materials);
    bsdf_init(view.world.albedos, &materials, lanes3_splat(to_eye), lanes_all_if(from_inside), &bsdf);
    return bsdf;
}

static double sum_of(Lanes lanes) {
    return (double)lanes[0] + lanes[1] + lanes[2] + lanes[3];
}

static BsdfSample evenly_sampled(const Bsdf *bsdf, int first) {
    const SobolPacket sequence = {{7, 7, 7, 7}, (LaneUints)(lanes_index() + first)};
    return bsdf_sample(bsdf, sobol_2d(&sequence, ints_splat(0)), sobol_2d(&sequence, ints_splat(1)), lanes_none());
}

static double sampled_albedo(const Bsdf *bsdf) {
    double sum = 0;
    for (int first = 0; first < SAMPLES; first += LANE_COUNT)
        sum += sum_of(evenly_sampled(bsdf, first).weight.y);
    return sum / SAMPLES;
}

/* A layer hides what is under it from the worse of the two directions, so it loses a little. */
TEST(a_white_material_gives_back_all_the_light_of_a_furnace) {
    open_boxes(rgb_grey(1));
    for (int i = 0; i < SAMPLE_MATERIAL_COUNT; i++)
        for (size_t k = 0; k < COUNT_OF(VIEW_COSINES); k++) {
            const Bsdf bsdf = bsdf_of(i, direction_at(VIEW_COSINES[k], 0), k == 1);
            const double albedo = sampled_albedo(&bsdf);
            CHECK(albedo < 1.015 && albedo > (bsdf.features & FEATURE_LAYERS ? 0.85 : 0.985), "%s at %g: %g",
                  sample_material((size_t)i, rgb_grey(1)).name, VIEW_COSINES[k], albedo);
        }
    view_close(&view);
}

/* The deterministic tracer lights the lobes by these albedos. */
TEST(the_stated_albedos_are_those_of_the_lobes) {
    open_boxes(rgb(0.9F, 0.5F, 0.1F));
    for (int i = 0; i < SAMPLE_MATERIAL_COUNT; i++)
        for (size_t k = 0; k < COUNT_OF(VIEW_COSINES) && sample_material((size_t)i, rgb_grey(1)).glass == 0; k++) {
            const Bsdf bsdf = bsdf_of(i, direction_at(VIEW_COSINES[k], 0), false);
            const double stated = bsdf.matte_albedo.y[0] + bsdf.straight.y[0] +
                                  (bsdf.features & FEATURE_GLOSS ? bsdf.base.albedo.y[0] : 0) +
                                  (bsdf.features & FEATURE_LAYERS ? bsdf.layers.clearcoat.albedo.y[0] : 0);
            const double albedo = sampled_albedo(&bsdf);
            CHECK(fabs(stated / albedo - 1) < (bsdf.features & FEATURE_LAYERS ? 0.06 : 0.015), "%s at %g: %g, not %g",
                  sample_material((size_t)i, rgb_grey(1)).name, VIEW_COSINES[k], stated, albedo);
        }
    view_close(&view);
}

static double bare_value(int index, Vec3 to_eye, Vec3 to_light) {
    const Bsdf bsdf = bsdf_of(index, to_eye, false);
    const Lanes3 direction = lanes3_splat(to_light);
    const BsdfValue value = bsdf_eval(&bsdf, &direction, lanes_splat(0));
    return (value.matte.y[0] + value.gloss.y[0]) / to_light.y;
}

TEST(the_eye_and_the_light_can_change_places) {
    open_boxes(rgb(0.9F, 0.5F, 0.1F));
    Random random = {1, 0};
    for (int i = 0; i < SAMPLE_MATERIAL_COUNT; i++)
        for (int trial = 0; trial < 200 && sample_material((size_t)i, rgb_grey(1)).glass == 0; trial++) {
            const Vec3 a = direction_at(random_between(&random, 0.02F, 1), random_between(&random, 0, 1));
            const Vec3 b = direction_at(random_between(&random, 0.02F, 1), random_between(&random, 0, 1));
            assert_near(bare_value(i, a, b), bare_value(i, b, a), 1e-3 * bare_value(i, a, b));
        }
    view_close(&view);
}

/* Head on, D is 1 / (pi alpha^2) and nothing is masked. */
TEST(a_highlight_has_the_peak_of_the_ggx_distribution) {
    open_boxes(rgb_grey(1));
    const Vec3 up = {0, 1, 0};
    const Bsdf bsdf = bsdf_of(2, up, false);
    const Lanes3 direction = lanes3_splat(up);
    assert_near(bsdf_eval(&bsdf, &direction, lanes_splat(0)).gloss.y[0], 1 / (4 * M_PI * pow(0.2, 4)), 0.01);
    view_close(&view);
}

/* The bins are equal in solid angle, and the mirrored direction lies well inside one. */
static void integrate_pdf(const Bsdf *bsdf, double expected_out[BINS]) {
    for (int bin = 0; bin < BINS; bin++) {
        expected_out[bin] = 0;
        for (int first = 0; first < STEPS_A_BIN * STEPS_A_BIN; first += LANE_COUNT) {
            const LaneInts step = lanes_index() + first;
            const Lanes height = (lanes_from_ints(bin / TURNS * STEPS_A_BIN + step / STEPS_A_BIN) + 0.5F) *
                                     (2.0F / (HEIGHTS * STEPS_A_BIN)) -
                                 1;
            const Lanes2 ring = lanes_on_circle(
                lanes_sqrt(1 - height * height),
                (lanes_from_ints(bin % TURNS * STEPS_A_BIN + step % STEPS_A_BIN) + 0.5F) / (TURNS * STEPS_A_BIN));
            const BsdfPdf pdf = bsdf_pdf(bsdf, &(Lanes3){ring.x, height, ring.y});
            expected_out[bin] +=
                sum_of(pdf.matte + pdf.gloss) * 4 * M_PI * SAMPLES / (BINS * STEPS_A_BIN * STEPS_A_BIN);
        }
    }
}

static void count_samples(const Bsdf *bsdf, Random *random, double observed_out[BINS]) {
    memset(observed_out, 0, BINS * sizeof *observed_out);
    for (int first = 0; first < SAMPLES; first += LANE_COUNT) {
        Lanes numbers[4];
        for (int i = 0; i < 4 * LANE_COUNT; i++)
            numbers[i / LANE_COUNT][i % LANE_COUNT] = random_between(random, 0, 1);
        const BsdfSample sample =
            bsdf_sample(bsdf, (Lanes2){numbers[0], numbers[1]}, (Lanes2){numbers[2], numbers[3]}, lanes_none());
        for (int lane = 0; lane < LANE_COUNT; lane++) {
            const Vec3 direction = lanes3_lane(sample.direction, lane);
            const int row = clamp_i((int)((direction.y + 1) / 2 * HEIGHTS), 0, HEIGHTS - 1);
            const int column = (int)((atan2f(direction.z, direction.x) / (2 * PI) + 1) * TURNS) % TURNS;
            observed_out[row * TURNS + column] += sample.pdf[lane] > 0;
        }
    }
}

/* Pearson's statistic, in standard deviations above its mean. Sparse bins are pooled. */
static double chi_square_excess(const double observed[BINS], const double expected[BINS]) {
    double statistic = 0;
    double pooled[2] = {0, 0};
    int degrees = 1;
    for (int bin = 0; bin < BINS; bin++)
        if (expected[bin] < 10) {
            pooled[0] += observed[bin];
            pooled[1] += expected[bin];
        } else {
            statistic += pow(observed[bin] - expected[bin], 2) / expected[bin];
            degrees++;
        }
    statistic += pow(pooled[0] - pooled[1], 2) / fmax(pooled[1], 5);
    return (statistic - degrees) / sqrt(2.0 * degrees);
}

TEST(samples_fall_as_the_pdf_says) {
    open_boxes(rgb(0.9F, 0.5F, 0.1F));
    Random random = {2, 0};
    double observed[BINS];
    double expected[BINS];
    for (int i = 0; i < SAMPLE_MATERIAL_COUNT; i++)
        for (int k = 0; k < 2; k++) {
            const Bsdf bsdf = bsdf_of(i, direction_at(k ? 0.44F : 0.69F, 0.03F), k);
            integrate_pdf(&bsdf, expected);
            count_samples(&bsdf, &random, observed);
            CHECK(chi_square_excess(observed, expected) < 4.5, "%s, view %d: %g",
                  sample_material((size_t)i, rgb_grey(1)).name, k, chi_square_excess(observed, expected));
        }
    const Bsdf matte = bsdf_of(0, vec3(0, 1, 0), false);
    const Bsdf metal = bsdf_of(4, vec3(0, 1, 0), false);
    integrate_pdf(&matte, expected);
    count_samples(&metal, &random, observed);
    assert_true(chi_square_excess(observed, expected) > 10); /* so the test can tell */
    view_close(&view);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_white_material_gives_back_all_the_light_of_a_furnace),
        cmocka_unit_test(the_stated_albedos_are_those_of_the_lobes),
        cmocka_unit_test(the_eye_and_the_light_can_change_places),
        cmocka_unit_test(a_highlight_has_the_peak_of_the_ggx_distribution),
        cmocka_unit_test(samples_fall_as_the_pdf_says),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
