/* One line on standard error, if that is a terminal, for work that the user waits for. */
#pragma once

typedef struct ProgressBar {
    double began_s, shown_s;
    int width; /* of what is on the line */
} ProgressBar;

ProgressBar progress_bar_start(void);

/* Call as often as is handy: quick work shows nothing, and the rest ten times a second. */
void progress_bar_show(ProgressBar *bar, const char *label, double share);
void progress_bar_clear(ProgressBar *bar);
