/* What a 2D scene is: a list of optics, each a kind and some numbers. One table says which numbers a kind has, and it
 * drives the parser, the writer and the editor's panel. X runs right, Y up, and angles are degrees from +X. */
#pragma once

#include "base/arena.h"
#include "base/array.h"
#include "base/error.h"
#include "base/text.h"
#include "base/vec.h"
#include "scene/words.h"

enum { OPTICS_MAX_COUNT = 10000, OPTICS_MAX_BOUNCES = 1000, POLYGON_MAX_POINTS = 2048, OPTICS_MAX_POINTS = 200000 };

#define OPTICS_MAX_NUMBER 1e6F
#define OPTICS_MIN_SIZE 1e-6F

typedef enum OpticKind {
    OPTIC_POINT,
    OPTIC_CONE,
    OPTIC_BEAM,
    OPTIC_LASER,
    OPTIC_AREA,
    OPTIC_LINE,
    OPTIC_DETECTOR,
    OPTIC_RULER, /* light does not meet it */
    OPTIC_ARC,
    OPTIC_CIRCLE,
    OPTIC_BOX,
    OPTIC_PRISM,
    OPTIC_POLYGON,
    OPTIC_LENS,
    OPTIC_SETTINGS, /* the `optics` block, of which there is one; as an optic, it is edited and undone like the rest */
    OPTIC_KIND_COUNT
} OpticKind;

typedef enum Field {
    FIELD_NONE,
    FIELD_X,
    FIELD_Y,
    FIELD_ANGLE,
    FIELD_LENGTH, /* from here to FIELD_BACK they are lengths; this one is of a line, or a polygon's first side */
    FIELD_WIDTH,
    FIELD_HEIGHT,
    FIELD_RADIUS,
    FIELD_SIDE,
    FIELD_DIAMETER,
    FIELD_THICKNESS,
    FIELD_FRONT, /* a lens's radii: positive bulges outward, and 0 is flat */
    FIELD_BACK,
    FIELD_SPREAD,
    FIELD_APEX,
    FIELD_BRIGHTNESS,
    FIELD_SPECTRUM,
    FIELD_WAVELENGTH,
    FIELD_TEMPERATURE,
    FIELD_GLASS, /* not stored: the next two decide it */
    FIELD_IOR,
    FIELD_ABBE,
    FIELD_ABSORB,
    FIELD_REFLECT,
    FIELD_ROUGHNESS,
    FIELD_GRID, /* its spacing; 0 for none */
    FIELD_EXPOSURE,
    FIELD_BOUNCES,
    FIELD_RAYS,
    FIELD_COUNT
} Field;

typedef enum SpectrumKind {
    SPECTRUM_WHITE,
    SPECTRUM_SINGLE,
    SPECTRUM_BLACK_BODY,
    SPECTRUM_HYDROGEN,
    SPECTRUM_HELIUM,
    SPECTRUM_NEON,
    SPECTRUM_SODIUM,
    SPECTRUM_MERCURY,
    SPECTRUM_KIND_COUNT
} SpectrumKind;

typedef struct Optic {
    OpticKind kind;
    float values[FIELD_COUNT];
    Vec2 *points; /* its own; a segment or a polygon has these in place of a position, an angle and a size */
    size_t point_count;
    Span lead, source, trail; /* in its file: the lines before it, itself, and the rest of its last line */
    bool is_edited;           /* so that `source` is out of date */
} Optic;

typedef struct Setup {
    Arena arena; /* has the file's text */
    ARRAY_OF(Optic) optics;
    Span epilogue;
} Setup;

typedef struct KindSpec {
    WordId word;
    Field fields[15]; /* up to FIELD_NONE */
} KindSpec;

typedef struct NamedGlass {
    const char *name;
    float ior, abbe;
} NamedGlass;

enum { GLASS_COUNT = 9 };

extern const KindSpec OPTIC_KINDS[OPTIC_KIND_COUNT];
extern const char *const SPECTRUM_NAMES[SPECTRUM_KIND_COUNT];
extern const NamedGlass GLASSES[GLASS_COUNT];

static inline bool optic_is_emitter(const Optic *optic) {
    return optic->kind <= OPTIC_AREA;
}

/* Whether it is a straight piece between two points. */
static inline bool optic_kind_is_segment(OpticKind kind) {
    return kind >= OPTIC_LINE && kind <= OPTIC_RULER;
}

static inline bool optic_is_solid(const Optic *optic) {
    return optic->kind >= OPTIC_CIRCLE && optic->kind <= OPTIC_LENS;
}

static inline bool field_is_length(Field field) {
    return field >= FIELD_LENGTH && field <= FIELD_BACK;
}

/* Its entry in WORDS has the field's range. */
WordId field_word(OpticKind kind, Field field);

/* With no points. */
Optic optic_default(OpticKind kind);

/* A thickness at which the lens's two faces do not cross. */
float lens_fitting_thickness(const Optic *lens);

/* Whether the field counts at present: a wavelength does only for a spectrum that has one. */
bool optic_uses(const Optic *optic, Field field);

/* GLASS_COUNT if it is none of them. */
size_t optic_glass(const Optic *optic);

/* Whether such a thing can exist. The error gives the cause alone. */
bool optic_check(const Optic *optic, Error *error);

/* False if memory ran out. */
bool optic_copy(const Optic *optic, Optic *copy_out);

size_t setup_settings_index(const Setup *setup);

static inline const float *setup_settings(const Setup *setup) {
    return setup->optics.items[setup_settings_index(setup)].values;
}

void setup_free(Setup *setup);
