/* Which way is up in a capture whose format does not say. */
#pragma once

#include "import/model.h"

/* The axis nearest to a direction. */
UpAxis up_axis_along(Vec3 direction);

/* Zero for UP_UNKNOWN. */
Vec3 up_axis_vector(UpAxis up);

/* A thing that stands on a plane through the origin, and is centred along that plane, has that plane for its floor.
 * Anything else gets the format's usual axis. */
UpAxis up_axis_guess(const Mesh *cloud, UpAxis usual);

/* Whether all of the cloud lies in front of a camera at the origin that looks along +Z, and so has Y down. If it also
 * fills a picture from there, it gives that view. */
bool cloud_is_in_camera_axes(const Mesh *cloud, Pose *view_out);
