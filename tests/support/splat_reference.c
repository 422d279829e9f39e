#include "support/splat_reference.h"

#include "support/check.h"

typedef struct SortedSplat {
    float depth;
    uint32_t index;
} SortedSplat;

SplatView splat_view_toward(Vec3 eye, Vec3 target, Vec3 up, float fov_degrees, int side) {
    const Vec3 forward = vec3_normalize(vec3_sub(target, eye));
    const Vec3 right = vec3_normalize(vec3_cross(forward, up));
    return (SplatView){
        eye, right, vec3_cross(forward, right), forward, (float)side / 2 / tanf(radians(fov_degrees / 2)), side};
}

Ray splat_view_ray(const SplatView *view, int x, int y) {
    const float middle = (float)(view->side - 1) / 2;
    const Vec3 across = vec3_along(vec3_scale(view->forward, view->focal), view->right, (float)x - middle);
    return (Ray){view->eye, vec3_normalize(vec3_along(across, view->down, (float)y - middle)), RAY_T_MAX};
}

/* From the associated Legendre polynomials, with Condon and Shortley's phase. */
static double real_harmonic(int degree, int order, Vec3 v) {
    const int m = abs(order);
    double before = 0;
    double legendre = 1;
    for (int k = 1; k <= m; k++)
        legendre *= -(2 * k - 1) * hypot((double)v.x, (double)v.y);
    for (int l = m + 1; l <= degree; l++) {
        const double next = ((2 * l - 1) * (double)v.z * legendre - (l + m - 1) * before) / (l - m);
        before = legendre;
        legendre = next;
    }
    const double norm = sqrt((2 * degree + 1) / (4 * M_PI) * tgamma(degree - m + 1) / tgamma(degree + m + 1));
    const double angle = m * atan2((double)v.y, (double)v.x);
    return norm * legendre * (order == 0 ? 1 : M_SQRT2 * (order > 0 ? cos(angle) : sin(angle)));
}

static Float4 color_of(const Mesh *mesh, size_t index, Vec3 direction) {
    const size_t count = harmonic_count(mesh->splats.degree);
    const Harmonic *red = &mesh->splats.harmonics.items[3 * count * index];
    Float4 color = {0};
    for (int degree = 0; degree <= (int)mesh->splats.degree; degree++)
        for (int order = -degree; order <= degree; order++, red++)
            color +=
                rgb(red[0], red[count], red[2 * count]) * (float)(degree ? real_harmonic(degree, order, direction) : 1);
    return float4_max(color / (float)HARMONIC_ONE, float4_splat(0));
}

static void draw_splat(const Mesh *mesh, size_t index, const SplatView *view, Float4 *pixels) {
    const Gaussian *shape = &mesh->splats.shapes.items[index];
    const Vec3 offset = vec3_sub(mesh->positions.items[index], view->eye);
    const float depth = vec3_dot(offset, view->forward);
    const Vec2 slope = {vec3_dot(offset, view->right) / depth, vec3_dot(offset, view->down) / depth};
    const Affine axes = affine_compose(affine_of_quaternion(shape->rotation),
                                       affine_scaling(vec3_scale(shape->scale, view->focal / depth), vec3_splat(0)));
    const Vec3 u = affine_covector(&axes, vec3_along(view->right, view->forward, -slope.x));
    const Vec3 v = affine_covector(&axes, vec3_along(view->down, view->forward, -slope.y));
    const double determinant = pow(vec3_length(vec3_cross(u, v)), 2);
    const Vec2 center = {slope.x * view->focal + (float)(view->side - 1) / 2,
                         slope.y * view->focal + (float)(view->side - 1) / 2};
    const Vec2 reach = {3.4F * vec3_length(u), 3.4F * vec3_length(v)};
    const Float4 color = color_of(mesh, index, vec3_normalize(offset));
    for (int y = max_i(floor_to_int(center.y - reach.y), 0);
         y <= min_i(floor_to_int(center.y + reach.y), view->side - 1); y++)
        for (int x = max_i(floor_to_int(center.x - reach.x), 0);
             x <= min_i(floor_to_int(center.x + reach.x), view->side - 1); x++) {
            const Vec3 w = vec3_sub(vec3_scale(v, (float)x - center.x), vec3_scale(u, (float)y - center.y));
            const float alpha =
                min_f(shape->opacity * (float)exp(-0.5 * vec3_dot(w, w) / (determinant + 1e-60)), 0.99F);
            Float4 *pixel = &pixels[y * view->side + x];
            if (alpha >= 1.0F / 255)
                *pixel += (color - (Float4){0, 0, 0, 1}) * (alpha * (*pixel)[3]);
        }
}

static int compare_depths(const void *a, const void *b) {
    const float first = ((const SortedSplat *)a)->depth;
    const float second = ((const SortedSplat *)b)->depth;
    return (first > second) - (first < second);
}

Float4 *splats_rasterize(const Mesh *mesh, const SplatView *view) {
    const size_t area = (size_t)view->side * view->side;
    SortedSplat *order = calloc(mesh->positions.count, sizeof *order);
    Float4 *pixels = calloc(area, sizeof *pixels);
    CHECK(order && pixels, "out of memory");
    for (size_t i = 0; i < area; i++)
        pixels[i][3] = 1;
    for (uint32_t i = 0; i < mesh->positions.count; i++)
        order[i] = (SortedSplat){vec3_dot(vec3_sub(mesh->positions.items[i], view->eye), view->forward), i};
    qsort(order, mesh->positions.count, sizeof *order, compare_depths);
    for (size_t i = 0; i < mesh->positions.count; i++)
        if (order[i].depth > 0)
            draw_splat(mesh, order[i].index, view, pixels);
    free(order);
    return pixels;
}

static Lab lab_of_display(Float4 value) {
    return lab_from_rgb(rgb(linear_from_srgb(saturate(value[0])), linear_from_srgb(saturate(value[1])),
                            linear_from_srgb(saturate(value[2]))));
}

/* The rays go in squares of 4x4, as a picture's do. */
double splats_mean_error(SplatBlender *blend, const SplatQuery *query, const SplatView *view, const Float4 *expected) {
    double sum = 0;
    double covered = 0;
    for (int square = 0; square < view->side * view->side / 16; square++) {
        const int left = 4 * square % view->side;
        const int top = 4 * square / view->side * 4;
        Ray rays[16];
        SplatBlend blends[16];
        for (int i = 0; i < 16; i++)
            rays[i] = splat_view_ray(view, left + i % 4, top + i / 4);
        blend(query, rays, 16, blends);
        for (int i = 0; i < 16; i++) {
            const Float4 pixel = expected[(top + i / 4) * view->side + left + i % 4];
            sum += sqrtf(lab_distance2(lab_of_display(blends[i].color), lab_of_display(pixel)));
            covered += pixel[3] < 0.99F;
        }
    }
    return sum / covered;
}

SplatSet splat_set_of(const Mesh *mesh) {
    return (SplatSet){mesh->positions.items, mesh->splats.shapes.items, mesh->splats.harmonics.items,
                      mesh->splats.degree, mesh->positions.count};
}
