#include "trace/scene_lights.h"

#include "trace/proxy_lights.h"

/* Each group costs a shadow ray at every hit. */
enum { MOST_OWN_GROUPS = 16, MOST_LAMP_GROUPS = 6 };

static void place_own_lights(TraceScene *world) {
    const Contents *contents = &world->scene->contents;
    for (size_t i = 0; i < contents->lights.count; i++) {
        Light light = contents->lights.items[i];
        const Affine *map = &world->groups[light.group].map;
        const float scale = max_f(vec3_length(map->x), max_f(vec3_length(map->y), vec3_length(map->z)));
        light.position = affine_point(map, light.position);
        light.direction = vec3_normalize(affine_vector(map, light.direction));
        light.radius *= scale;
        light.range *= scale;
        light.corona *= light.kind == LIGHT_SUN ? 1 : scale;
        light.moves = world->groups[light.group].moves;
        world->lights.own[i] = light;
        world->moves |= light.moves;
    }
}

static void build_tree(SceneLights *lights) {
    light_tree_clear(&lights->tree);
    light_tree_add(&lights->tree, lights->own, lights->own_count, LIGHT_ROLE_OWN, MOST_OWN_GROUPS);
    light_tree_add(&lights->tree, lights->lamps, lights->lamp_count, LIGHT_ROLE_LAMP, MOST_LAMP_GROUPS);
    light_tree_add(&lights->tree, lights->sky, lights->sky_count, LIGHT_ROLE_SKY, MAX_SKY_PROXIES);
}

/* What they give to the point that the camera looks at, with nothing in the way. */
static float level_in_view(const Scene *scene, const Light *lights, size_t count) {
    const Pose *view = &scene->camera.start;
    const Vec3 sight = vec3_sub(view->position, view->look_at);
    float level = 0;
    for (const Light *light = lights; light != END_OF(lights, count); light++) {
        const Vec3 offset = vec3_sub(light->position, view->look_at);
        level += rgb_luminance(light->color) /
                 (light->kind == LIGHT_SUN ? 1 : max_f(vec3_dot(offset, offset), 0.1F * vec3_dot(sight, sight)));
    }
    return level;
}

bool scene_is_lit_by_surfaces(const TraceScene *world) {
    const Scene *scene = world->scene;
    const SceneLights *lights = &world->lights;
    const float sky = rgb_luminance(world->sky_irradiance.terms[0]);
    float from_surfaces =
        level_in_view(scene, lights->lamps, lights->lamp_count) + (scene->sky.panorama.pixels ? 2 * sky : 0);
    for (uint32_t i = 0; i < world->tlas.instance_count; i++)
        if (world->tlas.instances[i].shape == SHAPE_PLANE)
            from_surfaces += rgb_luminance(trace_scene_material_at(world, i, 0)->emit);
    return from_surfaces >
           level_in_view(scene, lights->own, lights->own_count) + (scene->sky.panorama.pixels ? 0 : sky);
}

bool scene_lights_init(TraceScene *world) {
    Arena *arena = &world->arena;
    const size_t own_count = world->scene->contents.lights.count;
    const size_t most_lamps = min_size(world->emitters.count, MAX_LAMP_PROXIES);
    SceneLights *lights = &world->lights;
    *lights = (SceneLights){.own = ARENA_ARRAY(arena, Light, own_count),
                            .own_count = own_count,
                            .lamps = ARENA_ARRAY(arena, Light, most_lamps),
                            .sky = ARENA_ARRAY(arena, Light, MAX_SKY_PROXIES),
                            .tree = light_tree_create(own_count + most_lamps + MAX_SKY_PROXIES, arena)};
    if (arena->failed)
        return false;
    place_own_lights(world);
    lights->lamp_count = proxy_lights_for_lamps(world, lights->lamps);
    lights->sky_count = proxy_lights_for_sky(world, lights->sky);
    lights->lamps_give_direct_light = level_in_view(world->scene, lights->lamps, lights->lamp_count) >=
                                      level_in_view(world->scene, lights->own, own_count);
    build_tree(lights);
    return true;
}

void scene_lights_pose(TraceScene *world) {
    place_own_lights(world);
    if (world->emitters.moves)
        world->lights.lamp_count = proxy_lights_for_lamps(world, world->lights.lamps);
    build_tree(&world->lights);
}
