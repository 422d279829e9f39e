/* Lets light diffuse between neighbouring sites, as far as it takes to hide the noise, and not across a step that is
 * more than noise. What one site loses the other gains, so a caustic keeps its power. It is solved from the largest
 * clusters down (cascadic multigrid: Bornemann and Deuflhard, 1996), so a wide blur costs no more than a narrow one. */
#pragma once

#include "bake/graph.h"

/* About a third of `tolerance` is the noise that is left, as a share of all the light at a site. False if cancelled or
 * out of memory. */
bool denoise(const Graph *graph, const Estimate *estimates, float tolerance, BakeLoop *loop, Rgb *lights_out);
