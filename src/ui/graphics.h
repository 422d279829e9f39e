/* Real pixels in the live view. While the view changes, the workspace's pipeline draws it at the cells' resolution.
 * Once it rests, a second pipeline draws it again at the window's, and that picture is laid over the cells in tiles. */
#pragma once

#include "output/graphics/motion_output.h"
#include "render/pipeline.h"

typedef struct Graphics {
    GraphicsSupport support; /* that the outputs were made for */
    Arena arena;
    StillOutput *still; /* NULL, as is `motion`, where the screen shows cells alone */
    MotionOutput *motion;
    Pipeline sharp;
    bool is_sharp;       /* that pipeline makes the frames */
    double rest_began_s; /* when the view last changed or, while it is sharp, when its picture was begun */
    double resolved_s;
    double starved_since_s; /* moving images have left next to no time for rays since then; else 0 */
    double images_return_s; /* they are not tried again before this */
} Graphics;

/* What the live view knows as it starts a frame. */
typedef struct GraphicsCue {
    bool is_enabled;
    bool is_moving, is_recording;
    bool follows_input; /* a key or the mouse has been used since the last frame */
    size_t frame_bytes;
    double now_s;
} GraphicsCue;

/* Makes the outputs for those cells, or none if the terminal cannot cover them with at most `max_pixels`. */
bool graphics_open(Graphics *graphics, CellOutput *cells, const GraphicsSupport *support, size_t max_pixels,
                   Error *error);
void graphics_close(Graphics *graphics);

bool graphics_shows_images(const Graphics *graphics);

/* Whether a finished picture of the coarse pipeline is still to be made sharp, or a sharp one to be taken away. */
bool graphics_is_due(const Graphics *graphics, const Pipeline *coarse, bool is_enabled);

/* Whether a frame that has been rendered is still worth sending. Call whenever the view may have changed. */
bool graphics_keeps_frame(Graphics *graphics, const Pipeline *coarse, bool is_moving, bool can_render);

/* Decides which pipeline renders the next frame, and fits the request to it. */
Pipeline *graphics_plan_frame(Graphics *graphics, Pipeline *coarse, GraphicsCue cue, FrameRequest *request);

/* Call when that frame has been rendered. */
void graphics_note_progress(Graphics *graphics, double now_s);
