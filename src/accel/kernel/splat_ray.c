/* A ray goes through the trees of splats nearest first, and keeps those that it meets in a sorted list. Transmittance
 * is a product, so it is known in any order: once the list is opaque, whatever lies behind its end can be skipped. */
#include "accel/kernel/splats.h"

enum { MAX_LAYERS = 1024 };

typedef struct RayLayer {
    float alpha;
    uint32_t slot; /* its block's index times BVH_WIDTH, plus its place there */
    uint32_t instance;
} RayLayer;

typedef struct SplatRay {
    const SplatQuery *query;
    float transmittance;
    float opaque_order; /* infinite until the list is opaque */
    size_t count;
    LayerKey keys[1 + MAX_LAYERS]; /* each names a layer; beyond `count`, those name the layers that were freed */
    size_t used;                   /* of the layers */
    RayLayer layers[MAX_LAYERS];
} SplatRay;

KERNEL_INLINE void insert_layer(SplatRay *ray, float order, RayLayer layer) {
    ray->transmittance *= 1 - layer.alpha;
    if (ray->query->purpose == SPLATS_FOR_SHADOW) {
        ray->opaque_order = ray->transmittance < splat_least_transmittance(ray->query) ? -INFINITY : INFINITY;
        return;
    }
    LayerKey *end = &ray->keys[++ray->count];
    const uint32_t index = ray->count > ray->used ? (uint32_t)ray->used++ : (uint32_t)*end;
    ray->layers[index] = layer;
    layers_insert(end, layer_key(order, index));
}

/* Drops the layers at the end that those before them hide, and leaves room for another leaf. */
KERNEL_INLINE void trim_layers(SplatRay *ray) {
    const float least = splat_least_transmittance(ray->query);
    for (; ray->count > 0; ray->count--) {
        const float without_last = ray->transmittance / (1 - ray->layers[(uint32_t)ray->keys[ray->count]].alpha);
        if (without_last >= least && ray->count <= MAX_LAYERS - BVH_WIDTH)
            break;
        ray->transmittance = without_last;
    }
    if (ray->count > 0 && ray->transmittance < least)
        ray->opaque_order = layer_order(ray->keys[ray->count]);
}

KERNEL_INLINE void test_block(SplatRay *ray, const Ray *local, uint32_t instance, uint32_t index,
                              float inverse_length2) {
    const SplatTree *tree = ray->query->instances[instance].tree;
    const SplatBlock *block = &tree->blocks[index];
    for (uint32_t first = 0; first < BVH_WIDTH; first += LANE_COUNT) {
        const SplatLanes splats = splats_of_block(block, first);
        const SplatPassage passage = passage_through(&splats, lanes3_splat(local->origin),
                                                     lanes3_splat(local->direction), lanes_splat(inverse_length2));
        const LaneMask counts =
            passage_counts(&passage, lanes_splat(local->t_max)) & (passage.order < ray->opaque_order);
        if (!lanes_bits(counts))
            continue;
        const Lanes alpha = alpha_of(&splats, &passage, counts);
        for (unsigned bits = lanes_bits(alpha > 0); bits; bits &= bits - 1) {
            const uint32_t lane = (uint32_t)__builtin_ctz(bits);
            prefetch_harmonics(tree, block->ids[first + lane]);
            insert_layer(ray, passage.order[lane], (RayLayer){alpha[lane], index * BVH_WIDTH + first + lane, instance});
        }
        if (ray->transmittance < splat_least_transmittance(ray->query) || ray->count > MAX_LAYERS - BVH_WIDTH)
            trim_layers(ray);
    }
}

static void traverse_splats(SplatRay *ray, Ray local, uint32_t instance) {
    const SplatTree *tree = ray->query->instances[instance].tree;
    const float inverse_length2 = 1 / vec3_dot(local.direction, local.direction);
    BoxTestRay box_ray = box_test_ray(local);
    TraversalStack stack;
    stack.entries[0] = 0;
    stack.places[0] = tree->bvh.root;
    const bool is_finite = isfinite(vec3_dot(local.origin, local.direction) * inverse_length2);
    for (size_t top = tree->bvh.root != BVH_NONE && is_finite; top > 0;) {
        const BvhRef place = stack.places[--top];
        if (key_distance(stack.entries[top]) > ray->opaque_order)
            continue;
        box_ray.t_max = min_f(box_ray.t_max, ray->opaque_order);
        if (place & BVH_LEAF)
            test_block(ray, &local, instance, bvh_leaf_first(place), inverse_length2);
        else
            top = push_splat_children(&stack, top, tree, &tree->bvh.nodes[place],
                                      keys_for_ray(&tree->bvh.nodes[place], &box_ray, QUERY_NEAREST));
    }
}

static SplatBlend blend_layers(const SplatRay *ray, Ray world_ray) {
    SplatBlend blend = {.transmittance = 1};
    Hit median = {.instance = NO_INSTANCE};
    BasisCache cache = {0};
    uint32_t instance = UINT32_MAX;
    Vec3 eye = {0};
    for (size_t i = 1; i <= ray->count; i++) {
        const RayLayer *layer = &ray->layers[(uint32_t)ray->keys[i]];
        if (layer->instance != instance)
            eye = ray_in_instance(&ray->query->instances[instance = layer->instance], world_ray).origin;
        const SplatTree *tree = ray->query->instances[instance].tree;
        const SplatBlock *block = &tree->blocks[layer->slot / BVH_WIDTH];
        const size_t slot = layer->slot % BVH_WIDTH;
        blend.color += splat_color(tree, block->ids[slot], vec3_sub(triple_at(block->centers, slot), eye), &cache) *
                       (layer->alpha * blend.transmittance);
        if (blend.transmittance > 0.5F)
            median = (Hit){ray->query->instances[instance].id, layer_order(ray->keys[i]), block->ids[slot], 0, 0};
        blend.transmittance *= 1 - layer->alpha;
    }
    blend.median = blend.transmittance > 0.5F ? (Hit){.instance = NO_INSTANCE} : median;
    return blend;
}

SplatBlend blend_splats_alone(const SplatQuery *query, Ray world_ray) {
    SplatRay ray;
    ray.query = query;
    ray.transmittance = 1;
    ray.opaque_order = INFINITY;
    ray.keys[0] = ray.count = ray.used = 0;
    for (uint32_t i = 0; i < query->instance_count; i++)
        traverse_splats(&ray, ray_in_instance(&query->instances[i], world_ray), i);
    const SplatBlend blend = query->purpose == SPLATS_FOR_SHADOW ? (SplatBlend){.transmittance = ray.transmittance}
                                                                 : blend_layers(&ray, world_ray);
    return blend_finished(blend, splat_least_transmittance(query));
}
