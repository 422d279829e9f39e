/* What --kiosk changes, so that the live view can be open to strangers. */
#pragma once

#include "app/options.h"

/* Fills in the caps that were not given, and refuses options that write. A failure is bad usage. */
bool kiosk_restrict(Options *options, Error *error);

/* Has the system refuse what the program already declines to do: no file grows, and no core is dumped. */
void kiosk_lock_down(void);

/* Why a visit is over, or NULL while it is not. */
const char *visit_end(const Options *options, double stay_s, double idle_s);
