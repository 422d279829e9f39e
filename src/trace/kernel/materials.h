/* Materials at a packet of hits, with their textures and maps applied. */
#pragma once

#include "trace/kernel/surfaces.h"

/* With FEATURE_GLOSS. See Material for the meanings. */
typedef struct GlossParams {
    Lanes3 reflect;
    Lanes metal, roughness;
    Lanes3 coat_head_on; /* its reflectance */
    Lanes coat_grazing;
    Lanes coat_on_metal; /* 0 or 1 */
} GlossParams;

/* With FEATURE_GLASS, which brings FEATURE_GLOSS. */
typedef struct GlassParams {
    Lanes transmission; /* of the whole surface, and not only of what is not metal */
    Lanes ior;
    Lanes3 absorption; /* in the world's lengths */
    LaneMask is_pane;  /* it has two faces and no inside, as a plane, a quad, a cloud or an open sheet has */
} GlassParams;

/* With FEATURE_LAYERS, which brings FEATURE_GLOSS. */
typedef struct LayerParams {
    Lanes clearcoat, clearcoat_roughness;
    Lanes3 clearcoat_normal;
    Lanes3 sheen;
    Lanes sheen_roughness;
} LayerParams;

/* With FEATURE_HIGHLIGHT. */
typedef struct HighlightParams {
    Lanes3 color;
    Lanes shininess;
} HighlightParams;

/* A part is set only if some lane has its feature. It is then zero in the lanes that do not. */
typedef struct MaterialPacket {
    unsigned features; /* each MaterialFeature that any lane has */
    Lanes3 color;
    Lanes opacity;
    Lanes3 emit; /* times opacity */
    Lanes3 normal;
    Lanes occlusion; /* the share of the surroundings' light that gets to the surface */
    LaneMask is_bulb;
    GlossParams gloss;
    GlassParams glass;
    LayerParams layers;
    HighlightParams highlight;
} MaterialPacket;

/* `width` is that of the rays' cones at the hits. Back faces are culled in the lanes `from_eye`. */
#define materials_at WITH_SET(materials_at, KERNEL_SET)
void materials_at(const TraceScene *world, const SurfacePacket *surfaces, Lanes width, LaneMask from_eye,
                  MaterialPacket *materials_out);

/* A mesh's winding is not trusted, so a ray itself has to know whether it is in glass. */
KERNEL_INLINE LaneMask surfaces_leave_glass(const SurfacePacket *surfaces, LaneMask in_glass) {
    return (surfaces->on_shape & surfaces_are_inside(surfaces)) | (~surfaces->on_shape & in_glass);
}

/* What is left of light that has crossed glass to its surface, in the lanes that are leaving it (Beer and Lambert). */
KERNEL_INLINE Lanes3 materials_transmittance(const MaterialPacket *materials, Lanes distance, LaneMask is_leaving) {
    if (!(materials->features & FEATURE_ABSORPTION))
        return lanes3_grey(1);
    const Lanes3 depth =
        lanes3_scale(materials->glass.absorption, lanes_where(is_leaving & ~materials->glass.is_pane, distance));
    return (Lanes3){lanes_exp(-depth.x), lanes_exp(-depth.y), lanes_exp(-depth.z)};
}
