/* `raytty` with no command: the live view or, without a terminal, a frame of each scene. */
#include "cli/commands.h"
#include "cli/kiosk.h"
#include "content/builtin.h"
#include "ui/live.h"

static Status print_frames(const Options *options, Pool *pool, Error *error) {
    Options once = *options;
    once.settings.frames = 1;
    if (options->settings.record)
        print_note("nothing is recorded without a terminal; 'raytty render -o FILE.cast' needs none");
    Status status = STATUS_DONE;
    for (size_t i = 0; status == STATUS_DONE && i < max_size(options->scenes.count, 1); i++) {
        once.scene = options->scene ? options->scenes.items[i] : BUILTIN_SCENES[0].name;
        status = command_render(&once, pool, error);
    }
    return status;
}

Status command_live(const Options *options, Pool *pool, Error *error) {
    if (!terminal_is_present())
        return options->kiosk ? status_from(FAIL(error, "this needs a terminal; try ssh -t"))
                              : print_frames(options, pool, error);
    if (options->kiosk && !kiosk_admit(options, error))
        return STATUS_FAILED;
    if (options->kiosk)
        kiosk_lock_down();
    /* Several files go round by themselves, as does a kiosk's one. */
    Playlist playlist;
    if (!playlist_init(&playlist, options->scenes.items, options->scenes.count,
                       options->scenes.count <= !options->kiosk))
        return status_from(FAIL_MEMORY(error));
    LiveEnd end = {0};
    const bool ok = live_run(&options->settings, playlist, pool, &end, error);
    if (*end.note.message)
        print_note(end.note.message);
    char command_line[sizeof(Error)];
    text_sanitize(end.command_line.message, command_line, sizeof command_line);
    if (*command_line)
        puts(command_line);
    if (end.signal && !options->kiosk) /* SIGQUIT would call the system's crash reporter */
        signals_die(end.signal);
    return status_from(ok);
}
