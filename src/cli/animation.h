/* How many frames `render` makes, and how fast the tour goes in them. */
#pragma once

#include "output/formats.h"
#include "ui/settings.h"

/* Fills in `tour`, `turn_s` and the output's `fps`, `frames` and `overlap`, where the user has left them open. */
void animation_plan(Settings *settings, const FileFormat *format, const Document *document);
