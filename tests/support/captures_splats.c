#include "base/random.h"
#include "support/captures.h"
#include "support/check.h"

#define HARMONIC_0 0.28209479F

Gaussian export_shape_of(size_t index) {
    Random random = {(uint32_t)index, 0};
    Gaussian shape = {{random_between(&random, 0.02F, 0.1F), random_between(&random, 0.02F, 0.1F),
                       random_between(&random, 0.004F, 0.02F)},
                      random_between(&random, 0.1F, 0.95F),
                      {0}};
    float length2 = 0;
    for (int i = 0; i < 4; i++)
        length2 += square(shape.rotation[i] = random_between(&random, i ? -1 : 0.4F, 1));
    for (int i = 0; i < 4; i++)
        shape.rotation[i] /= sqrtf(length2);
    return shape;
}

float export_harmonic_of(size_t index, size_t channel, size_t harmonic) {
    return 0.4F * unit_from_bits(hash_pair((uint32_t)index, (uint32_t)(16 * channel + harmonic))) - 0.2F;
}

static float channel_of(const Export *mesh, size_t index, size_t channel) {
    return (float)((const uint8_t *)&mesh->colors[index])[channel] / 255;
}

static uint64_t quantized(float share, int bits) {
    return (uint64_t)lroundf(saturate(share) * (float)((1 << bits) - 1));
}

static void put_ply_splats(FILE *file, const Export *mesh, bool is_text) {
    static const char *const STEMS[] = {"f_dc", "f_rest", "scale", "rot"};
    static const int COUNTS[] = {3, 45, 3, 4};
    fprintf(
        file,
        "ply\nformat %s 1.0\nelement vertex %zu\nproperty float x\nproperty float y\nproperty float z\nproperty float opacity\n",
        is_text ? "ascii" : "binary_little_endian", mesh->vertex_count);
    for (int stem = 0; stem < 4; stem++)
        for (int i = 0; i < COUNTS[stem]; i++)
            fprintf(file, "property float %s_%d\n", STEMS[stem], i);
    fputs("end_header\n", file);
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        const Gaussian shape = export_shape_of(i);
        float numbers[59] = {mesh->positions[i].x, mesh->positions[i].y, mesh->positions[i].z,
                             -logf(1 / shape.opacity - 1)};
        for (size_t k = 0; k < 3; k++) {
            numbers[4 + k] = (channel_of(mesh, i, k) - 0.5F) / HARMONIC_0;
            numbers[52 + k] = logf(vec3_axis(shape.scale, (int)k));
        }
        for (size_t k = 0; k < 45; k++)
            numbers[7 + k] = export_harmonic_of(i, k / 15, 1 + k % 15);
        for (size_t k = 0; k < 4; k++)
            numbers[55 + k] = 1.7F * shape.rotation[k];
        for (size_t k = 0; k < COUNT_OF(numbers); k++)
            if (is_text)
                fprintf(file, "%.9g%c", numbers[k], k + 1 < COUNT_OF(numbers) ? ' ' : '\n');
            else
                put_bytes(file, bits_of_float(numbers[k]), 4);
    }
}

void export_splat_ply(FILE *file, const Export *mesh) {
    put_ply_splats(file, mesh, false);
}

void export_splat_ply_text(FILE *file, const Export *mesh) {
    put_ply_splats(file, mesh, true);
}

static int largest_of(const float q[4]) {
    int largest = 0;
    for (int i = 1; i < 4; i++)
        largest = fabsf(q[i]) > fabsf(q[largest]) ? i : largest;
    return largest;
}

static uint64_t packed_11_10_11(Vec3 shares) {
    return quantized(shares.x, 11) << 21 | quantized(shares.y, 10) << 11 | quantized(shares.z, 11);
}

/* Each chunk has a range of its own for positions, which must lie within 2 of the origin. */
static void put_compressed_splat(FILE *file, const Export *mesh, size_t index) {
    const Gaussian shape = export_shape_of(index);
    const float reach = 2 + floorf((float)index / 256);
    put_bytes(file, packed_11_10_11(vec3_along(vec3_splat(0.5F), mesh->positions[index], 0.5F / reach)), 4);
    const int largest = largest_of(shape.rotation);
    uint64_t word = largest;
    for (int i = 0; i < 4; i++)
        if (i != largest)
            word =
                word << 10 | quantized(copysignf(sqrtf(0.5F), shape.rotation[largest]) * shape.rotation[i] + 0.5F, 10);
    put_bytes(file, word, 4);
    put_bytes(
        file,
        packed_11_10_11(vec3(logf(shape.scale.x) / 8 + 1, logf(shape.scale.y) / 8 + 1, logf(shape.scale.z) / 8 + 1)),
        4);
    const Srgb8 color = mesh->colors[index];
    put_bytes(file, (uint64_t)color.r << 24 | color.g << 16 | color.b << 8 | quantized(shape.opacity, 8), 4);
}

void export_compressed_ply(FILE *file, const Export *mesh) {
    static const char *const RANGES[] = {"min_", "max_", "min_scale_", "max_scale_"};
    const size_t chunks = groups_of(mesh->vertex_count, 256);
    fprintf(file, "ply\nformat binary_little_endian 1.0\nelement chunk %zu\n", chunks);
    for (int i = 0; i < 12; i++)
        fprintf(file, "property float %s%c\n", RANGES[i / 3], 'x' + i % 3);
    fprintf(file,
            "element vertex %zu\nproperty uint packed_position\nproperty uint packed_rotation\n"
            "property uint packed_scale\nproperty uint packed_color\nelement sh %zu\n",
            mesh->vertex_count, mesh->vertex_count);
    for (int i = 0; i < 45; i++)
        fprintf(file, "property uchar f_rest_%d\n", i);
    fputs("end_header\n", file);
    for (size_t chunk = 0; chunk < chunks; chunk++)
        for (int i = 0; i < 12; i++)
            put_bytes(file, bits_of_float((float[]){-2 - (float)chunk, 2 + (float)chunk, -8, 0}[i / 3]), 4);
    for (size_t i = 0; i < mesh->vertex_count; i++)
        put_compressed_splat(file, mesh, i);
    for (size_t i = 0; i < 45 * mesh->vertex_count; i++)
        put_bytes(file, (uint64_t)((export_harmonic_of(i / 45, i % 45 / 15, 1 + i % 15) / 8 + 0.5F) * 256), 1);
}

void export_splat(FILE *file, const Export *mesh) {
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        const Gaussian shape = export_shape_of(i);
        for (int k = 0; k < 6; k++)
            put_bytes(file, bits_of_float(vec3_axis(k < 3 ? mesh->positions[i] : shape.scale, k % 3)), 4);
        fwrite(&mesh->colors[i], 3, 1, file);
        put_bytes(file, quantized(shape.opacity, 8), 1);
        for (int k = 0; k < 4; k++)
            put_bytes(file, (uint64_t)min_f(128.5F + 128 * shape.rotation[k], 255), 1);
    }
}

static void put_spz_rotation(FILE *file, const float wxyz[4], int version) {
    const float q[4] = {wxyz[1], wxyz[2], wxyz[3], wxyz[0]};
    const int largest = largest_of(q);
    uint64_t word = largest;
    for (int i = 0; i < 4; i++)
        if (version == 2 && i < 3)
            put_bytes(file, quantized((q[i] + 1) / 2, 8), 1);
        else if (i != largest)
            word = word << 10 | (uint64_t)(q[i] * q[largest] < 0) << 9 | quantized(fabsf(q[i]) * sqrtf(2), 9);
    put_bytes(file, word, version == 2 ? 0 : 4);
}

static void put_spz_entry(FILE *file, const Export *mesh, size_t index, int array, int version) {
    const Gaussian shape = export_shape_of(index);
    for (int k = 0; k < 3; k++)
        if (array == 0)
            put_bytes(file, (uint64_t)lroundf(4096 * vec3_axis(mesh->positions[index], k)), 3);
        else if (array == 2)
            put_bytes(file, quantized((channel_of(mesh, index, k) - 0.5F) / HARMONIC_0 * 0.15F + 0.5F, 8), 1);
        else if (array == 3)
            put_bytes(file, (uint64_t)lroundf((logf(vec3_axis(shape.scale, k)) + 10) * 16), 1);
    if (array == 1)
        put_bytes(file, quantized(shape.opacity, 8), 1);
    if (array == 4)
        put_spz_rotation(file, shape.rotation, version);
    for (size_t k = 0; k < 45 && array == 5; k++)
        put_bytes(file, (uint64_t)lroundf(128 + 128 * export_harmonic_of(index, k % 3, 1 + k / 3)), 1);
}

/* A Zstandard frame may hold one raw block, of up to 128 KiB. */
static void put_spz(FILE *file, const Export *mesh, int version) {
    static const size_t SIZES[] = {9, 1, 3, 3, 4, 45};
    fputs("NGSP", file);
    put_bytes(file, version | (uint64_t)mesh->vertex_count << 32, 8);
    put_bytes(file, 3 | 12 << 8 | (version == 4 ? 6 << 24 | 32ULL << 32 : 0), version == 4 ? 20 : 4);
    for (int array = 0; array < 6 && version == 4; array++) {
        put_bytes(file, SIZES[array] * mesh->vertex_count + 12, 8);
        put_bytes(file, SIZES[array] * mesh->vertex_count, 8);
    }
    for (int array = 0; array < 6; array++) {
        const uint64_t size = SIZES[array] * mesh->vertex_count;
        put_bytes(file, 0xA0FD2FB528, version == 4 ? 5 : 0);
        put_bytes(file, size | (size << 3 | 1) << 32, version == 4 ? 7 : 0);
        for (size_t i = 0; i < mesh->vertex_count; i++)
            put_spz_entry(file, mesh, i, array, version);
    }
}

void export_spz_2(FILE *file, const Export *mesh) {
    put_spz(file, mesh, 2);
}

void export_spz_3(FILE *file, const Export *mesh) {
    put_spz(file, mesh, 3);
}

void export_spz_4(FILE *file, const Export *mesh) {
    put_spz(file, mesh, 4);
}
