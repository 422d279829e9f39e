/* Rays that stay within a few splats of each other meet mostly the same ones. One cone round them goes through the
 * tree, and they share one sorted list of layers, with an alpha for each ray. Other rays go alone. */
#include "accel/kernel/splats.h"

enum { PACKET_RAYS = 32, PACKET_VECTORS = PACKET_RAYS / LANE_COUNT, FEWEST_RAYS = 4, MAX_PACKET_LAYERS = 1024 };

/* The largest radius of a packet's cone, over the root of its count of rays, as a share of the usual splat's box.
 * Measured on real captures: a wider packet is slower than its rays alone. */
static const float WIDEST = 0.11F;

/* How far rays stray from an axis: `radius` at its origin, and `widening` more for each length of its direction. */
typedef struct RayCone {
    Ray axis;
    float radius, widening;
} RayCone;

/* A packet's rays in the space of one instance. Spare lanes repeat the last ray. */
typedef struct PacketRays {
    Lanes3 origins[PACKET_VECTORS], directions[PACKET_VECTORS];
    Lanes inverse_lengths2[PACKET_VECTORS], t_maxes[PACKET_VECTORS];
    RayCone cone;
} PacketRays;

typedef struct PacketLayer {
    Lanes alphas[PACKET_VECTORS];
    uint32_t instance, slot;
} PacketLayer;

typedef struct PacketBlend {
    const SplatQuery *query;
    size_t vector_count;
    PacketRays rays;
    Lanes lacking[PACKET_VECTORS]; /* the optical depth that each ray still needs to be opaque */
    float opaque_order;            /* infinite until all of them are */
    size_t count, used;
    LayerKey
        keys[1 + MAX_PACKET_LAYERS]; /* each names a layer; beyond `count`, those name the layers that were freed */
    PacketLayer layers[MAX_PACKET_LAYERS];
} PacketBlend;

static RayCone cone_round(const Ray *rays, size_t count) {
    RayCone cone = {0};
    for (size_t i = 0; i < count; i++)
        cone.axis = (Ray){vec3_along(cone.axis.origin, vec3_sub(rays[i].origin, rays->origin), 1 / (float)count),
                          vec3_along(cone.axis.direction, rays[i].direction, 1 / (float)count),
                          max_f(cone.axis.t_max, rays[i].t_max)};
    cone.axis.origin = vec3_add(cone.axis.origin, rays->origin);
    for (size_t i = 0; i < count; i++) {
        const Vec3 offset = vec3_sub(rays[i].origin, cone.axis.origin);
        const Vec3 turn = vec3_sub(rays[i].direction, cone.axis.direction);
        cone.radius = max_f(cone.radius, vec3_dot(offset, offset));
        cone.widening = max_f(cone.widening, vec3_dot(turn, turn));
    }
    return (RayCone){cone.axis, sqrtf(cone.radius), sqrtf(cone.widening)};
}

static RayCone cone_in_instance(const SplatInstance *instance, RayCone cone) {
    const Affine *map = &instance->to_local;
    const float scale = max_f(vec3_length(map->x), max_f(vec3_length(map->y), vec3_length(map->z)));
    return (RayCone){ray_in_instance(instance, cone.axis), cone.radius * scale, cone.widening * scale};
}

/* Sharing pays while the cone is narrow beside the splats, where most of them are. NaN is never narrow. */
static bool is_narrow(const SplatQuery *query, RayCone world_cone, size_t ray_count) {
    for (const SplatInstance *instance = query->instances; instance != END_OF(query->instances, query->instance_count);
         instance++) {
        const SplatTree *tree = instance->tree;
        const RayCone cone = cone_in_instance(instance, world_cone);
        const float distance = max_f(tree->spread, vec3_length(vec3_sub(tree->center, cone.axis.origin))) /
                               vec3_length(cone.axis.direction);
        if (!(cone.radius + cone.widening * distance < WIDEST * tree->usual_size * sqrtf((float)ray_count)))
            return false;
    }
    return true;
}

static void load_rays(PacketRays *packet, const SplatInstance *instance, const Ray *rays, size_t count) {
    float numbers[7][PACKET_RAYS];
    for (size_t i = 0; i < PACKET_RAYS; i++) {
        const Ray ray = ray_in_instance(instance, rays[min_size(i, count - 1)]);
        for (int axis = 0; axis < 3; axis++) {
            numbers[axis][i] = vec3_axis(ray.origin, axis);
            numbers[3 + axis][i] = vec3_axis(ray.direction, axis);
        }
        numbers[6][i] = ray.t_max;
    }
    for (size_t v = 0, i = 0; v < PACKET_VECTORS; v++, i += LANE_COUNT) {
        packet->origins[v] =
            (Lanes3){lanes_load(&numbers[0][i]), lanes_load(&numbers[1][i]), lanes_load(&numbers[2][i])};
        packet->directions[v] =
            (Lanes3){lanes_load(&numbers[3][i]), lanes_load(&numbers[4][i]), lanes_load(&numbers[5][i])};
        packet->inverse_lengths2[v] = 1 / lanes3_dot(packet->directions[v], packet->directions[v]);
        packet->t_maxes[v] = lanes_load(&numbers[6][i]);
    }
}

/* The start of the series of -ln(1 - alpha), so never too much. */
KERNEL_INLINE Lanes optical_depth(Lanes alpha) {
    return alpha * (1 + alpha * (0.5F + alpha * (0.33F + alpha * 0.4F)));
}

KERNEL_INLINE void add_layer(PacketBlend *packet, uint32_t instance, uint32_t slot, float order) {
    const SplatTree *tree = packet->query->instances[instance].tree;
    const SplatBlock *block = &tree->blocks[slot / BVH_WIDTH];
    const size_t place = slot % BVH_WIDTH;
    const SplatLanes splat = {lanes3_splat(triple_at(block->centers, place)),
                              {lanes3_splat(triple_at(block->to_unit[0], place)),
                               lanes3_splat(triple_at(block->to_unit[1], place)),
                               lanes3_splat(triple_at(block->to_unit[2], place))},
                              lanes_splat(block->opacities[place])};
    const uint32_t index =
        packet->count == packet->used ? (uint32_t)packet->used : (uint32_t)packet->keys[packet->count + 1];
    PacketLayer *layer = &packet->layers[index];
    const PacketRays *rays = &packet->rays;
    LaneMask any = {0};
    for (size_t v = 0; v < packet->vector_count; v++) {
        const SplatPassage passage =
            passage_through(&splat, rays->origins[v], rays->directions[v], rays->inverse_lengths2[v]);
        layer->alphas[v] = alpha_of(&splat, &passage, passage_counts(&passage, rays->t_maxes[v]));
        packet->lacking[v] -= optical_depth(layer->alphas[v]);
        any |= layer->alphas[v] > 0;
    }
    if (!lanes_bits(any))
        return;
    prefetch_harmonics(tree, block->ids[place]);
    layer->instance = instance;
    layer->slot = slot;
    packet->used += packet->count == packet->used;
    layers_insert(&packet->keys[++packet->count], layer_key(order, index));
}

/* Once all the rays are opaque, it drops the layers at the end that none of them needs. */
KERNEL_INLINE void trim_layers(PacketBlend *packet) {
    LaneMask open = {0};
    for (size_t v = 0; v < packet->vector_count; v++)
        open |= packet->lacking[v] > 0;
    while (!lanes_bits(open) && packet->count > 0) {
        const PacketLayer *last = &packet->layers[(uint32_t)packet->keys[packet->count]];
        packet->opaque_order = layer_order(packet->keys[packet->count]);
        for (size_t v = 0; v < packet->vector_count; v++)
            open |= packet->lacking[v] + optical_depth(last->alphas[v]) > 0;
        if (lanes_bits(open))
            return;
        for (size_t v = 0; v < packet->vector_count; v++)
            packet->lacking[v] += optical_depth(last->alphas[v]);
        packet->count--;
    }
}

/* The plane that touches a splat where the cone's axis comes nearest shows whether the cone can reach it. */
KERNEL_INLINE void test_block(PacketBlend *packet, uint32_t instance, uint32_t index, float inverse_length2) {
    const RayCone *cone = &packet->rays.cone;
    const size_t before = packet->count;
    for (uint32_t first = 0; first < BVH_WIDTH; first += LANE_COUNT) {
        const SplatLanes splats = splats_of_block(&packet->query->instances[instance].tree->blocks[index], first);
        const SplatPassage passage = passage_through(&splats, lanes3_splat(cone->axis.origin),
                                                     lanes3_splat(cone->axis.direction), lanes_splat(inverse_length2));
        const Lanes3 q = passage.densest;
        const Lanes3 normal = lanes3_along(lanes3_along(lanes3_scale(splats.to_unit[0], q.x), splats.to_unit[1], q.y),
                                           splats.to_unit[2], q.z);
        const Lanes radius = cone->radius + 1.1F * cone->widening * passage.order;
        const Lanes reach2 =
            (2 * (float)M_LN2) * lanes_log2(lanes_at_least(splats.opacity * (1 / SPLAT_LEAST_ALPHA), 1));
        const Lanes distance2 = lanes3_dot(q, q);
        const LaneMask is_near =
            (distance2 <= lanes_sqrt(distance2 * reach2) + radius * lanes_sqrt(lanes3_dot(normal, normal))) &
            (passage.order < packet->opaque_order);
        for (unsigned bits = lanes_bits(is_near); bits; bits &= bits - 1)
            add_layer(packet, instance, index * BVH_WIDTH + first + (uint32_t)__builtin_ctz(bits),
                      passage.order[__builtin_ctz(bits)]);
    }
    if (packet->count > before)
        trim_layers(packet);
}

/* Each box grows by the cone's radius at its far end. */
KERNEL_INLINE SortKeys keys_for_cone(const BvhNode *node, const RayCone *cone, const BoxTestRay *axis,
                                     float inverse_length2) {
    SortKeys keys;
    for (int part = 0; part < PARTS; part++) {
        const float *planes = &node->planes[0][0][part * LANE_COUNT];
        Lanes farthest = lanes_splat(-vec3_dot(cone->axis.origin, cone->axis.direction));
        for (int k = 0; k < 3; k++)
            farthest = lanes_madd(lanes_load(planes + (axis->fronts[k] ^ BVH_WIDTH)),
                                  lanes_splat(vec3_axis(cone->axis.direction, k)), farthest);
        const Lanes radius = cone->radius + lanes_at_least(farthest, 0) * (1.1F * cone->widening * inverse_length2);
        Chord chord = {lanes_splat(0), lanes_splat(axis->t_max)};
        for (int k = 0; k < 3; k++) {
            const Lanes margin = radius * fabsf(axis->front_scales[k]);
            chord =
                chord_overlap(chord, (Chord){lanes_load(planes + axis->fronts[k]) * axis->front_scales[k] +
                                                 (axis->front_offsets[k] - margin),
                                             lanes_load(planes + (axis->fronts[k] ^ BVH_WIDTH)) * axis->back_scales[k] +
                                                 (axis->back_offsets[k] + margin)});
        }
        keys.parts[part] =
            keys_of(part, chord, QUERY_NEAREST) | (lanes_index() + part * LANE_COUNT >= (int32_t)node->child_count);
    }
    return keys;
}

/* False if there are too many layers. */
static bool traverse_splats(PacketBlend *packet, uint32_t instance) {
    const SplatTree *tree = packet->query->instances[instance].tree;
    const RayCone cone = packet->rays.cone;
    const float inverse_length2 = 1 / vec3_dot(cone.axis.direction, cone.axis.direction);
    BoxTestRay axis = box_test_ray(cone.axis);
    TraversalStack stack;
    stack.entries[0] = 0;
    stack.places[0] = tree->bvh.root;
    for (size_t top = tree->bvh.root != BVH_NONE; top > 0;) {
        const BvhRef place = stack.places[--top];
        if (key_distance(stack.entries[top]) > packet->opaque_order)
            continue;
        if (packet->count >= MAX_PACKET_LAYERS - BVH_WIDTH)
            return false;
        axis.t_max = min_f(axis.t_max, packet->opaque_order);
        if (place & BVH_LEAF)
            test_block(packet, instance, bvh_leaf_first(place), inverse_length2);
        else
            top = push_splat_children(&stack, top, tree, &tree->bvh.nodes[place],
                                      keys_for_cone(&tree->bvh.nodes[place], &cone, &axis, inverse_length2));
    }
    return true;
}

typedef struct BlendLanes {
    Lanes3 color;
    Lanes transmittance;
} BlendLanes;

static void blend_layers(const PacketBlend *packet, Ray axis, BlendLanes blends_out[PACKET_VECTORS]) {
    for (size_t v = 0; v < PACKET_VECTORS; v++)
        blends_out[v] = (BlendLanes){.transmittance = lanes_splat(1)};
    BasisCache cache = {0};
    uint32_t instance = UINT32_MAX;
    Vec3 eye = {0};
    for (size_t i = 1; i <= packet->count; i++) {
        const PacketLayer *layer = &packet->layers[(uint32_t)packet->keys[i]];
        if (layer->instance != instance)
            eye = ray_in_instance(&packet->query->instances[instance = layer->instance], axis).origin;
        const SplatTree *tree = packet->query->instances[instance].tree;
        const SplatBlock *block = &tree->blocks[layer->slot / BVH_WIDTH];
        const size_t slot = layer->slot % BVH_WIDTH;
        const Float4 color =
            packet->query->purpose == SPLATS_FOR_SHADOW
                ? (Float4){0}
                : splat_color(tree, block->ids[slot], vec3_sub(triple_at(block->centers, slot), eye), &cache);
        for (BlendLanes *blend = blends_out; blend < blends_out + packet->vector_count; blend++) {
            const Lanes share = lanes_where(blend->transmittance >= splat_least_transmittance(packet->query),
                                            layer->alphas[blend - blends_out] * blend->transmittance);
            blend->color = lanes3_along(blend->color, lanes3_splat(vec3(color[0], color[1], color[2])), share);
            blend->transmittance -= share;
        }
    }
}

/* It is kept out of its caller, which recurses, for the sake of the stack. */
__attribute__((noinline)) static bool blend_packet(const SplatQuery *query, const Ray *rays, size_t count, RayCone cone,
                                                   SplatBlend *blends_out) {
    PacketBlend packet;
    packet.query = query;
    packet.vector_count = groups_of(count, LANE_COUNT);
    packet.opaque_order = INFINITY;
    packet.keys[0] = packet.count = packet.used = 0;
    for (size_t v = 0; v < PACKET_VECTORS; v++)
        packet.lacking[v] = lanes_splat(-logf(splat_least_transmittance(query)));
    for (uint32_t i = 0; i < query->instance_count; i++) {
        load_rays(&packet.rays, &query->instances[i], rays, count);
        packet.rays.cone = cone_in_instance(&query->instances[i], cone);
        if (!traverse_splats(&packet, i))
            return false;
    }
    BlendLanes blends[PACKET_VECTORS];
    blend_layers(&packet, cone.axis, blends);
    for (size_t i = 0; i < count; i++) {
        const BlendLanes *all = &blends[i / LANE_COUNT];
        const size_t lane = i % LANE_COUNT;
        const SplatBlend blend = {.color = {all->color.x[lane], all->color.y[lane], all->color.z[lane], 0},
                                  .transmittance = all->transmittance[lane]};
        blends_out[i] = blend_finished(blend, splat_least_transmittance(query));
    }
    return true;
}

void blend_splats(const SplatQuery *query, const Ray *rays, size_t count, SplatBlend *blends_out) {
    if (count < FEWEST_RAYS) {
        for (size_t i = 0; i < count; i++)
            blends_out[i] = blend_splats_alone(query, rays[i]);
        return;
    }
    if (count <= PACKET_RAYS) {
        const RayCone cone = cone_round(rays, count);
        if (is_narrow(query, cone, count) && blend_packet(query, rays, count, cone, blends_out))
            return;
    }
    size_t half = 1;
    while (2 * half < count)
        half *= 2;
    blend_splats(query, rays, half, blends_out);
    blend_splats(query, rays + half, count - half, blends_out + half);
}
