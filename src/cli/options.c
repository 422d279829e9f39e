#include "cli/options.h"

#include <string.h>
#include <unistd.h>

#include "cli/kiosk.h"
#include "content/builtin.h"

static const OptionSpec *find_spec(Span name, Error *error) {
    name = span_is(name, "-o") ? span_of("--output") : span_is(name, "-h") ? span_of("--help") : name;
    Suggestion suggestion = {.typed = name};
    for (const OptionSpec *spec = OPTION_SPECS; spec->name; spec++) {
        if (span_is(name, spec->name))
            return spec;
        suggestion_offer(&suggestion, span_of(spec->name));
    }
    error_format(error, "unknown option '%.*s'%s", SPAN_ARGS(name), suggestion_hint(&suggestion).text);
    return NULL;
}

static bool take_option(char *const *arguments, int count, int *index, Options *options, Error *error) {
    const char *argument = arguments[*index];
    const Span name = {argument, strcspn(argument, "=")};
    const OptionSpec *spec = find_spec(name, error);
    if (!spec)
        return false;
    void *member = (char *)options + spec->offset;
    const char *value = argument[name.length] ? argument + name.length + 1 : NULL;
    if (!spec->read) {
        *(bool *)member = true;
        return !value || FAIL(error, "%s takes no value", spec->name);
    }
    if (!value && *index + 1 < count)
        value = arguments[++*index];
    return value && *value ? spec->read(spec, value, member, error) : FAIL(error, "%s needs a value", spec->name);
}

static bool may_be_scene(const char *word) {
    return strpbrk(word, "./") || builtin_find(word) || input_is_piped(word) || access(word, F_OK) == 0;
}

SuggestionHint options_command_hint(const Options *options) {
    if (options->command != COMMANDS || !options->scene || may_be_scene(options->scene))
        return (SuggestionHint){""};
    Suggestion suggestion = {.typed = span_of(options->scene)};
    suggestion_offer(&suggestion, span_of("help"));
    for (const Command *command = COMMANDS + 1; command->name; command++)
        suggestion_offer(&suggestion, span_of(command->name));
    return suggestion_hint(&suggestion);
}

static bool take_word(const char *word, bool may_be_command, Options *options, Error *error) {
    for (const Command *command = COMMANDS + 1; may_be_command && command->name; command++)
        if (strcmp(word, command->name) == 0) {
            options->command = command;
            return true;
        }
    if (may_be_command && strcmp(word, "help") == 0 && !may_be_scene(word))
        return options->help = true;
    if (*options_command_hint(options).text)
        return FAIL(error, "unknown command '%s'%s", options->scene, options_command_hint(options).text);
    if (options->scene &&
        (options->command->most_scenes == 1 || !may_be_scene(options->scene) || !may_be_scene(word))) {
        error_format(error, "expected one scene, but got '%s' and '%s'; the commands are", options->scene, word);
        for (const Command *command = COMMANDS + 1; command->name; command++)
            error_format(error, "%s%s %s", error->message,
                         command == COMMANDS + 1 ? ""
                         : command[1].name       ? ","
                                                 : " and",
                         command->name);
        return false;
    }
    options->scene = options->scene ? options->scene : word;
    return ARRAY_PUSH(options->scenes, word) || FAIL_MEMORY(error);
}

bool command_owns(const Command *command, const OptionSpec *spec) {
    char word[32];
    snprintf(word, sizeof word, " %s ", spec->name);
    return strstr(command->own_options, word);
}

/* An option that some command calls its own goes with no other. */
static bool check_owner(const Options *options, const OptionSpec *spec, Error *error) {
    const char *member = (const char *)options + spec->offset;
    bool is_given = false;
    for (size_t i = 0; i < spec->size; i++)
        is_given |= member[i] != 0;
    int owners = 0;
    for (const Command *command = COMMANDS; is_given && !command_owns(options->command, spec) && command->name;
         command++)
        if (command_owns(command, spec))
            error_format(error, *command->name ? "%s %s 'raytty %s'" : "%s %s the live view%s",
                         owners ? error->message : spec->name, owners ? "and" : "goes with", command->name),
                owners++;
    return owners == 0;
}

static bool check_together(Options *options, Error *error) {
    const Command *command = options->command;
    Settings *settings = &options->settings;
    if (options->scenes.count < command->least_scenes || options->scenes.count > command->most_scenes)
        return FAIL(error, "%s %s", command->name, command->least_scenes ? "needs a scene" : "takes no scene");
    if (settings->output.cells.columns && settings->output.pixels.columns)
        return FAIL(error, "give --size or --pixels, not both");
    for (const OptionSpec *spec = OPTION_SPECS; spec->name; spec++)
        if (!check_owner(options, spec, error))
            return false;
    if (settings->sampling.samples && settings->sampling.kind != SAMPLER_FULL && settings->light != LIGHTING_PATH)
        return FAIL(error, "--samples goes with --sampler full, or with --light path");
    if (options->max_visitors && !options->kiosk)
        return FAIL(error, "--max-visitors goes with --kiosk");
    if (settings->frames && settings->seconds > 0)
        return FAIL(error, "give --frames or --seconds, not both");
    OutputSettings *output = &settings->output;
    output->has_cell_shape = output->cell_shape > 0;
    output->has_fps = output->fps > 0;
    output->cell_shape = output->has_cell_shape ? output->cell_shape : 2;
    output->fps = output->has_fps ? output->fps : 30;
    settings->tour |= settings->turn_s > 0;
    settings->bake.cpu = settings->cpu;
    return !options->kiosk || kiosk_restrict(options, error);
}

bool options_parse(int count, char *const *arguments, Options *options_out, Error *error) {
    *options_out = (Options){COMMANDS, .settings = {.policy = {.may_write_files = true, .may_suspend = true}}};
    bool only_words = false;
    for (int i = 1; i < count; i++) {
        const char *argument = arguments[i];
        bool ok = true;
        if (only_words || argument[0] != '-' || !argument[1])
            ok = take_word(argument, !only_words && options_out->command == COMMANDS && !options_out->scene,
                           options_out, error);
        else if (strcmp(argument, "--") == 0)
            only_words = true;
        else
            ok = take_option(arguments, count, &i, options_out, error);
        if (!ok || (options_out->help && (argument[0] == '-' || i + 1 == count)) || options_out->version ||
            options_out->completions)
            return ok;
    }
    return options_out->help || check_together(options_out, error);
}
