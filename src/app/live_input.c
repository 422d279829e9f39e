/* What keys and the mouse do in the live view. */
#include <stdlib.h>

#include "app/keys.h"
#include "app/live.h"
#include "trace/obstacle.h"

static const double DOUBLE_CLICK_S = 0.5;

static void cycle_glyphs(Live *live) {
    static const GlyphMode NEXT[GLYPH_MODE_COUNT] = {
        [GLYPHS_BLOCKS] = GLYPHS_HALF,     [GLYPHS_HALF] = GLYPHS_ASCII,     [GLYPHS_ASCII] = GLYPHS_BRAILLE,
        [GLYPHS_BRAILLE] = GLYPHS_SEXTANT, [GLYPHS_SEXTANT] = GLYPHS_OCTANT, [GLYPHS_OCTANT] = GLYPHS_BLOCKS};
    const GlyphMode mode = live->chosen_style.glyphs = NEXT[live_style(live).glyphs];
    live_say(live, false, "glyphs: %s%s", GLYPH_NAMES[mode],
             mode == GLYPHS_SEXTANT || mode == GLYPHS_OCTANT ? " (needs a recent font)" : "");
}

static void cycle_colors(Live *live) {
    const CellStyle style = live_style(live);
    live->chosen_style = (CellStyle){style.glyphs, style.color == COLOR_MONO ? COLOR_TRUE : style.color + 1};
    live_say(live, false, "colours: %s", COLOR_NAMES[live_style(live).color]);
}

static int next_region_rays(int present, int direction) {
    static const int STEPS[] = {MIN_REGION_RAYS, 5, 9, 13, 25, 41, MAX_REGION_RAYS};
    int index = 0;
    while (index + 1 < (int)COUNT_OF(STEPS) && STEPS[index] < present)
        index++;
    const bool is_between = STEPS[index] > present && direction > 0;
    return STEPS[clamp_i(index + (is_between ? 0 : direction), 0, (int)COUNT_OF(STEPS) - 1)];
}

/* A control that is first touched starts from where the governor had it. */
static void adjust_sampling(Live *live, Action action, int direction) {
    Sampling *sampling = &live->sampling;
    const SampleReport *present = &live->readings.sampled;
    switch (action) {
    case ACTION_SAMPLER:
        sampling->kind = (sampling->kind + 1) % SAMPLER_KIND_COUNT;
        live_say(live, false, "sampler: %s", SAMPLER_NAMES[sampling->kind]);
        break;
    case ACTION_THRESHOLD:
        sampling->threshold = sampling->threshold > 0 ? sampling->threshold : max_f(present->threshold, 1);
        sampling->threshold = clamp_f(sampling->threshold * powf(1.4142F, (float)direction), 0.05F, 500);
        break;
    case ACTION_REGION_RAYS:
        sampling->region_rays =
            next_region_rays(sampling->region_rays ? sampling->region_rays : present->region_rays, direction);
        break;
    case ACTION_PATTERN: sampling->pattern = (sampling->pattern + 1) % PATTERN_COUNT; break;
    case ACTION_FILL: sampling->fill = (sampling->fill + 1) % FILL_COUNT; break;
    case ACTION_OVERLAY: live->overlay = !live->overlay; break;
    default:
        *sampling = (Sampling){0};
        live->overlay = false;
        break;
    }
    if (live->hud_mode != HUD_OFF)
        live->hud_mode = action == ACTION_AUTOMATIC ? HUD_BRIEF : HUD_FULL;
    live_require(live, NEED_SAMPLING);
}

static void toggle_recording(Live *live) {
    const CellGrid *shown = &live->renderer.encoder.shown;
    Error error;
    if (!live_may_write(live))
        return;
    if (recorder_is_on(&live->recorder))
        live_stop_recording(live);
    else if (shown->cells && !live_start_recording(live, NULL, (Size){shown->columns, shown->rows}, &error))
        live_say(live, true, "%s", error.message);
    else if (recorder_is_on(&live->recorder))
        live_say(live, false, "recording to %s; r stops", live->recording.path);
}

static void act(Live *live, const Binding *binding, int direction, double now_s) {
    switch (binding->action) {
    case ACTION_MOVE:
        live->touring = false;
        controller_press(&live->controller, binding->axis, (float)direction, now_s);
        break;
    case ACTION_STEERING:
        live->controller.steering = live->controller.steering == STEERING_WALK ? STEERING_ORBIT : STEERING_WALK;
        live_say(live, false, "the arrows %s", live->controller.steering == STEERING_WALK ? "walk" : "orbit");
        break;
    case ACTION_RESET:
        live->touring = false;
        live->tour_time_s = 0;
        controller_place(&live->controller, live->document->scene.camera.start);
        live_require(live, NEED_SAMPLING);
        break;
    case ACTION_TOUR:
        live->touring = !live->touring;
        live->paused &= !live->touring;
        break;
    case ACTION_PAUSE: live->paused = !live->paused; break;
    case ACTION_SCENE: live_step_scene(live, direction); break;
    case ACTION_PICK: picker_open(live); break;
    case ACTION_CANCEL:
        live->shows_help = false;
        live_cancel_loading(live);
        break;
    case ACTION_UP_AXIS:
    case ACTION_LOOK: live_rearrange(live, binding->action == ACTION_UP_AXIS); break;
    case ACTION_LIGHT: live_cycle_light(live); break;
    case ACTION_EXPOSURE: live_step_exposure(live, direction); break;
    case ACTION_GLYPHS: cycle_glyphs(live); break;
    case ACTION_COLORS: cycle_colors(live); break;
    case ACTION_HUD: live->hud_mode = (live->hud_mode + 1) % HUD_MODE_COUNT; break;
    case ACTION_RECORD: toggle_recording(live); break;
    case ACTION_SAVE_PNG:
    case ACTION_SAVE_ANS: live_save(live, binding->action == ACTION_SAVE_PNG); break;
    case ACTION_REDRAW: live->needs_reset = true; break;
    case ACTION_HELP: live->shows_help = !live->shows_help; break;
    case ACTION_QUIT: live->quitting = true; break;
    default: adjust_sampling(live, binding->action, direction); break;
    }
}

static void pivot_on(Live *live, Mouse mouse) {
    const Renderer *renderer = &live->renderer;
    const TraceScene *world = &live->document->world;
    const CameraRays camera = camera_rays_create(live->controller.pose, renderer->picture.width,
                                                 renderer->picture.height, renderer->point_aspect);
    const Vec2 point = {((float)mouse.column + 0.5F) * CELL_WIDTH, ((float)mouse.row + 0.5F) * CELL_HEIGHT};
    const Ray ray = {camera.position, camera_ray_direction(&camera, point), RAY_T_MAX};
    const float distance = distance_to_visible(world, ray);
    if (distance < RAY_T_MAX)
        controller_pivot(&live->controller, vec3_along(ray.origin, ray.direction, distance));
    live_say(live, false, distance < RAY_T_MAX ? "pivot set" : "nothing there to pivot on");
}

static void handle_click(Live *live, Mouse mouse, double now_s) {
    const bool is_double = now_s - live->last_click_s < DOUBLE_CLICK_S &&
                           abs(mouse.column - live->last_click.column) <= 1 && mouse.row == live->last_click.row &&
                           live->renderer.picture.width > 0;
    live->last_click = mouse;
    live->last_click_s = is_double ? 0 : now_s;
    if (is_double)
        pivot_on(live, mouse);
}

static void handle_mouse(Live *live, Mouse mouse, double now_s) {
    const float rows = (float)max_i(1, live->renderer.encoder.shown.rows);
    const Mouse last = live->last_mouse;
    if (mouse.action == MOUSE_DRAG && last.action == MOUSE_RELEASE)
        return;
    live->last_mouse = mouse;
    if (mouse.action == MOUSE_WHEEL_UP || mouse.action == MOUSE_WHEEL_DOWN)
        controller_scroll(&live->controller, mouse.action == MOUSE_WHEEL_UP ? 1 : -1);
    else if (mouse.action == MOUSE_PRESS && mouse.button == 0)
        handle_click(live, mouse, now_s);
    else if (mouse.action == MOUSE_DRAG)
        controller_drag(&live->controller,
                        (Vec2){(float)(mouse.column - last.column) / (rows * live->context->options.cell_shape),
                               (float)(mouse.row - last.row) / rows},
                        mouse.button != 0);
    live->touring &= !controller_is_moving(&live->controller);
}

void live_handle(Live *live, const Event *event, double now_s) {
    const Workbench *workbench = live->document->workbench;
    if (picker_takes(live, event))
        return;
    if (event->kind == EVENT_MOUSE && workbench)
        lab_take_mouse(live, event->mouse);
    else if (event->kind == EVENT_MOUSE)
        handle_mouse(live, event->mouse, now_s);
    if (event->kind != EVENT_KEY || (workbench && lab_take_key(live, event->key, now_s)))
        return;
    /* A Mac calls its Backspace key Delete. */
    const bool deletes = workbench && event->key == PRESS_BACKSPACE && workbench->editor.selection.optic != NO_OPTIC;
    int direction = 0;
    const Binding *binding =
        binding_for(workbench ? LAB_BINDINGS : BINDINGS, deletes ? PRESS_DELETE : event->key, &direction);
    if (binding && !(workbench && lab_act(live, binding->action, direction)))
        act(live, binding, direction, now_s);
}
