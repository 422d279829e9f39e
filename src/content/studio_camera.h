/* The cameras that a model in the studio can be seen through: the studio's own, and those of its file. */
#pragma once

#include "content/studio.h"

/* For a picture that is at least as wide as it is high. */
Camera studio_orbit_camera(OrbitSubject subject, float yaw);

/* Moves the studio's own camera back, if a picture of that width over height would cut the model off. */
void studio_fit_camera(Studio *studio, float aspect);

/* Makes that the scene's camera. The file's are counted from 1, and 0 is the studio's own. */
void studio_use_camera(Studio *studio, size_t number);

/* Where the scene's camera starts or, if it is one of the file's, where the clip has it at that time. */
Pose studio_camera_at(const Studio *studio, double time_s);
