#include "ui/mode.h"

const ModeType *const MODES[] = {&LAB_MODE, &BROWSER_MODE, &VIEWER_MODE, NULL};

size_t mode_index_for(const Document *document) {
    size_t index = 0;
    while (MODES[index + 1] && !MODES[index]->suits(document))
        index++;
    return index;
}

int keys_match(const Keys *keys, KeyCode key) {
    const KeyCode lower = key >= 'A' && key <= 'Z' ? key + ('a' - 'A') : key;
    return keys->codes[0] == lower || keys->aliases[0] == lower   ? 1
           : keys->codes[1] == lower || keys->aliases[1] == lower ? -1
                                                                  : 0;
}

static const ModeBinding *find_binding(const ModeBinding *binding, KeyCode key) {
    while (binding && binding->act && !keys_match(&binding->keys, key))
        binding++;
    return binding && binding->act ? binding : NULL;
}

bool mode_press(Mode *mode, KeyCode key, double time_s) {
    const ModeBinding *binding = find_binding(mode->type->bindings, key);
    binding = binding ? binding : find_binding(mode->type->more_bindings, key);
    if (binding)
        binding->act(mode, (KeyPress){keys_match(&binding->keys, key), binding->argument, time_s});
    return binding;
}

void mode_rearrange(Mode *mode, Arrangement arrangement) {
    Workspace *workspace = mode->workspace;
    mode->type->leave(mode);
    mode->document = NULL;
    workspace->has_failed |= !loader_rearrange(&workspace->loader, arrangement, &workspace->messages.standing);
}

bool workspace_may_write(Workspace *workspace) {
    if (!workspace->settings->policy.may_write_files)
        say(&workspace->messages, "nothing can be saved on this server");
    return workspace->settings->policy.may_write_files;
}

void mode_toggle_tour(Mode *mode, KeyPress press) {
    (void)press;
    Timeline *timeline = &mode->workspace->timeline;
    timeline->is_touring = !timeline->is_touring;
    timeline->is_paused &= !timeline->is_touring;
}

void mode_rewind_tour(Mode *mode, KeyPress press) {
    (void)press;
    mode->workspace->timeline.is_touring = false;
    mode->workspace->timeline.tour_s = 0;
    pipeline_require(&mode->workspace->pipeline, NEED_RESTART);
}
