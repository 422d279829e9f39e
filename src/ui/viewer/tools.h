/* The viewer's tools for questions about a model. Each has a file with its keys' actions and what it shows, and shows
 * nothing until it is used. tools.c hands them their input, and puts their panels together. */
#pragma once

#include "content/inspect/pick.h"
#include "ui/mode.h"
#include "ui/panel.h"

typedef struct Viewer Viewer;

/* One of these is open at a time. A section, a legend and the axes go with any of them. */
typedef enum OpenTool { TOOL_NONE, TOOL_MEASURE, TOOL_PARTS, TOOL_INFO, TOOL_COMMAND_LINE } OpenTool;

typedef struct Measurement {
    Vec2 cursor;  /* a place in the picture */
    bool is_free; /* of vertices */
    Pick hover;   /* at the cursor */
    Pick ends[2];
    int count;
} Measurement;

typedef struct Tools {
    OpenTool open;
    Measurement measurement;
    int part_focus;
    bool has_changed_parts; /* and the world has yet to follow */
    size_t fault_number;    /* of the one that was last gone to, from 1; else 0 */
    Look look_before_faults;
    bool shows_axes;
    bool is_flipped; /* to the model that the document is compared with */
    bool is_sliding; /* the mouse has hold of the section's slider */
    Annotations marks;
} Tools;

/* tools.c */
bool tools_take_event(Viewer *viewer, const Event *event);
void tools_show(const Viewer *viewer, Panel *panel);
void tools_update(Viewer *viewer); /* after input, and after the camera has moved */
void tools_toggle(Viewer *viewer, OpenTool tool);

/* It tells the user if the document is no model file. */
bool tools_have_model(Viewer *viewer);

/* Call these round any change to what is traced, since a bake may be reading it. */
void tools_begin_change(Viewer *viewer);
void tools_end_change(Viewer *viewer, bool had_memory);

/* As three numbers, with the digits that the model's size calls for. */
void tools_show_point(Panel *panel, const FileFrame *frame, Vec3d point);

/* views.c */
ModeAction view_standard, view_toggle_parallel;
void view_go_to(Viewer *viewer, const Viewpoint *viewpoint);
Viewpoint view_present(const Viewer *viewer);
Projection view_projection(const Viewer *viewer);
float view_aspect(const Viewer *viewer);

/* axes.c */
ModeAction axes_toggle;
void axes_show(const Viewer *viewer, Panel *panel);

/* measure.c */
ModeAction measure_start;
bool measure_take_key(Viewer *viewer, KeyCode key);
void measure_click(Viewer *viewer, Mouse mouse);
void measure_update(Viewer *viewer);
void measure_show(const Viewer *viewer, Panel *panel);

/* section.c */
ModeAction section_next_axis, section_swap_side, section_step;
void section_slide(Viewer *viewer, float share);
void section_close(Viewer *viewer);
void section_show(const Viewer *viewer, Panel *panel);

/* parts.c */
ModeAction parts_toggle_list;
bool parts_take_event(Viewer *viewer, const Event *event);
void parts_apply_changes(Viewer *viewer);
void parts_show(const Viewer *viewer, Panel *panel);

/* faults.c */
ModeAction faults_step;
void faults_close(Viewer *viewer);
void faults_show(const Viewer *viewer, Panel *panel);

/* coloring.c */
ModeAction coloring_next, coloring_flip_models;
void coloring_follow_flip(Viewer *viewer);
void coloring_show(const Viewer *viewer, Panel *panel);

/* info.c */
ModeAction info_toggle;
void info_show(const Viewer *viewer, Panel *panel);

/* command_line.c */
ModeAction command_line_toggle;
void command_line_show(const Viewer *viewer, Panel *panel);
