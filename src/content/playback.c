#include "content/playback.h"

#include <stdio.h>
#include <stdlib.h>

typedef const char *NameAt(const Model *model, size_t index);

static const char *clip_name_at(const Model *model, size_t index) {
    return model->clips.items[index].name;
}

static const char *camera_name_at(const Model *model, size_t index) {
    return model->cameras.items[index].name;
}

/* A name counts before a number, and one in the same letter case before any other. */
static bool find_index(const Model *model, const char *kind, size_t count, NameAt *name_at, const char *text,
                       size_t *index_out, Error *error) {
    Suggestion suggestion = {.typed = span_of(text)};
    *index_out = count;
    for (size_t i = count; i-- > 0;) {
        const char *name = name_at(model, i);
        if (name && span_is(suggestion.typed, name) && (*index_out == count || strcmp(name, text) == 0))
            *index_out = i;
        if (name)
            suggestion_offer(&suggestion, span_of(name));
    }
    char *end = NULL;
    const unsigned long number = strtoul(text, &end, 10);
    if (*index_out == count && !*end && number >= 1 && number <= count)
        *index_out = number - 1;
    if (count == 0)
        return FAIL(error, "%s: has no %ss", model->path, kind);
    return *index_out < count ||
           FAIL(error, "%s: has no %s '%.*s' among its %zu, which 'raytty info' lists%s", model->path, kind,
                SPAN_ARGS(span_of(text)), count, suggestion_hint(&suggestion).text);
}

static bool find_clip(const Model *model, const char *text, ClipChoice *clip_out, Error *error) {
    size_t index = 0;
    const bool is_found = find_index(model, "clip", model->clips.count, clip_name_at, text, &index, error);
    const bool is_all = span_is(span_of(text), "all");
    *clip_out = is_found ? (ClipChoice)index : is_all ? CLIP_ALL : CLIP_NONE;
    return is_found || is_all || span_is(span_of(text), "none");
}

/* A file that is read again may have lost what was chosen by key. */
bool playback_resolve(Playback *playback, const Model *model, Error *error) {
    if (playback->clip_name && !find_clip(model, playback->clip_name, &playback->clip, error))
        return false;
    if (playback->camera_name && !find_index(model, "camera", model->cameras.count, camera_name_at,
                                             playback->camera_name, &playback->camera, error))
        return false;
    const bool has_clip = playback->clip < model->clips.count || (playback->clip >= CLIP_ALL && model->clips.count > 0);
    const size_t camera = playback->camera + (playback->camera_name != NULL);
    *playback =
        (Playback){.clip = has_clip ? playback->clip : 0, .camera = camera <= model->cameras.count ? camera : 0};
    return true;
}

double clip_duration_s(const Model *model, ClipChoice clip) {
    float longest_s = 0;
    for (size_t i = 0; i < model->clips.count; i++)
        longest_s = i == clip || clip == CLIP_ALL ? max_f(longest_s, model->clips.items[i].duration_s) : longest_s;
    return (double)longest_s;
}

ClipChoice clip_after(const Model *model, ClipChoice clip, int direction) {
    const size_t count = model->clips.count;
    const size_t stops = count + (count > 1 ? 2 : 1);
    const size_t present = clip == CLIP_NONE ? stops - 1 : clip == CLIP_ALL ? count : clip;
    const size_t next = (present + (direction > 0 ? 1 : stops - 1)) % stops;
    return next == stops - 1 ? CLIP_NONE : next == count ? CLIP_ALL : (ClipChoice)next;
}

static ChoiceLabel label_of(const char *name, size_t number) {
    ChoiceLabel label;
    if (name)
        snprintf(label.text, sizeof label.text, "%s", name);
    else
        snprintf(label.text, sizeof label.text, "%zu", number);
    return label;
}

ChoiceLabel clip_label(const Model *model, ClipChoice clip) {
    return label_of(clip == CLIP_ALL    ? "all"
                    : clip == CLIP_NONE ? "none"
                                        : clip_name_at(model, clip),
                    (size_t)clip + 1);
}

ChoiceLabel camera_label(const Model *model, size_t camera) {
    return label_of(camera == 0 ? "the studio's" : camera_name_at(model, camera - 1), camera);
}
