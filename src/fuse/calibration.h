/* The files beside a sequence's frames that describe its camera. */
#pragma once

#include "fuse/sequence.h"

/* Sets the intrinsics, the depth scale and the direction of gravity, where a file gives them. */
bool calibration_read(Sequence *sequence, Error *error);
