/* A made-up capture in Gaussian splats: a cherry tree in a glazed pot, about 2 units tall. As in a trained one, the
 * light is part of the colours, and the glaze's highlight is in the spherical harmonics. */
#include "base/random.h"
#include "import/capture/splat_builder.h"
#include "import/recipes.h"

enum { BRANCHES = (243 - 1) / 2 /* five generations, each of which forks in three */, TWIGS = 81 };

typedef struct Bough {
    Vec3 from, to;
    float radius;
} Bough;

typedef struct Blossom {
    SplatBuilder splats;
    Random random;
    float size; /* of the splats, which shrink as they get more */
    Bough branches[BRANCHES];
} Blossom;

static const Vec3 TO_SUN = {-0.48F, 0.72F, 0.5F};

static Vec3 any_direction(Random *random) {
    return sample_uniform_sphere((Vec2){random_between(random, 0, 1), random_between(random, 0, 1)});
}

static void grow(Blossom *blossom) {
    Random random = {7, 0};
    blossom->branches[0] = (Bough){{0, 0.36F, 0}, {0.07F, 0.85F, 0}, 0.065F};
    for (size_t i = 1; i < BRANCHES; i++) {
        const Bough *parent = &blossom->branches[(i - 1) / 3];
        const Vec3 along = vec3_sub(parent->to, parent->from);
        const float turn = 2 * PI * ((float)(i % 3) / 3 + random_between(&random, 0, 0.12F));
        const Vec3 u = vec3_perpendicular(vec3_normalize(along));
        const Vec3 aside = vec3_along(vec3_scale(u, cosf(turn)), vec3_cross(vec3_normalize(along), u), sinf(turn));
        const Vec3 heading =
            vec3_normalize(vec3_add(vec3_along(vec3_normalize(along), aside, 0.85F), vec3(0, 0.12F, 0)));
        blossom->branches[i] = (Bough){
            parent->to, vec3_along(parent->to, heading, vec3_length(along) * random_between(&random, 0.62F, 0.88F)),
            parent->radius * 0.58F};
    }
}

/* A splat whose third axis lies along `axis`, lit as a surface with that normal. */
static Splat lit_splat(Vec3 center, Vec3 axis, Vec3 scale, Vec3 normal, Vec3 color) {
    const float light = 0.68F + 0.36F * vec3_dot(normal, TO_SUN);
    return (Splat){center,
                   {scale, 0.9F, {1.001F + axis.z, -axis.y, axis.x, 0}},
                   {{color.x * light}, {color.y * light}, {color.z * (0.1F + 0.9F * light)}}};
}

static Splat bark_splat(Blossom *blossom) {
    Random *random = &blossom->random;
    const Bough *branch = &blossom->branches[(size_t)(BRANCHES * powf(random_between(random, 0, 1), 3))];
    const Vec3 axis = vec3_normalize(vec3_sub(branch->to, branch->from));
    const Vec3 normal = vec3_normalize(vec3_cross(axis, any_direction(random)));
    const float along = random_between(random, 0, 1);
    const Vec3 center =
        vec3_along(vec3_lerp(branch->from, branch->to, along), normal, branch->radius * lerp(0.9F, 0.55F, along));
    const float width = min_f(0.7F * blossom->size, 0.5F * branch->radius);
    return lit_splat(center, axis, vec3(width, width, 1.8F * blossom->size), normal,
                     vec3_scale(vec3(0.45F, 0.3F, 0.22F), random_between(random, 0.8F, 1.1F)));
}

static Splat petal_splat(Blossom *blossom) {
    Random *random = &blossom->random;
    const Bough *twig = &blossom->branches[BRANCHES - 1 - random_bits(random) % TWIGS];
    const Vec3 outward = any_direction(random);
    const Vec3 center = vec3_along(twig->to, outward, 0.115F * cbrtf(random_between(random, 0.2F, 1)));
    const Vec3 facing = vec3_normalize(vec3_along(outward, any_direction(random), 0.6F));
    const Vec3 pink = vec3_lerp(vec3(1.05F, 0.55F, 0.7F), vec3(1.08F, 0.9F, 0.92F),
                                saturate(0.4F + 0.4F * outward.y + random_between(random, -0.25F, 0.25F)));
    const Vec3 normal = vec3_normalize(vec3_add(vec3_add(outward, TO_SUN), vec3_sub(center, vec3(0, 1.3F, 0))));
    return lit_splat(center, facing, vec3(blossom->size, 0.7F * blossom->size, 0.1F * blossom->size), normal, pink);
}

/* The harmonics of degree 1 add the most where the eye is in the direction that the sun is mirrored to. */
static Splat pot_splat(Blossom *blossom) {
    Random *random = &blossom->random;
    const float turn = random_between(random, 0, 2 * PI);
    const float up = random_between(random, 0, 1.3F);
    const Vec3 outward = {cosf(turn), 0, sinf(turn)};
    const Vec3 flat = {1.3F * blossom->size, 1.3F * blossom->size, 0.1F * blossom->size};
    if (up > 1) {
        const float radius = 0.4F * sqrtf(random_between(random, 0, 1));
        return lit_splat(vec3_along(vec3(0, 0.41F - 0.1F * radius, 0), outward, radius), vec3(0, 1, 0), flat,
                         vec3(0, 1, 0), vec3_scale(vec3(0.3F, 0.46F, 0.17F), random_between(random, 0.75F, 1.15F)));
    }
    const Vec3 normal = vec3_normalize(vec3_add(outward, vec3(0, -0.95F * cosf(2 * up), 0)));
    const bool is_band = up > 0.9F || fabsf(up - 0.5F - 0.12F * sinf(8 * turn)) < 0.05F;
    Splat splat = lit_splat(vec3_along(vec3(0, 0.4F * up, 0), outward, 0.25F + 0.19F * sinf(2 * up)), normal, flat,
                            normal, is_band ? vec3(0.95F, 0.92F, 0.85F) : vec3(0.14F, 0.3F, 0.72F));
    const Vec3 mirrored =
        vec3_scale(vec3_reflect(vec3_scale(TO_SUN, -1), normal), 0.4F * saturate(2 * vec3_dot(normal, TO_SUN)));
    for (int channel = 0; channel < 3; channel++)
        memcpy(&splat.harmonics[channel][1], (float[]){mirrored.y, -mirrored.z, mirrored.x}, 3 * sizeof(float));
    return splat;
}

bool blossom_make(Model *model, const Recipe *recipe) {
    Blossom blossom = {.size = 2.4F / sqrtf((float)recipe->count)};
    grow(&blossom);
    bool ok = splat_builder_start(&blossom.splats, model, recipe->count, 1);
    for (size_t i = 0; ok && i < recipe->count; i++) {
        const Splat splat = (i % 8 < 1 ? bark_splat : i % 8 < 3 ? pot_splat : petal_splat)(&blossom);
        splat_builder_add(&blossom.splats, &splat);
    }
    ok = ok && splat_builder_close(&blossom.splats, UP_Y);
    splat_builder_free(&blossom.splats);
    return ok;
}
