/* OSPRay, on one thread, drawing a mesh on a floor under a sun and a plain sky. */
#pragma once

#include "support/export.h"

/* Both renderers get these. Colours are linear greys; the sun's is what white shows when it faces the sun. */
typedef struct Showroom {
    int width, height;
    Vec3 eye, look_at;
    float fov;
    Vec3 sun_direction;
    float sun, sky, mesh_albedo, floor_albedo;
    float floor_height, floor_radius;
} Showroom;

typedef struct OsprayScene OsprayScene;

/* `renderer` is "scivis" or "pathtracer". */
OsprayScene *ospray_open(const Showroom *room, const Export *mesh, const char *renderer);
void ospray_close(OsprayScene *scene);

/* Draws a frame at one sample a pixel, and returns the seconds that it took. */
double ospray_draw(const OsprayScene *scene);

/* The mean of the last frame's green channel, in linear light. */
double ospray_mean_light(const OsprayScene *scene);
