#include "cli/inspect_options.h"

#include <stdio.h>
#include <stdlib.h>

#include "content/inspect/inspection.h"
#include "content/inspect/viewpoint.h"

/* They are parted by commas, spaces or both, as a point is printed. Returns how many, or 0 if anything else is there.
 */
static size_t read_numbers(const char *text, size_t most, double *numbers_out) {
    size_t count = 0;
    for (char *end = NULL; *text; text = end + strspn(end, ", ")) {
        const double number = strtod(text, &end);
        if (end == text || !(fabs(number) <= 1e15) || count == most || !strchr(", ", *end))
            return 0;
        numbers_out[count++] = number;
    }
    return count;
}

static bool choose_kind(Viewpoint *viewpoint, ViewpointKind kind, Error *error) {
    const bool is_free = viewpoint->kind == VIEWPOINT_OWN || viewpoint->kind == kind;
    viewpoint->kind = kind;
    return is_free || FAIL(error, "give --view or --camera, not both");
}

bool read_view(const OptionSpec *spec, const char *text, void *member, Error *error) {
    Viewpoint *viewpoint = member;
    return choose_kind(viewpoint, VIEWPOINT_STANDARD, error) && read_choice(spec, text, &viewpoint->view, error);
}

bool read_camera(const OptionSpec *spec, const char *text, void *member, Error *error) {
    Viewpoint *viewpoint = member;
    double numbers[7] = {0};
    const size_t count = read_numbers(text, COUNT_OF(numbers), numbers);
    if (count < 6)
        return FAIL(error, "%s takes a position and a point to look at, such as 0,1,5,0,0,0, not '%s'", spec->name,
                    text);
    if (count == 7 && !(numbers[6] >= 1e-4 && numbers[6] <= 179))
        return FAIL(error, "%s takes a field of view from 0.0001 to 179 degrees, not %g", spec->name, numbers[6]);
    viewpoint->position = vec3d_of_array(numbers);
    viewpoint->look_at = vec3d_of_array(numbers + 3);
    viewpoint->fov = (float)numbers[6];
    return choose_kind(viewpoint, VIEWPOINT_CAMERA, error) &&
           (vec3d_length(vec3d_sub(viewpoint->position, viewpoint->look_at)) > 0 ||
            FAIL(error, "%s cannot look at the point where it stands", spec->name));
}

bool read_section(const OptionSpec *spec, const char *text, void *member, Error *error) {
    Section *section = member;
    if (section->is_on)
        return FAIL(error, "%s can be given only once", spec->name);
    const char *letter = text + (*text == '-' || *text == '+');
    *section = (Section){true, *text == '-', (int)ascii_lower(*letter) - 'x', 0};
    const char *equals = section->axis >= 0 && section->axis < 3 ? letter + 1 + strspn(letter + 1, " ") : "";
    return (*equals == '=' && read_numbers(equals + 1, 1, &section->offset) == 1) ||
           FAIL(error, "%s takes an axis and a place on it, such as x=0.5 or -z=2, not '%s'", spec->name, text);
}

bool read_pattern(const OptionSpec *spec, const char *text, void *member, Error *error) {
    PartPatterns *patterns = member;
    if (patterns->count == COUNT_OF(patterns->texts))
        return FAIL(error, "%s can be given %zu times at most; a * takes many parts", spec->name, patterns->count);
    patterns->texts[patterns->count++] = text;
    return true;
}

bool read_coloring(const OptionSpec *spec, const char *text, void *member, Error *error) {
    ColoringName *name = member;
    return (size_t)snprintf(name->text, sizeof name->text, "%s", text) < sizeof name->text ||
           FAIL(error, "%s takes a name of at most %zu letters", spec->name, sizeof name->text - 1);
}

bool read_pick(const OptionSpec *spec, const char *text, void *member, Error *error) {
    PickPlaces *picks = member;
    double numbers[2];
    if (picks->count == 2)
        return FAIL(error, "%s can be given twice at most", spec->name);
    if (read_numbers(text, 2, numbers) != 2 || fmin(numbers[0], numbers[1]) < 0 || fmax(numbers[0], numbers[1]) > 1)
        return FAIL(error, "%s takes a place in the picture, from 0,0 at the top left to 1,1, not '%s'", spec->name,
                    text);
    picks->places[picks->count++] = (Vec2){(float)numbers[0], (float)numbers[1]};
    return true;
}
