/* Probes the terminal without taking over its screen, for a command that prints and ends. */
#pragma once

#include "term/probe.h"

/* Standard output is a terminal. Without `may_query`, in the background, or while typed input waits to be read, it
 * asks nothing, and the findings are those of the environment. */
Probe terminal_inquire(bool may_query);
