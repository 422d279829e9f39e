#include "content/studio.h"

#include "base/file.h"
#include "content/studio_camera.h"
#include "content/studio_lights.h"
#include "geometry/upright.h"
#include "import/numbers.h"

static const float WALL_SHARE = 0.5F;
static const float SURVEY_MOST_HEIGHT = 0.2F; /* of its diagonal */
static const float VIEW_YAW = 0.379F;         /* a little from the right */

/* The model's bounds, seen from the studio. */
typedef struct StudioLayout {
    Affine turn;
    Vec3 half;        /* of the bulk's size */
    bool is_room;     /* with walls on most sides */
    bool has_opening; /* at the front */
    bool lights_itself;
} StudioLayout;

/* In one unit along all of its axes. */
static Bounds stretched_bulk(const Studio *studio) {
    const Affine stretch = affine_scaling(studio->model.hints.stretch, vec3_splat(0));
    return bounds_transformed(studio->bounds.bulk, &stretch);
}

static bool shows_splats(const Studio *studio) {
    const Scene *scene = studio->model.scene;
    return scene && scene->meshes.count == 1 && mesh_is_splats(scene->meshes.items);
}

static bool measure_model(Studio *studio, Error *error) {
    Model *model = &studio->model;
    const Contents *contents = &model->contents;
    if (!(model->clips.count > 0 ? scene_bounds_measure_clip(model->scene, contents,
                                                             clip_duration_s(model, contents->clip), &studio->bounds)
                                 : scene_bounds_measure(model->scene, contents, &studio->bounds)))
        return FAIL_MEMORY(error);
    if (!vec3_equal(model->hints.stretch, vec3_splat(1)))
        studio->bounds.radius = vec3_length(bounds_size(stretched_bulk(studio))) / 2;
    const float radius = studio->bounds.radius;
    return (radius >= 1e-11F && radius <= 1e11F) ||
           FAIL(error, "%s: the model's radius is %g, and the limits are 1e-11 and 1e11", model->path, (double)radius);
}

/* Splats always have a far background. */
static void warn_of_strays(Studio *studio) {
    const SceneBounds *bounds = &studio->bounds;
    if (bounds->stray_count > 0 && !shows_splats(studio) &&
        vec3_max_abs(bounds_size(bounds->whole)) > 2 * vec3_max_abs(bounds_size(bounds->bulk)))
        model_warn(&studio->model, "%zu stray %s far from the rest, outside the first view", bounds->stray_count,
                   singular_or_plural(bounds->stray_count, "vertex lies", "vertices lie"));
}

bool studio_load(Studio *studio, const InputFile *input, ImportSettings settings, Scene *scene, Error *error) {
    Model *model = &studio->model;
    scene->path = input->name;
    if (!import_input(input, scene, settings, model, error) || !measure_model(studio, error))
        return false;
    warn_of_strays(studio);
    studio->groups = ARENA_ARRAY(&scene->arena, WorldTransform, model->contents.groups.count);
    if (!studio->groups || !own_materials_keep(&studio->originals, scene))
        return FAIL_MEMORY(error);
    Material floor = material_default();
    floor.color = rgb(0.075F, 0.09F, 0.13F);
    floor.one_sided = true; /* so that the model can be seen from below */
    return model_add_material(model, floor, &studio->floor_material);
}

void studio_free(Studio *studio) {
    model_free(&studio->model);
}

StudioFrame studio_frame_to_keep(const Studio *studio) {
    return shows_splats(studio) ? (StudioFrame){studio->bounds, studio->model.up} : (StudioFrame){0};
}

void studio_keep_frame(Studio *studio, const StudioFrame *frame) {
    const SceneBounds *now = &studio->bounds;
    const SceneBounds *before = &frame->bounds;
    const double moved = hypot(hypot(now->origin[0] - before->origin[0], now->origin[1] - before->origin[1]),
                               now->origin[2] - before->origin[2]);
    if (shows_splats(studio) && moved < 2 * (double)before->radius && now->radius < 8 * before->radius &&
        before->radius < 8 * now->radius) {
        studio->bounds = *before;
        studio->model.up = frame->up;
    }
}

/* Map coordinates are eastings and northings, with the height third. */
static UpAxis guess_up(const Studio *studio) {
    const double *origin = studio->bounds.origin;
    const bool is_mapped = fmin(fabs(origin[0]), fabs(origin[1])) > 1e4 && fabs(origin[2]) < fabs(origin[1]) / 10;
    if (studio->model.up || is_mapped)
        return studio->model.up ? studio->model.up : UP_Z;
    const Vec3 guess = upright_guess(studio->model.scene, &studio->model.contents, &studio->bounds);
    UpAxis up = UP_Y;
    for (Affine turn = studio_upright_turn(up); up + 1 < UP_AXIS_COUNT && affine_vector(&turn, guess).y < 1;)
        turn = studio_upright_turn(++up);
    return up;
}

Affine studio_upright_turn(UpAxis up) {
    static const Affine TURNS[UP_AXIS_COUNT] = {[UP_Y] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}},
                                                [UP_Z] = {{1, 0, 0}, {0, 0, -1}, {0, 1, 0}, {0, 0, 0}},
                                                [UP_X] = {{0, 1, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, 0}},
                                                [UP_MINUS_Y] = {{1, 0, 0}, {0, -1, 0}, {0, 0, -1}, {0, 0, 0}},
                                                [UP_MINUS_Z] = {{1, 0, 0}, {0, 0, 1}, {0, -1, 0}, {0, 0, 0}},
                                                [UP_MINUS_X] = {{0, -1, 0}, {1, 0, 0}, {0, 0, 1}, {0, 0, 0}}};
    return TURNS[up];
}

static bool has_lamp(const Studio *studio) {
    size_t glowing = 0;
    for (size_t i = 0; i < studio->originals.count; i++)
        glowing += material_is_lamp(&studio->originals.own[i]);
    return glowing > 0 && glowing < studio->originals.count;
}

static bool is_inside(const Studio *studio, const WorldTransform *group) {
    return bounds_contain(studio->bounds.bulk, world_transform_from(group, studio->bounds.origin).origin);
}

static bool has_light_inside(const Studio *studio, const WorldTransform *groups) {
    const Contents *own = &studio->model.contents;
    for (size_t i = 0; i < own->lights.count; i++)
        if (own->lights.items[i].kind != LIGHT_SUN && is_inside(studio, &groups[own->lights.items[i].group]))
            return true;
    return false;
}

/* A closed box with a light in it may be a room, or a mere box. Its file's camera tells, or else its furniture. */
static bool is_seen_from_inside(const Studio *studio, const WorldTransform *groups) {
    const uint32_t camera = studio->model.camera_group;
    return camera ? is_inside(studio, &groups[camera]) : studio->bounds.inner_share > 0.02F;
}

static StudioLayout lay_out(const Studio *studio, const WorldTransform *groups) {
    const Model *model = &studio->model;
    StudioLayout layout = {.turn = studio_upright_turn(studio->up)};
    Vec3 front = model->camera_group ? affine_vector(&layout.turn, groups[model->camera_group].map.z) : vec3_splat(0);
    Vec3 opening = vec3_splat(0);
    int walls = 0;
    for (int side = 0; side < 6; side++) {
        const Vec3 axis = side < 2 ? layout.turn.x : side < 4 ? layout.turn.y : layout.turn.z;
        const Vec3 outward = vec3_scale(axis, side % 2 ? 1 : -1);
        if (studio->bounds.walled[side / 2][side % 2] > WALL_SHARE)
            walls++;
        else if (outward.y == 0 && (vec3_max_abs(opening) == 0 ||
                                    vec3_dot(vec3_sub(outward, opening), vec3_along(front, vec3(0, 0, 1), 1e-6F)) > 0))
            opening = outward;
    }
    layout.has_opening = vec3_max_abs(opening) > 0;
    layout.is_room =
        walls >= 4 && (model->area_lights > 0 || ((has_lamp(studio) || has_light_inside(studio, groups)) &&
                                                  (layout.has_opening || is_seen_from_inside(studio, groups))));
    layout.lights_itself = model->area_lights > 0 || layout.is_room;
    front = layout.is_room && layout.has_opening ? opening : front;
    if (hypotf(front.x, front.z) > 0.1F * vec3_length(front))
        layout.turn = affine_compose(
            affine_rotation(vec3(0, (layout.is_room ? 0 : VIEW_YAW) - atan2f(front.x, front.z), 0)), layout.turn);
    layout.half =
        vec3_scale(bounds_size(bounds_transformed(stretched_bulk(studio), &layout.turn)), 0.5F / studio->bounds.radius);
    return layout;
}

/* From farther off, the splats of the background would be in the way. The subject keeps its size in the picture. */
static void move_among_surroundings(Pose *pose) {
    const float fov = 55;
    pose->position = vec3_lerp(pose->look_at, pose->position, tanf(radians(pose->fov / 2)) / tanf(radians(fov / 2)));
    pose->fov = fov;
}

/* What a sensor saw from one side is best seen from there. */
static Camera camera_for_capture(const Studio *studio, const StudioLayout *layout) {
    const Pose *view = &studio->model.hints.view;
    const Vec3 origin = vec3_of_numbers(studio->bounds.origin);
    const Affine map = placement_of(vec3_splat(0), layout->turn, vec3_splat(1 / studio->bounds.radius));
    return (Camera){{affine_vector(&map, vec3_sub(view->position, origin)),
                     affine_vector(&map, vec3_sub(view->look_at, origin)), .fov = view->fov},
                    .steering = STEERING_ORBIT,
                    .speed = 0.5F};
}

/* From the open side, or from just inside a wall. The tour goes in and looks about. */
static Camera camera_for_room(Studio *studio, const StudioLayout *layout) {
    const Vec3 half = layout->half;
    const float fov = layout->has_opening ? 40 : 65;
    const Vec3 start = {0, 0, layout->has_opening ? half.z + half.y / tanf(radians(fov / 2)) : 0.85F * half.z};
    const Vec3 stops[] = {start,
                          {-0.5F * half.x, 0.2F * half.y, lerp(half.z, start.z, 0.45F)},
                          {0, 0.45F * half.y, lerp(half.z, start.z, 0.1F)},
                          {0.5F * half.x, -0.1F * half.y, lerp(half.z, start.z, 0.45F)},
                          start};
    for (size_t i = 0; i < COUNT_OF(stops); i++)
        studio->tour[i] = (Keyframe){5 * (float)i, {stops[i], {0, i % 4 ? -0.35F * half.y : 0, 0}, {fov, 0, 0}}};
    return (Camera){{start, vec3_splat(0), .fov = fov},
                    {studio->tour, COUNT_OF(stops), .loops = true, false},
                    STEERING_WALK,
                    .speed = 0.6F};
}

/* Two groups carry the move to the origin, since one float would lose a survey's detail. */
static bool place_model(Studio *studio, const StudioLayout *layout, Error *error) {
    Contents *contents = &studio->model.scene->contents;
    const double *origin = studio->bounds.origin;
    const Vec3 coarse = {(float)-origin[0], (float)-origin[1], (float)-origin[2]};
    const Vec3 fine = {(float)(-origin[0] - (double)coarse.x), (float)(-origin[1] - (double)coarse.y),
                       (float)(-origin[2] - (double)coarse.z)};
    const Affine steps[] = {
        affine_identity(),
        placement_of(vec3_splat(0), layout->turn, vec3_scale(studio->model.hints.stretch, 1 / studio->bounds.radius)),
        affine_scaling(vec3_splat(1), fine), affine_scaling(vec3_splat(1), coarse)};
    for (uint32_t i = 0; i < COUNT_OF(steps); i++)
        if (!contents_add_group(contents, (Group){.parent = i ? i - 1 : 0, .placement = steps[i]}, error))
            return false;
    return import_place(&studio->model, COUNT_OF(steps) - 1, error);
}

/* Files give brightness in any unit, so together they are made as bright at the middle as the key light is. */
static bool add_own_lights(Studio *studio, const WorldTransform *groups, float *brightness_out) {
    const Contents *own = &studio->model.contents;
    Contents *contents = &studio->model.scene->contents;
    *brightness_out = 0;
    for (size_t i = 0; i < own->lights.count; i++) {
        Light light = own->lights.items[i];
        const float distance = vec3_length(world_transform_from(&groups[light.group], studio->bounds.origin).origin) /
                               studio->bounds.radius;
        light.color /= light.kind == LIGHT_SUN ? 1 : square(studio->bounds.radius);
        light.spread = light.kind == LIGHT_SUN ? 0 : 0.01F;
        light.group += (uint32_t)(contents->groups.count - own->groups.count);
        *brightness_out += rgb_luminance(light.color) / (light.kind == LIGHT_SUN ? 1 : max_f(square(distance), 0.25F));
        if (rgb_luminance(light.color) > 0 && !ARRAY_PUSH(contents->lights, light))
            return false;
    }
    for (size_t i = 0; i < contents->lights.count; i++)
        contents->lights.items[i].color *= 0.95F / *brightness_out;
    return true;
}

/* Splats, and the cameras round a cloud, reach beyond the bulk, where a floor and its haze would hide them. */
static bool has_surroundings(const Studio *studio) {
    const Contents *own = &studio->model.contents;
    return shows_splats(studio) || own->objects.items[own->objects.count - 1].is_marker;
}

static bool light_object(Studio *studio, const StudioLayout *layout, const WorldTransform *groups, Error *error) {
    Scene *scene = studio->model.scene;
    scene->sky = studio_sky();
    const bool has_floor = !studio->hides_floor && !has_surroundings(studio);
    scene->fog.density = has_surroundings(studio) ? 0 : 1.0F / 22;
    scene->headlight = (Headlight){rgb(0.75F, 0.7F, 0.62F), {vec3_scale(layout->half, -1), layout->half}};
    const Light key = studio_key_light();
    const Light fill = studio_fill_light();
    const Object floor = {SHAPE_PLANE, .material = studio->floor_material,
                          .placement = affine_scaling(vec3_splat(1), vec3(0, -layout->half.y - 1e-3F, 0))};
    float brightness = 0;
    const bool has_own = add_own_lights(studio, groups, &brightness);
    studio->lamp_count = brightness > 0 ? 1 : 2;
    return ((has_own && (brightness > 0 || ARRAY_PUSH(scene->contents.lights, key)) &&
             ARRAY_PUSH(scene->contents.lights, fill)) ||
            FAIL_MEMORY(error)) &&
           (!has_floor || contents_add_object(&scene->contents, floor, error));
}

/* Modellers hang a lamp just under the ceiling, and mean it to shine downward alone. Winding is believed only where all
 * of a lamp faces into the room. */
static void turn_lamps_inward(const Studio *studio, const WorldTransform *groups) {
    const Scene *scene = studio->model.scene;
    const Contents *own = &studio->model.contents;
    for (size_t i = 0; i < studio->originals.count; i++)
        scene->materials.items[i].glows_forward = material_is_lamp(&scene->materials.items[i]);
    for (const Object *object = own->objects.items; object != ARRAY_END(own->objects); object++) {
        const Mesh *mesh = object->shape == SHAPE_MESH ? &scene->meshes.items[object->mesh] : NULL;
        const WorldTransform placing = object_transform(scene, object, groups);
        const Affine map = world_transform_from(&placing, studio->bounds.origin);
        Affine to_local;
        const bool has_faces = mesh && !mesh_is_cloud(mesh) && affine_invert(&map, &to_local);
        scene->materials.items[object->material].glows_forward &= has_faces;
        for (size_t i = 0; has_faces && i < mesh->triangles.count; i++) {
            Vec3 corners[3];
            mesh_corners(mesh, i, corners);
            scene->materials.items[object_material_at(object, i)].glows_forward &=
                vec3_dot(triangle_cross(corners), vec3_sub(to_local.origin, corners[0])) > 0;
        }
    }
}

/* Surfaces that glow are all the light that it needs, and a point light beside them is an exporter's substitute for
 * them. */
static bool light_room(Studio *studio, const WorldTransform *groups, Error *error) {
    float brightness = 0;
    turn_lamps_inward(studio, groups);
    return studio->model.area_lights > 0 || has_lamp(studio) || add_own_lights(studio, groups, &brightness) ||
           FAIL_MEMORY(error);
}

static bool choose_playback(Studio *studio, Playback playback, Error *error) {
    Model *model = &studio->model;
    if (!playback_resolve(&playback, model, error))
        return false;
    const bool is_new_clip = playback.clip != model->contents.clip;
    studio->playback = playback;
    model->scene->contents.clip = model->contents.clip = playback.clip;
    return !is_new_clip || measure_model(studio, error);
}

static bool is_survey(const Studio *studio, const StudioLayout *layout) {
    const Scene *scene = studio->model.scene;
    return scene->meshes.count == 1 && mesh_is_cloud(scene->meshes.items) && !shows_splats(studio) &&
           layout->half.y < SURVEY_MOST_HEIGHT && min_f(layout->half.x, layout->half.z) > layout->half.y;
}

static void set_up_cameras(Studio *studio, const StudioLayout *layout) {
    const bool is_capture = studio->model.hints.view.fov > 0;
    const OrbitSubject subject = {layout->half, is_survey(studio, layout)};
    studio->own_camera = is_capture        ? camera_for_capture(studio, layout)
                         : layout->is_room ? camera_for_room(studio, layout)
                                           : studio_orbit_camera(subject, subject.is_survey ? 0 : VIEW_YAW);
    const bool is_surrounded =
        shows_splats(studio) && studio->bounds.stray_count > studio->model.scene->meshes.items->positions.count / 4;
    if (is_surrounded)
        move_among_surroundings(&studio->own_camera.start);
    studio->orbited = is_capture || is_surrounded || layout->is_room ? (OrbitSubject){0} : subject;
    studio->turn = layout->turn;
    studio->home = studio->own_camera.start;
    studio_use_camera(studio, studio->playback.camera);
}

bool studio_arrange(Studio *studio, UpAxis up, Look look, Playback playback, Error *error) {
    Scene *scene = studio->model.scene;
    const WorldTransform *groups = studio->groups;
    if (!choose_playback(studio, playback, error))
        return false;
    group_transforms(&studio->model.contents, 0, false, studio->groups);
    studio->own_up = up || studio->own_up ? studio->own_up : guess_up(studio);
    studio->up = up ? up : studio->own_up;
    studio->look = look;
    const StudioLayout layout = lay_out(studio, groups);
    look_apply(&studio->originals, look, layout.lights_itself, scene);
    scene->contents.groups.count = scene->contents.objects.count = scene->contents.lights.count = 0;
    set_up_cameras(studio, &layout);
    studio->lamp_count = 0;
    scene->sky = (Sky){.bounce = true};
    return place_model(studio, &layout, error) &&
           (layout.lights_itself ? light_room(studio, groups, error) : light_object(studio, &layout, groups, error));
}
