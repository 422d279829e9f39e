/* The list of scenes to choose from. While it is open, it takes all input. */
#pragma once

#include "content/playlist.h"
#include "ui/hud.h"

typedef struct Picker {
    bool is_open;
    int focus; /* a place in the playlist */
} Picker;

void picker_draw(const Picker *picker, const Playlist *playlist, const Hud *hud);

/* True if the event chooses the scene in focus. */
bool picker_take_event(Picker *picker, const Playlist *playlist, Size screen, const Event *event);
