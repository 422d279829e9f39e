/* Choosing among a model file's clips of animation, and among its cameras. */
#pragma once

#include "import/model.h"

/* Zeroed, it is the first clip, and the studio's own camera. */
typedef struct Playback {
    ClipChoice clip;
    size_t camera;                       /* counted from 1 */
    const char *clip_name, *camera_name; /* as they were typed; each that is not NULL overrules the above */
} Playback;

/* Turns the names into numbers. A name may be a number too, counted from 1, and a clip's may be "all" or "none". */
bool playback_resolve(Playback *playback, const Model *model, Error *error);

double clip_duration_s(const Model *model, ClipChoice clip);

/* Goes round the clips, then all of them at once if there are several, and then none. `direction` is 1 or -1. */
ClipChoice clip_after(const Model *model, ClipChoice clip, int direction);

typedef struct ChoiceLabel {
    char text[128];
} ChoiceLabel;

/* Its name or, without one, its number. */
ChoiceLabel clip_label(const Model *model, ClipChoice clip);
ChoiceLabel camera_label(const Model *model, size_t camera);
