/* Every word of the scene format, and what follows it. Which blocks take which words is up to their parsers. */
#pragma once

typedef enum WordId {
    WORD_NONE,
    WORD_BLEND,
    WORD_BLOB,
    WORD_BOX,
    WORD_CAMERA,
    WORD_CARVE,
    WORD_CENTER,
    WORD_CHECKER,
    WORD_CLOUDS,
    WORD_COAT,
    WORD_COLOR,
    WORD_CORNER,
    WORD_CORONA,
    WORD_CYLINDER,
    WORD_DEFINE,
    WORD_DIRECTION,
    WORD_DISTANCE,
    WORD_EMIT,
    WORD_FACETED,
    WORD_FILE,
    WORD_FOG,
    WORD_FOV,
    WORD_FROM,
    WORD_GLASS,
    WORD_GRID,
    WORD_GROUND,
    WORD_GROUP,
    WORD_HORIZON,
    WORD_IMAGE,
    WORD_INSIDE,
    WORD_INSTANCE,
    WORD_KEY,
    WORD_LATHE,
    WORD_LIGHT,
    WORD_LIMB,
    WORD_LOOK_AT,
    WORD_LOOP,
    WORD_MARBLE,
    WORD_MATERIAL,
    WORD_MATERIAL_BLOCK,
    WORD_MAX,
    WORD_MESH,
    WORD_METAL,
    WORD_MIN,
    WORD_NOISE,
    WORD_NORMAL,
    WORD_NORMALS,
    WORD_OPACITY,
    WORD_ORBIT,
    WORD_PAINT,
    WORD_PAINTED,
    WORD_PAIR,
    WORD_PART,
    WORD_PERIOD,
    WORD_PHASE,
    WORD_PLANE,
    WORD_PLANKS,
    WORD_POINT,
    WORD_POSITION,
    WORD_QUAD,
    WORD_RADIUS,
    WORD_RECTANGLE,
    WORD_REFLECT,
    WORD_REPEAT,
    WORD_RING,
    WORD_ROTATE,
    WORD_ROUGHNESS,
    WORD_SCALE,
    WORD_SHININESS,
    WORD_SIDES,
    WORD_SIZE,
    WORD_SKY,
    WORD_SPECULAR,
    WORD_SPEED,
    WORD_SPHERE,
    WORD_SPIN,
    WORD_STAGGER,
    WORD_STEP,
    WORD_STRENGTH,
    WORD_STRIPES,
    WORD_SUN,
    WORD_SWAY,
    WORD_TEXTURE,
    WORD_TIP,
    WORD_TO,
    WORD_TRANSLATE,
    WORD_U,
    WORD_V,
    WORD_WIDTH,
    WORD_WIREFRAME,
    WORD_WOOD,
    WORD_ZENITH,
    WORD_COUNT,
} WordId;

typedef enum ValueKind {
    VALUE_OWN,       /* the block's parser reads whatever follows; such a word may come many times */
    VALUE_FLAG,      /* nothing follows */
    VALUE_NUMBER,    /* from `low` to `high` */
    VALUE_VECTOR,    /* three numbers */
    VALUE_DIRECTION, /* three numbers, not all zero */
    VALUE_FACTORS,   /* one number or three, none of them zero */
    VALUE_COLOR,     /* one number or three, none negative, or "#rrggbb" */
    VALUE_TURN,      /* an axis and an angle */
    VALUE_TEXT,      /* a name or a path */
} ValueKind;

typedef struct Word {
    const char *name;
    ValueKind kind;
    float low, high;
} Word;

/* No number in a scene may be larger, so that its square is still a float. */
#define SCENE_MAX_NUMBER 1e12F

/* Nor may a size be smaller. */
#define SCENE_MIN_SIZE 1e-12F

extern const Word WORDS[WORD_COUNT];
