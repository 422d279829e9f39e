/* Fills in the table of albedos, by integrating the lobes themselves. */
#include "trace/kernel/albedo.h"

#include "trace/kernel/entries.h"

/* A Fibonacci lattice. */
enum { SAMPLES = 144, LATTICE_STEP = 89 };

static Lanes2 lattice_point(int index) {
    return (Lanes2){lanes_splat(((float)index + 0.5F) / SAMPLES),
                    lanes_splat(((float)(index * LATTICE_STEP % SAMPLES) + 0.25F) / SAMPLES)};
}

/* For a view at each lane's cosine: GGX's two shares, and sheen's albedo. */
static Lanes3 integrate(float roughness, Lanes cosine, bool with_sheen) {
    const Lanes3 normal = lanes3_splat(vec3(0, 0, 1));
    const Lanes3 to_eye = {lanes_sqrt(1 - cosine * cosine), lanes_splat(0), cosine};
    const Lanes alpha = lanes_splat(square(max_f(roughness, MIN_ROUGHNESS)));
    const Lanes inverse_pdf = 1 / ggx_pdf_factor(alpha * alpha, cosine);
    Lanes3 sum = lanes3_grey(0);
    for (int i = 0; i < SAMPLES; i++) {
        const Lanes2 at = lattice_point(i);
        const Lanes3 facet = ggx_sample_visible_normal(normal, to_eye, alpha, at);
        const Lanes cos_light = lanes_at_least(lanes3_reflect(lanes3_negate(to_eye), facet).z, 0);
        const Lanes weight = ggx_visibility(alpha * alpha, cosine, cos_light) * cos_light * inverse_pdf;
        const Lanes grazing = schlick_weight(lanes3_dot(to_eye, facet));
        sum.x += weight * (1 - grazing);
        sum.y += weight * grazing;
        if (!with_sheen)
            continue;
        const Lanes3 to_light = lanes3_about(normal, lanes_sqrt(1 - at.x * at.x), at.x, at.y); /* drawn evenly */
        const Lanes cos_half = lanes3_normalize(lanes3_add(to_eye, to_light)).z;
        sum.z += sheen_brdf(lanes_splat(roughness), cosine, at.x, cos_half) * at.x * (2 * PI);
    }
    return lanes3_scale(sum, lanes_splat(1.0F / SAMPLES));
}

void shader_fill_albedos(AlbedoTable *table, bool with_sheen) {
    for (int row = 0; row < ALBEDO_ROUGHNESSES; row++) {
        Vec3 nodes[ALBEDO_COSINES + 1];
        for (int first = 0; first < ALBEDO_COSINES; first += LANE_COUNT) {
            const Lanes root = lanes_from_ints(lanes_index() + first + 1) * (1.0F / ALBEDO_COSINES);
            const Lanes3 albedos = integrate((float)row / (ALBEDO_ROUGHNESSES - 1), root * root, with_sheen);
            for (int lane = 0; lane < LANE_COUNT; lane++)
                nodes[first + lane + 1] = lanes3_lane(albedos, lane);
        }
        nodes[0] = nodes[1]; /* no view is taken to graze more than that */
        table->means[row] = float4_splat(0);
        for (int i = 0; i < ALBEDO_COSINES; i++) {
            const Vec3 low = nodes[i];
            const Vec3 high = nodes[i + 1];
            table->ggx[row * ALBEDO_COSINES + i] = (Float4){low.x, low.y, high.x, high.y};
            table->sheen[row * ALBEDO_COSINES + i] = (Float4){low.z, 0, high.z, 0};
            const float share =
                square(square((float)(i + 1) / ALBEDO_COSINES)) - square(square((float)i / ALBEDO_COSINES));
            table->means[row] += (Float4){low.x + high.x, low.y + high.y, low.z + high.z, 0} * (share / 2);
        }
    }
}
