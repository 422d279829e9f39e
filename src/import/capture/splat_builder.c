#include "import/capture/splat_builder.h"

#include "import/capture/records.h"
#include "import/capture/up_axis.h"

/* Of a splat's longest axis. A thinner one looks the same, and cannot be traced in floats. */
static const float THINNEST = 1e-3F;

bool splat_builder_start(SplatBuilder *splats, Model *model, size_t count, unsigned degree) {
    *splats = (SplatBuilder){.builder = {.model = model, .has_origin = true}, .in_file = count};
    Mesh *mesh = &splats->builder.mesh;
    if (count > MAX_SPLATS)
        return FAIL(model->error, "has %zu splats, more than the limit of %d", count, MAX_SPLATS);
    if (degree > MAX_HARMONIC_DEGREE)
        model_warn(model, "its spherical harmonics above degree %d are left out", MAX_HARMONIC_DEGREE);
    mesh->splats.degree = degree < MAX_HARMONIC_DEGREE ? degree : MAX_HARMONIC_DEGREE;
    return (ARRAY_RESERVE(mesh->positions, count) && ARRAY_RESERVE(mesh->colors, count) &&
            ARRAY_RESERVE(mesh->radii, count) && ARRAY_RESERVE(mesh->point_normals, count) &&
            ARRAY_RESERVE(mesh->splats.shapes, count) &&
            ARRAY_RESERVE(mesh->splats.harmonics, count * 3 * harmonic_count(mesh->splats.degree))) ||
           FAIL_MEMORY(model->error);
}

static Gaussian usable_shape(Gaussian shape) {
    float *q = shape.rotation;
    const float length = sqrtf(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    for (int i = 0; i < 4; i++)
        q[i] = length > 1e-15F && length < 1e15F ? q[i] / length : (float)(i == 0);
    shape.scale = vec3_max(vec3_abs(shape.scale), vec3_splat(max_f(THINNEST * vec3_max_abs(shape.scale), 1e-12F)));
    shape.opacity = saturate(shape.opacity);
    return shape;
}

static uint8_t code_of(float channel) {
    return (uint8_t)(saturate(channel) * 255 + 0.5F);
}

void splat_builder_add(SplatBuilder *splats, const Splat *splat) {
    Mesh *mesh = &splats->builder.mesh;
    if (!(vec3_length(splat->center) + vec3_length(splat->shape.scale) <= MESH_MAX_COORDINATE)) {
        splats->unusable++;
        return;
    }
    const Gaussian shape = usable_shape(splat->shape);
    const Affine axes = affine_of_quaternion(shape.rotation);
    const Vec3 scale = shape.scale;
    const float(*harmonics)[MAX_HARMONICS] = splat->harmonics;
    mesh->positions.items[mesh->positions.count++] = splat->center;
    mesh->splats.shapes.items[mesh->splats.shapes.count++] = shape;
    mesh->radii.items[mesh->radii.count++] = (scale.x + scale.y + scale.z) / 2;
    mesh->point_normals.items[mesh->point_normals.count++] = normal_pack(scale.x < min_f(scale.y, scale.z) ? axes.x
                                                                         : scale.y < scale.z               ? axes.y
                                                                                                           : axes.z);
    mesh->colors.items[mesh->colors.count++] =
        (VertexColor){{code_of(harmonics[0][0]), code_of(harmonics[1][0]), code_of(harmonics[2][0])}, true};
    const size_t count = harmonic_count(mesh->splats.degree);
    Harmonic *added = ARRAY_END(mesh->splats.harmonics);
    for (size_t channel = 0; channel < 3; channel++)
        for (size_t i = 0; i < count; i++) {
            const float steps = isnan(harmonics[channel][i]) ? 0 : harmonics[channel][i] * HARMONIC_ONE;
            *added++ = (Harmonic)clamp_f(steps + copysignf(0.5F, steps), -INT16_MAX, INT16_MAX);
        }
    mesh->splats.harmonics.count += 3 * count;
}

size_t splat_builder_step(SplatBuilder *splats) {
    return records_are_sampled(splats->builder.model, splats->in_file) ? splats->in_file / PREVIEW_RECORDS : 1;
}

/* The few splats of a preview grow, to cover the surfaces that all of them would. */
static void widen_subset(Mesh *mesh, size_t in_file) {
    const float factor = cbrtf((float)in_file / (float)max_size(mesh->positions.count, 1));
    for (size_t i = 0; i < mesh->splats.shapes.count; i++)
        mesh->splats.shapes.items[i].scale = vec3_scale(mesh->splats.shapes.items[i].scale, factor);
}

bool splat_builder_close(SplatBuilder *splats, UpAxis usual_up) {
    Model *model = splats->builder.model;
    if (splats->unusable > 0)
        model_warn(model, "%zu %s left out, for values that are not numbers or lie beyond %g", splats->unusable,
                   singular_or_plural(splats->unusable, "splat is", "splats are"), (double)MESH_MAX_COORDINATE);
    if (model->hints.is_subset)
        widen_subset(&splats->builder.mesh, splats->in_file);
    model->up = model->up ? model->up : up_axis_guess(&splats->builder.mesh, usual_up);
    return builder_close_model(&splats->builder);
}

void splat_builder_free(SplatBuilder *splats) {
    builder_free(&splats->builder);
}
