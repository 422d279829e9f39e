#include "optics/catalogue.h"

#include "optics/transform.h"
#include "scene/setup_text.h"

const CatalogueItem CATALOGUE[CATALOGUE_SIZE] = {
    {"convex lens", "lens convex { diameter 0.8  front 1  back 1  thickness 0.2  glass bk7 }"},
    {"concave lens", "lens concave { diameter 0.8  front -1  back -1  thickness 0.04  glass bk7 }"},
    {"plano lens", "lens plano { diameter 0.8  front 0.7  thickness 0.16  glass bk7 }"},
    {"meniscus lens", "lens meniscus { diameter 0.8  front 0.55  back -1.2  thickness 0.15  glass bk7 }"},
    {"prism", "prism { side 0.8  glass dense_flint }"},
    {"water drop", "circle { radius 0.3  glass water }"},
    {"glass block", "box { width 0.4  height 0.8  glass bk7 }"},
    {"gem",
     "polygon { point 0 -0.35  point 0.4 0.05  point 0.22 0.2  point -0.22 0.2  point -0.4 0.05  glass diamond }"},
    {"mirror", "line { from -0.25 -0.25  to 0.25 0.25  reflect 1 }"},
    {"curved mirror", "arc { radius 0.6  spread 80  reflect 1 }"},
    {"beam splitter", "line { from -0.25 -0.25  to 0.25 0.25  reflect 0.5 }"},
    {"white wall", "line { from 0 -0.5  to 0 0.5  absorb 0.2  reflect 1  roughness 0.6 }"},
    {"ground glass", "line { from 0 -0.4  to 0 0.4  roughness 0.1 }"},
    {"black stop", "line { from 0 -0.3  to 0 0.3  absorb 1 }"},
    {"detector", "detector { from 0 -0.4  to 0 0.4 }"},
    {"ruler", "ruler { from -0.5 0  to 0.5 0 }"},
    {"laser", "emitter laser { wavelength 532  brightness 0.05 }"},
    {"beam", "emitter beam { width 0.3  brightness 0.4 }"},
    {"cone", "emitter cone { spread 30  brightness 0.6 }"},
    {"point lamp", "emitter point { temperature 3000  brightness 2 }"},
    {"area lamp", "emitter area { width 0.5 }"},
    {"mercury lamp", "emitter beam { width 0.03  spectrum mercury  brightness 0.2 }"},
};

bool catalogue_make(size_t index, Xy place, double width, Optic *optic_out, Error *error) {
    char text[160];
    snprintf(text, sizeof text, "%s optics {}", CATALOGUE[index].text);
    Setup setup;
    if (!setup_parse(CATALOGUE[index].name, text, &setup, error))
        return false;
    *optic_out = setup.optics.items[0];
    setup.optics.items[0].points = NULL;
    setup_free(&setup);
    const double grain = grain_below(width / 400);
    if (optic_out->kind != OPTIC_CONE)
        optic_resize(optic_out, width / 4, grain);
    optic_move(optic_out, 0, place, grain);
    return true;
}
