/* For commands that have no screen: they wait for their jobs, and talk to the user on standard error. */
#pragma once

#include "ui/settings.h"

/* The text is made safe to print. */
void print_note(const char *text);
void print_warning(const char *text);

/* With a progress bar, if standard error is a terminal. */
void console_await(const Job *job, const char *label);

/* Prints any warnings. NULL on failure. */
Document *console_load(const char *name, LoadRequest request, Error *error);

/* Gives the document its baked light. The job that it returns has ended, and is the caller's to stop. NULL on failure.
 */
BakeJob *console_bake(Document *document, BakeSettings settings, unsigned threads, Error *error);

/* Loads it, and bakes it if that is the kind of light to use. */
Document *console_load_lit(const char *name, const Settings *settings, Error *error);
