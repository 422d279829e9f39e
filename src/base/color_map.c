/* A map is a helix in L*a*b*, which is then cut into steps of equal length (Kovesi, "Good Colour Maps", 2015). */
#include "base/color_map.h"

enum { CURVE_POINTS = 512 };

typedef struct Helix {
    float lightness[2], hue_degrees[2]; /* at the two ends */
    float chroma[3];                    /* at the start, the middle and the end; within what sRGB can show */
} Helix;

static const Helix HELICES[] = {
    [COLOR_MAP_COOL] = {{28, 92}, {312, 100}, {58, 27, 72}}, [COLOR_MAP_HEAT] = {{28, 88}, {298, 452}, {62, 52, 56}}};

static Lab lab_of_polar(float lightness, float chroma, float hue_degrees) {
    return (Lab){lightness, chroma * cosf(radians(hue_degrees)), chroma * sinf(radians(hue_degrees)), 0};
}

/* The chroma follows the parabola through its three values. */
static Rgb helix_at(const Helix *helix, float t) {
    const float chroma = helix->chroma[0] * (1 - t) * (1 - 2 * t) + helix->chroma[1] * 4 * t * (1 - t) +
                         helix->chroma[2] * t * (2 * t - 1);
    return float4_saturate(rgb_from_lab(lab_of_polar(lerp(helix->lightness[0], helix->lightness[1], t), chroma,
                                                     lerp(helix->hue_degrees[0], helix->hue_degrees[1], t))));
}

void color_map_init(ColorMap *map, ColorMapKind kind) {
    const Helix *helix = &HELICES[kind];
    float lengths[CURVE_POINTS + 1] = {0};
    Lab last = lab_from_rgb(helix_at(helix, 0));
    for (int i = 1; i <= CURVE_POINTS; i++) {
        const Lab next = lab_from_rgb(helix_at(helix, (float)i / CURVE_POINTS));
        lengths[i] = lengths[i - 1] + sqrtf(lab_distance2(last, next));
        last = next;
    }
    for (int step = 0, i = 0; step <= COLOR_MAP_STEPS; step++) {
        const float wanted = lengths[CURVE_POINTS] * (float)step / COLOR_MAP_STEPS;
        while (i + 1 < CURVE_POINTS && lengths[i + 1] < wanted)
            i++;
        const float part = (wanted - lengths[i]) / (lengths[i + 1] - lengths[i]);
        map->steps[step] = helix_at(helix, ((float)i + part) / CURVE_POINTS);
    }
}

Rgb color_map_at(const ColorMap *map, float share) {
    const float place = saturate(share) * COLOR_MAP_STEPS;
    const int step = min_i((int)place, COLOR_MAP_STEPS - 1);
    return float4_lerp(map->steps[step], map->steps[step + 1], place - (float)step);
}

Rgb color_of_category(uint32_t category) {
    static const float LIGHTNESSES[] = {72, 60, 82};
    const float hue_degrees = 250 + 360 * (float)(category * 0x61C88647U) * 0x1p-32F; /* by the golden angle */
    return float4_saturate(rgb_from_lab(lab_of_polar(LIGHTNESSES[category % 3], 48, hue_degrees)));
}
