/* What to assume of a camera that no file describes. */
#pragma once

#include "fuse/depth_frame.h"

/* Units of depth in a metre. Depth is mostly in millimetres; where that would put it beyond `far_m`, it is taken to be
 * in fifths of them, as TUM has it. */
float guess_depth_scale(const Sequence *sequence, float far_m);

/* Of the cameras of well-known data sets, the one by which some of the frames agree far better than by the usual guess.
 * Zeroed if there is none. */
Intrinsics guess_intrinsics(const Sequence *sequence, DepthSettings settings);
