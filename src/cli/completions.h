/* Scripts that teach a shell the command line, made from the tables of options, commands and scenes. */
#pragma once

#include "cli/options.h"

void completions_print(Shell shell, FILE *stream);
