/* The usual steps of a test that drives the live view. */
#pragma once

#include "support/check.h"
#include "support/pty.h"

static inline void pty_type_for(Pty *pty, const char *keys, const char *text) {
    pty_type(pty, keys);
    pty_await_text(pty, text);
}

/* Its output can still be read afterwards. */
static inline void pty_quit(Pty *pty) {
    pty_type(pty, "q");
    assert_int_equal(pty_await_end(pty), 0);
    pty_assert_restored(pty);
}
