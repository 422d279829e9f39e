#include "import/capture/point_names.h"

#include <strings.h>

#include "base/scalar.h"
#include "import/fields.h"

/* Without letter case, punctuation, or a unit in brackets: "Easting (m)" is "easting". */
static Span bare_name(const char *name, char bare_out[COLUMN_NAME_BYTES]) {
    size_t length = 0;
    for (; *name && !strchr("([", *name) && length < COLUMN_NAME_BYTES; name++)
        if (is_digit(*name) || ascii_lower(*name) - 'a' < 26)
            bare_out[length++] = *name;
    return (Span){bare_out, length};
}

static bool is_among(const char *name, const char *words) {
    char letters[COLUMN_NAME_BYTES];
    const Span bare = bare_name(name, letters);
    for (Fields fields = fields_of(words); fields_more(&fields);)
        if (span_equal(fields_word(&fields), bare))
            return true;
    return false;
}

PointRole point_role_of(const char *name) {
    static const char *const NAMES[POINT_ROLE_COUNT] = {
        [POINT_X] = "x e east easting lon long longitude xcoord xcoordinate posx positionx pointx points0 xm",
        [POINT_Y] = "y n north northing lat latitude ycoord ycoordinate posy positiony pointy points1 ym",
        [POINT_Z] = "z h elev elevation height alt altitude zcoord zcoordinate posz positionz pointz points2 zm",
        [POINT_RED] = "r red rf diffusered colorr",
        [POINT_GREEN] = "g green gf diffusegreen colorg",
        [POINT_BLUE] = "b blue bf diffuseblue colorb",
        [POINT_NX] = "nx normalx normals0",
        [POINT_NY] = "ny normaly normals1",
        [POINT_NZ] = "nz normalz normals2",
        [POINT_PACKED_COLOR] = "rgb rgba",
        [POINT_PADDING] = "alpha",
    };
    for (int role = POINT_X; role < POINT_ROLE_COUNT; role++)
        if (is_among(name, NAMES[role]))
            return (PointRole)role;
    return name[strspn(name, "_")] ? POINT_FIELD : POINT_PADDING;
}

const char *point_field_name(const char *name) {
    static const char PREFIX[] = "scalar_";
    if (strncasecmp(name, PREFIX, strlen(PREFIX)) == 0 && name[strlen(PREFIX)])
        name += strlen(PREFIX);
    return is_among(name, "class classification") ? "class" : is_among(name, "i intensity") ? "intensity" : name;
}

bool point_field_is_category(const char *field_name) {
    return is_among(field_name, "class label category segment instance returnnumber numberofreturns pointsourceid");
}
