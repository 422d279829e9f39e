/* Paths from the sites, for the light that has bounced. With a store, each ends at the first diffuse surface. */
#pragma once

#include "bake/tiling.h"
#include "trace/path.h"

/* Adds about `paths` to the sites' estimates, and with a store at least one to each. False if it was cancelled. */
bool gather_light(Tiling *tiling, Transport transport, size_t paths, BakeLoop *loop);
