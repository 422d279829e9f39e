#include "support/obj_shapes.h"

#include "support/check.h"

void obj_add_line(ObjText *obj, const char *line) {
    assert_true(obj->length + strlen(line) + 2 < sizeof obj->text);
    obj->length += (size_t)sprintf(obj->text + obj->length, "%s\n", line);
}

void obj_add_box(ObjText *obj, Vec3 min, Vec3 max, unsigned missing_sides, unsigned flipped_sides) {
    for (int side = 0; side < 6; side++) {
        if (missing_sides >> side & 1)
            continue;
        for (int corner = 0; corner < 4; corner++) {
            bool is_high[3];
            is_high[side / 2] = side % 2;
            is_high[(side / 2 + 1) % 3] = corner == 1 || corner == 2;
            is_high[(side / 2 + 2) % 3] = corner >= 2;
            char line[128];
            snprintf(line, sizeof line, "v %.9g %.9g %.9g", is_high[0] ? max.x : min.x, is_high[1] ? max.y : min.y,
                     is_high[2] ? max.z : min.z);
            obj_add_line(obj, line);
        }
        obj_add_line(obj, (unsigned)side % 2 != (flipped_sides >> side & 1) ? "f -4 -3 -2 -1" : "f -1 -2 -3 -4");
    }
}
