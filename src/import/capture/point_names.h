/* What a column of a point cloud holds, by the many names that programs give it. */
#pragma once

#include "import/capture/column.h"

typedef enum PointRole {
    POINT_FIELD, /* any other number */
    POINT_X,
    POINT_Y,
    POINT_Z,
    POINT_RED,
    POINT_GREEN,
    POINT_BLUE,
    POINT_NX,
    POINT_NY,
    POINT_NZ,
    POINT_PACKED_COLOR, /* 0xRRGGBB in one number */
    POINT_PADDING,
    POINT_ROLE_COUNT
} PointRole;

PointRole point_role_of(const char *name);

/* The name under which --color-by knows a field: "class" for "Classification", and "intensity" for CloudCompare's
 * "scalar_Intensity". Others stay as they are. */
const char *point_field_name(const char *name);

/* Whether a field's numbers name classes. */
bool point_field_is_category(const char *field_name);
