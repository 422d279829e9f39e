/* Shows a folder of RGB-D frames while it is fused. */
#pragma once

#include "content/document.h"
#include "content/job.h"

/* For a job's thread. It fuses the frames that have come since the last call, and publishes a document now and then on
 * the way and at the end; none if there are no such frames. `*fusion` is NULL at first and after a failure. */
void growing_mesh_update(Job *job, LoadRequest request, Fusion **fusion);
