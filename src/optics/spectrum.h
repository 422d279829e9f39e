/* Wavelengths to draw from a lamp, and their colours by the CIE 1931 observer. Colours outside sRGB keep their negative
 * parts, so that they add up truly. */
#pragma once

#include "base/color.h"
#include "scene/optic.h"

enum { SPECTRUM_BANDS = 64 };

typedef struct Spectrum {
    size_t count;
    float width_nm; /* of each band; 0 if they are lines */
    float starts_nm[SPECTRUM_BANDS];
    float cdf[SPECTRUM_BANDS + 1];       /* the chance of an earlier band */
    float power_cdf[SPECTRUM_BANDS + 1]; /* the share of the power that earlier bands have */
    Rgb colors[SPECTRUM_BANDS][2];       /* at each band's two ends, over that chance */
} Spectrum;

typedef struct WavelengthSample {
    float nm;
    Rgb color;
} WavelengthSample;

/* The mean of its colours has 1 as its largest part. */
void spectrum_init(Spectrum *spectrum, const Optic *emitter);

/* `chance` is in [0, 1). The first draws wavelengths as often as they are visible, which suits a picture. The second
 * draws them by their power, as an instrument needs, and gives no colour. */
WavelengthSample spectrum_sample(const Spectrum *spectrum, float chance);
WavelengthSample spectrum_sample_by_power(const Spectrum *spectrum, float chance);

/* Of a unit of power at that wavelength. */
Rgb wavelength_color(float nm);
