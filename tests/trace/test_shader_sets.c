/* Each instruction set's copy of the shading against the plain one, on a scene that has everything. */
#include "base/random.h"
#include "support/check.h"
#include "support/materials.h"
#include "support/view.h"
#include "trace/shader.h"

enum { SIDE = 45, PIXELS = SIDE * SIDE, IMAGE_SIDE = 12 };

static const char SCENE[] =
    "camera { position 0 5 9 look_at 0 0 0 fov 60 } fog { distance 60 } "
    "sky { zenith 0.1 0.2 0.6 horizon 0.6 ground 0.2 clouds 0.5 } light sun { direction 1 -2 -1 } "
    "light spot { position 0 6 0 direction 0 -1 0 angle 30 blend 0.3 color 20 } "
    "group { repeat 24 { rotate 0 1 0 15 } light point { position 5 3 0 color 0.5 } } "
    "material floor { texture checker {} texture marble { strength 0.3 } texture planks { strength 0.2 } specular 0.2 } "
    "material lamp { emit 9 } material net { opacity 0 texture grid { size 0.3 } } material mapped {} "
    "material wood { texture wood {} texture stripes { strength 0.5 } } material wires { texture wireframe {} } "
    "plane { material floor } sphere { center 3 4 -2 radius 0.4 material lamp } "
    "quad { corner -5 0 3 u 3 0 0 v 0 2 0 material net } cylinder { from 4 0 3 to 4 2 3 radius 0.6 material wood } "
    "box { min -1 0 3 max 1 1 4 material mapped } group { translate 2.5 0 4 lathe { ring 0.5 0 ring 0.2 1 material wires } } ";

static View view;
static Vec2 pixels[PIXELS];

static uint32_t add_image(bool holds_numbers) {
    uint8_t rgba[4 * IMAGE_SIDE * IMAGE_SIDE];
    for (uint32_t i = 0; i < sizeof rgba; i++)
        rgba[i] = (uint8_t)(hash_mix(i) | (i % 4 >= 2 ? 192 : 0));
    ImageFile image = {0};
    assert_true((holds_numbers ? mipmap_build_numbers : mipmap_build)(rgba, IMAGE_SIDE, IMAGE_SIDE, &view.scene.arena,
                                                                      &image.mipmap));
    assert_true(ARRAY_PUSH(view.scene.images, image));
    return (uint32_t)view.scene.images.count - 1;
}

static int open_scene(void **state __attribute__((unused))) {
    static Texture textures[2];
    char text[8192];
    snprintf(text, sizeof text, "%s", SCENE);
    for (int i = 0; i < SAMPLE_MATERIAL_COUNT; i++)
        snprintf(text + strlen(text), sizeof text - strlen(text),
                 "material m%d {} sphere { center %d 0.9 %d radius 0.9 material m%d } ", i, i % 6 * 2 - 5,
                 i / 6 * 2 - 3, i);
    view_open(&view, text, 0);
    for (int i = 0; i < SAMPLE_MATERIAL_COUNT; i++) {
        snprintf(text, sizeof text, "m%d", i);
        Material *material = view_material(&view, text);
        *material = sample_material((size_t)i, rgb(0.9F, 0.6F, 0.3F));
    }
    for (int i = 0; i < 2; i++)
        textures[i] = (Texture){TEXTURE_IMAGE,
                                rgb_grey(1),
                                1,
                                {1, 2, 0},
                                .image = add_image(i),
                                .rotation = 0.3F,
                                .wraps = {WRAP_MIRROR, WRAP_REPEAT}};
    Material *mapped = view_material(&view, "mapped");
    *mapped = sample_material(5, rgb_grey(1));
    mapped->textures = &textures[0];
    mapped->texture_count = 1;
    mapped->maps[MAP_NORMAL] = mapped->maps[MAP_METAL] = mapped->maps[MAP_OCCLUSION] = &textures[1];
    view_refresh(&view);
    for (int i = 0; i < PIXELS; i++)
        pixels[i] = (Vec2){(float)(i % SIDE) * 2.2F + 0.7F, floorf((float)i / SIDE) * 2.2F + 0.7F};
    return 0;
}

static int close_scene(void **state __attribute__((unused))) {
    view_close(&view);
    return 0;
}

typedef void Tracer(const TraceContext *context, const Vec2 *pixels, size_t count, float footprint, Rgb *colors_out);

/* The sets round differently, which now and then sends a ray to the other side of an edge. */
static void assert_alike(const Rgb *colors, const Rgb *expected, const char *name) {
    int differing = 0;
    for (int i = 0; i < PIXELS; i++)
        differing += !(float4_max3(float4_abs(colors[i] - expected[i])) < 2e-3F * (1 + float4_max3(expected[i])));
    CHECK(differing < PIXELS / 100, "%s: %d pixels differ", name, differing);
}

static void assert_sets_agree(Tracer *tracer) {
    static Rgb plain[PIXELS];
    static Rgb colors[PIXELS];
    for (KernelKind kind = KERNEL_PLAIN; kind < KERNEL_KIND_COUNT; kind++) {
        if (kernel_kind_resolve(kind) != kind)
            continue;
        view.world.shader = shader_find(kind);
        view_refresh(&view);
        tracer(&view.shot, pixels, PIXELS, 1, kind == KERNEL_PLAIN ? plain : colors);
        if (kind != KERNEL_PLAIN)
            assert_alike(colors, plain, KERNEL_NAMES[kind]);
    }
    for (int i = 0; i < PIXELS; i++)
        tracer(&view.shot, &pixels[i], 1, 1, &colors[i]);
    assert_alike(colors, plain, "one pixel at a time");
}

TEST(direct_light_is_the_same_on_every_set_and_in_any_company) {
    assert_sets_agree(tracer_trace);
}

TEST(paths_are_too) {
    assert_sets_agree(paths_trace);
}

TEST(baked_light_is_too) {
    view_bake(&view, DRAFT_AT(0.02), NULL);
    view.shot.tone_mapped = true;
    assert_sets_agree(tracer_trace);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(direct_light_is_the_same_on_every_set_and_in_any_company),
        cmocka_unit_test(paths_are_too),
        cmocka_unit_test(baked_light_is_too),
    };
    return cmocka_run_group_tests(tests, open_scene, close_scene);
}
