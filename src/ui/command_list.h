/* All the commands of the present mode, to search and to run. While it is open, it takes all input. */
#pragma once

#include "ui/mode.h"
#include "ui/search_field.h"

enum { MOST_COMMANDS = 128 };

/* The lines of the tables of bindings that are in force. */
typedef struct KeyLines {
    const Keys *lines[MOST_COMMANDS];
    int count;
} KeyLines;

typedef struct CommandList {
    bool is_open;
    SearchField search;
    int focus; /* among those that match */
} CommandList;

void command_list_draw(const CommandList *list, const KeyLines *all, const Hud *hud);

/* Returns the key of the command that the event chooses, or PRESS_NONE. */
KeyCode command_list_take_event(CommandList *list, const KeyLines *all, Size screen, const Event *event);
