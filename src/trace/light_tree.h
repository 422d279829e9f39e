/* The lights of the deterministic tracer, in groups that each get one shadow ray. A few lights are a group each. Many
 * are sorted into a binary tree, whose nodes stand for their lights from far enough away (Walter et al., "Lightcuts",
 * 2005). So all their power is kept, while the cost grows with the logarithm of their number. */
#pragma once

#include "scene/scene.h"

typedef struct LightNode {
    Light light;       /* all that is under it, as one */
    float radius;      /* of a ball about that, which holds them; infinite if one light cannot stand for them */
    uint32_t children; /* the first of two; 0 for a leaf */
} LightNode;

typedef enum LightRole {
    LIGHT_ROLE_OWN,
    LIGHT_ROLE_LAMP, /* a proxy for a surface that glows */
    LIGHT_ROLE_SKY,  /* a proxy for a peak of the sky */
} LightRole;

typedef struct LightGroup {
    uint32_t node;
    LightRole role;
} LightGroup;

typedef struct LightTree {
    LightNode *nodes;
    LightGroup *groups;
    size_t node_count, group_count;
    const Light **order; /* scratch */
} LightTree;

/* An empty tree with room for that many lights in all. If memory runs out, the arena says so. */
LightTree light_tree_create(size_t capacity, Arena *arena);

static inline void light_tree_clear(LightTree *tree) {
    tree->node_count = tree->group_count = 0;
}

/* Each sun is a group, and the other lights make at most `most_groups`, which is 2 or more. Allocates nothing. */
void light_tree_add(LightTree *tree, const Light *lights, size_t count, LightRole role, size_t most_groups);
