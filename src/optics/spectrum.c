#include "optics/spectrum.h"

static const float FIRST_NM = 390;
static const float LAST_NM = 710;
static const float DAYLIGHT_K = 6504;

typedef struct GasLine {
    float nm, strength;
} GasLine;

/* Wavelengths in air are from NIST's Atomic Spectra Database. Strengths are rough, as they differ from lamp to lamp. */
static const GasLine GAS_LINES[SPECTRUM_KIND_COUNT][12] = {
    [SPECTRUM_HYDROGEN] = {{410.17F, 8}, {434.05F, 15}, {486.13F, 35}, {656.28F, 100}},
    [SPECTRUM_HELIUM] = {{402.62F, 10},
                         {447.15F, 35},
                         {471.31F, 6},
                         {492.19F, 6},
                         {501.57F, 20},
                         {587.56F, 100},
                         {667.82F, 30},
                         {706.52F, 40}},
    [SPECTRUM_NEON] = {{540.06F, 4},
                       {585.25F, 50},
                       {594.48F, 25},
                       {607.43F, 25},
                       {614.31F, 55},
                       {626.65F, 30},
                       {633.44F, 40},
                       {640.22F, 100},
                       {650.65F, 55},
                       {659.90F, 25},
                       {703.24F, 60}},
    [SPECTRUM_SODIUM] = {{568.82F, 1}, {589.00F, 100}, {589.59F, 50}, {616.07F, 0.5F}},
    [SPECTRUM_MERCURY] = {{404.66F, 40}, {435.83F, 85}, {546.07F, 100}, {576.96F, 20}, {579.07F, 22}},
};

static float lobe(float nm, float peak_nm, float below_nm, float above_nm) {
    return expf(-0.5F * square((nm - peak_nm) / (nm < peak_nm ? below_nm : above_nm)));
}

/* Wyman, Sloan and Shirley, "Simple Analytic Approximations to the CIE XYZ Color Matching Functions", 2013. */
static Float4 observed(float nm) {
    return (Float4){1.056F * lobe(nm, 599.8F, 37.9F, 31.0F) + 0.362F * lobe(nm, 442.0F, 16.0F, 26.7F) -
                        0.065F * lobe(nm, 501.1F, 20.4F, 26.2F),
                    0.821F * lobe(nm, 568.8F, 46.9F, 40.5F) + 0.286F * lobe(nm, 530.9F, 16.3F, 31.1F),
                    1.217F * lobe(nm, 437.0F, 11.8F, 36.0F) + 0.681F * lobe(nm, 459.0F, 26.0F, 13.8F), 0};
}

/* The fit has the wrong hue in its tails, where the true one hardly changes any more. */
Rgb wavelength_color(float nm) {
    const Float4 hue = observed(clamp_f(nm, 420, 650));
    const Float4 xyz = hue * (float4_sum3(observed(nm)) / float4_sum3(hue));
    return rgb(3.2404542F, -0.9692660F, 0.0556434F) * xyz[0] + rgb(-1.5371385F, 1.8760108F, -0.2040259F) * xyz[1] +
           rgb(-0.4985314F, 0.0415560F, 1.0572252F) * xyz[2];
}

/* Planck's law, as a share of its value at the red end, which keeps a cool body within the range of floats. */
static float black_body(float nm, float kelvin) {
    const float second_constant_nm_k = 1.438777e7F;
    return powf(LAST_NM / nm, 5) * expm1f(second_constant_nm_k / (LAST_NM * kelvin)) /
           expm1f(second_constant_nm_k / (nm * kelvin));
}

static void add_band(Spectrum *spectrum, float nm, float strength) {
    spectrum->starts_nm[spectrum->count] = nm;
    spectrum->power_cdf[spectrum->count + 1] = spectrum->power_cdf[spectrum->count] + strength;
    spectrum->colors[spectrum->count][0] = wavelength_color(nm) * strength;
    spectrum->colors[spectrum->count++][1] = wavelength_color(nm + spectrum->width_nm) * strength;
}

void spectrum_init(Spectrum *spectrum, const Optic *emitter) {
    const SpectrumKind kind = (SpectrumKind)emitter->values[FIELD_SPECTRUM];
    const bool is_continuous = kind == SPECTRUM_WHITE || kind == SPECTRUM_BLACK_BODY;
    spectrum->count = 0;
    spectrum->power_cdf[0] = 0;
    spectrum->width_nm = is_continuous ? (LAST_NM - FIRST_NM) / SPECTRUM_BANDS : 0;
    for (int band = 0; is_continuous && band < SPECTRUM_BANDS; band++) {
        const float nm = FIRST_NM + (float)band * spectrum->width_nm;
        add_band(spectrum, nm,
                 black_body(nm + spectrum->width_nm / 2,
                            kind == SPECTRUM_WHITE ? DAYLIGHT_K : emitter->values[FIELD_TEMPERATURE]));
    }
    if (kind == SPECTRUM_SINGLE)
        add_band(spectrum, emitter->values[FIELD_WAVELENGTH], 1);
    for (const GasLine *line = GAS_LINES[kind]; line->nm > 0; line++)
        add_band(spectrum, line->nm, line->strength);

    Rgb sum = {0};
    float chances[SPECTRUM_BANDS];
    float total = 0;
    for (size_t i = 0; i < spectrum->count; i++) {
        const Rgb color = (spectrum->colors[i][0] + spectrum->colors[i][1]) / 2;
        sum += color;
        total += chances[i] = float4_sum3(float4_abs(color)) + 1e-30F;
    }
    /* White is balanced, as a black body is a little off the display's white. */
    const Rgb scale = kind == SPECTRUM_WHITE ? rgb(1 / sum[0], 1 / sum[1], 1 / sum[2]) : rgb_grey(1 / float4_max3(sum));
    spectrum->cdf[0] = 0;
    for (size_t i = 0; i < spectrum->count; i++) {
        spectrum->cdf[i + 1] = spectrum->cdf[i] + chances[i] / total;
        spectrum->power_cdf[i + 1] /= spectrum->power_cdf[spectrum->count];
        for (int end = 0; end < 2; end++)
            spectrum->colors[i][end] = spectrum->colors[i][end] / chances[i] * (scale * total);
    }
}

/* Also says where in the band the chance falls, from 0 to 1. */
static size_t pick_band(const float *cdf, size_t count, float chance, float *within_out) {
    size_t band = 0;
    for (size_t step = SPECTRUM_BANDS / 2; step > 0; step /= 2)
        band += band + step < count && cdf[band + step] <= chance ? step : 0;
    *within_out = saturate((chance - cdf[band]) / (cdf[band + 1] - cdf[band]));
    return band;
}

WavelengthSample spectrum_sample(const Spectrum *spectrum, float chance) {
    float within = 0;
    const size_t band = pick_band(spectrum->cdf, spectrum->count, chance, &within);
    return (WavelengthSample){spectrum->starts_nm[band] + within * spectrum->width_nm,
                              float4_lerp(spectrum->colors[band][0], spectrum->colors[band][1], within)};
}

WavelengthSample spectrum_sample_by_power(const Spectrum *spectrum, float chance) {
    float within = 0;
    const size_t band = pick_band(spectrum->power_cdf, spectrum->count, chance, &within);
    return (WavelengthSample){.nm = spectrum->starts_nm[band] + within * spectrum->width_nm};
}
