/* Starts photons at the lights, and aims them at what is shiny or clear, as no other photon could make a caustic. */
#pragma once

#include "trace/dice.h"
#include "trace/patch.h"

enum { AIM_MAX_TARGETS = 16, AIM_MAX_SOURCES = SCENE_MAX_LIGHTS + 2 };

typedef struct Aim {
    const Stage *stage;
    Focus targets[AIM_MAX_TARGETS]; /* balls that hold all such things between them */
    size_t target_count;
    float far;                      /* light from the sky starts this far from its target */
    float chances[AIM_MAX_SOURCES]; /* of each light, then of the emitters, then of the sky's peaks */
    bool has_work;
} Aim;

typedef struct Photon {
    Ray ray;
    Rgb power; /* over pi, if it were the only one; so spread over an area, it is what a white surface shows */
} Photon;

void aim_init(Aim *aim, const Stage *stage, Focus focus);

/* The aim must have work. */
Photon aim_photon(const Aim *aim, Dice *dice);
