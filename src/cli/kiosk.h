/* What --kiosk changes, so that the live view can be open to strangers. */
#pragma once

#include "cli/options.h"

/* Sets the policy, fills in the caps that were not given, and refuses options that write. A failure is bad usage. */
bool kiosk_restrict(Options *options, Error *error);

/* Takes one of the kiosk's places until the process ends. Runs by one user with the same scenes are one kiosk. */
bool kiosk_admit(const Options *options, Error *error);

/* Has the system refuse what the program already declines to do: no file grows, and no core is dumped. */
void kiosk_lock_down(void);
