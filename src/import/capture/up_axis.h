/* Which way is up in a capture whose format does not say. */
#pragma once

#include "import/model.h"

/* The axis nearest to a direction. */
UpAxis up_axis_along(Vec3 direction);

/* A thing that stands on a plane through the origin, and is centred along that plane, has that plane for its floor.
 * Anything else gets the format's usual axis. */
UpAxis up_axis_guess(const Mesh *cloud, UpAxis usual);

/* If all of the cloud lies in front of a camera at the origin that looks along +Z, and so has Y down, the view of it
 * from there. Else it is zeroed. */
Pose cloud_camera_view(const Mesh *cloud);
