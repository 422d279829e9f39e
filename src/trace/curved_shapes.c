#include "trace/curved_shapes.h"

#include "trace/kernel/curved_normals.h"

enum { TORUS_SECTORS = 4 };

static const float NARROWEST_TIP = 1e-3F; /* a point has no normal, and no face to lie on */

static float cone_radius(float tip, float y) {
    return max_f(lerp(1, tip, (y + 1) / 2), NARROWEST_TIP);
}

static bool is_on_cone_cap(float tip, Vec3 p) {
    return lanes_any(on_cone_cap(lanes_splat(tip), lanes3_splat(p)));
}

/* The nearest point of the box that is left when the rounding is taken off all round. */
static Vec3 core_point(Vec3 rounding, Vec3 p) {
    const Vec3 half = vec3_sub(vec3_splat(1), rounding);
    return vec3_max(vec3_min(p, half), vec3_scale(half, -1));
}

static Vec3 in_radii(Vec3 rounding, Vec3 v) {
    return vec3(v.x / rounding.x, v.y / rounding.y, v.z / rounding.z);
}

Vec3 curved_normal(CurvedShape solid, Vec3 point) {
    const Lanes3 normal = curved_normals(solid.shape, lanes3_splat(solid.params.rounding), lanes3_splat(point)).normal;
    return vec3(normal.x[0], normal.y[0], normal.z[0]);
}

/* A cone and a rounded box take the faces of the cube round them, as 2 * axis + side. */
static FacePlace cube_face_at(int axis, Vec3 p) {
    return (FacePlace){2 * (uint32_t)axis + (vec3_axis(p, axis) > 0),
                       {0.5F + vec3_axis(p, (axis + 1) % 3) / 2, 0.5F + vec3_axis(p, (axis + 2) % 3) / 2}};
}

Vec3 cube_point_on(FacePlace at) {
    const float turned[5] = {2 * at.place.x - 1, 2 * at.place.y - 1, at.face % 2 ? 1 : -1, 2 * at.place.x - 1,
                             2 * at.place.y - 1};
    const uint32_t first = 2 - at.face / 2 % 3;
    return vec3(turned[first], turned[first + 1], turned[first + 2]);
}

float square_over_disc(Vec3 p) {
    return sqrtf(p.x * p.x + p.z * p.z + 1e-20F) / max_f(max_f(fabsf(p.x), fabsf(p.z)), 1e-10F);
}

/* From 0 to TORUS_SECTORS, once round. */
static float sectors_of(float y, float x) {
    return clamp_f((0.5F + atan2f(y, x) / (2 * PI)) * TORUS_SECTORS, 0, TORUS_SECTORS - 1e-6F);
}

static float angle_of(float sectors) {
    return 2 * PI * ((sectors < TORUS_SECTORS ? sectors : 0) / TORUS_SECTORS - 0.5F);
}

FacePlace curved_face_at(CurvedShape solid, Vec3 point) {
    const ShapeParams params = solid.params;
    if (solid.shape == SHAPE_TORUS) {
        const float round = sectors_of(point.x, point.z);
        const float tube = sectors_of(point.y, (hypotf(point.x, point.z) - (1 - params.tube)) / params.tube);
        return (FacePlace){(uint32_t)round * TORUS_SECTORS + (uint32_t)tube,
                           {round - floorf(round), tube - floorf(tube)}};
    }
    if (solid.shape == SHAPE_CONE) {
        const float stretch = square_over_disc(point) / cone_radius(params.tip, point.y);
        const int axis = is_on_cone_cap(params.tip, point) ? 1 : fabsf(point.x) >= fabsf(point.z) ? 0 : 2;
        return cube_face_at(axis, vec3(point.x * stretch, point.y, point.z * stretch));
    }
    const Vec3 core = core_point(params.rounding, point);
    const Vec3 beyond = in_radii(params.rounding, vec3_sub(point, core));
    return cube_face_at(vec3_longest_axis(beyond), vec3_lerp(core, point, 1 / max_f(vec3_max_abs(beyond), 0.5F)));
}

Vec3 curved_point_on(CurvedShape solid, FacePlace at) {
    const ShapeParams params = solid.params;
    if (solid.shape == SHAPE_TORUS) {
        const uint32_t sector = at.face / TORUS_SECTORS;
        const float round = angle_of((float)sector + at.place.x);
        const float tube = angle_of((float)(at.face % TORUS_SECTORS) + at.place.y);
        const float ring = 1 - params.tube + params.tube * cosf(tube);
        return vec3(ring * sinf(round), sinf(tube), ring * cosf(round));
    }
    const Vec3 p = cube_point_on(at);
    if (solid.shape == SHAPE_CONE) {
        const float shrink = cone_radius(params.tip, p.y) / square_over_disc(p);
        return vec3(p.x * shrink, p.y, p.z * shrink);
    }
    const Vec3 core = core_point(params.rounding, p);
    return vec3_lerp(core, p, 1 / vec3_length(in_radii(params.rounding, vec3_sub(p, core))));
}

/* The area that a unit of the face's square covers there, by finite differences toward its middle. */
static float area_density(CurvedShape solid, FacePlace at) {
    const float step = 1.0F / 512;
    const Vec3 here = curved_point_on(solid, at);
    const Vec3 across =
        curved_point_on(solid, (FacePlace){at.face, {at.place.x + copysignf(step, 0.5F - at.place.x), at.place.y}});
    const Vec3 up =
        curved_point_on(solid, (FacePlace){at.face, {at.place.x, at.place.y + copysignf(step, 0.5F - at.place.y)}});
    return vec3_length(vec3_cross(vec3_sub(across, here), vec3_sub(up, here))) / square(step);
}

Vec3 curved_sample(CurvedShape solid, Vec2 at) {
    const float faces = at.x * (float)curved_face_count(solid.shape);
    const uint32_t face = (uint32_t)clamp_i((int)faces, 0, (int)curved_face_count(solid.shape) - 1);
    /* Off the edges, whose normal is in doubt. */
    return curved_point_on(
        solid, (FacePlace){face, {lerp(1e-4F, 1 - 1e-4F, faces - (float)face), lerp(1e-4F, 1 - 1e-4F, at.y)}});
}

float curved_sample_pdf(CurvedShape solid, Vec3 point) {
    return 1 / max_f((float)curved_face_count(solid.shape) * area_density(solid, curved_face_at(solid, point)), 1e-12F);
}
