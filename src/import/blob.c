/* Limbs melt into one distance field (Quilez's polynomial smooth minimum), and its surface is meshed with a vertex in
 * each cube that it passes through (Gibson, "Constrained Elastic Surface Nets", 1998). */
#include "import/builder.h"
#include "import/recipes.h"

enum { BLOCK = 4 }; /* steps; a block that is far from the surface is not looked into */

typedef struct Blob {
    const Recipe *recipe;
    Builder builder;
    Vec3 origin;
    size_t sides[3], strides[3]; /* in points */
    bool *inside;
    uint32_t *vertices; /* one more than that of the cube above each point; 0 until it is needed */
} Blob;

static float distance_to_limb(const Limb *limb, Vec3 p) {
    const Vec3 axis = vec3_sub(limb->ends[1], limb->ends[0]);
    const Vec3 offset = vec3_sub(p, limb->ends[0]);
    const float length2 = vec3_dot(axis, axis);
    const float taper = limb->radii[1] - limb->radii[0];
    float along = taper > 0 ? 1 : 0; /* where one ball holds the other */
    if (length2 > square(taper))
        along = saturate(
            (vec3_dot(offset, axis) + taper * vec3_length(vec3_cross(offset, axis)) / sqrtf(length2 - square(taper))) /
            length2);
    return vec3_length(vec3_along(offset, axis, -along)) - (limb->radii[0] + taper * along);
}

static float distance_to(const Recipe *recipe, Vec3 p) {
    float distance = 1e18F;
    for (const Limb *limb = recipe->limbs; limb < recipe->limbs + recipe->count; limb++) {
        const float sign = limb->carves ? -1 : 1;
        const float own = distance_to_limb(limb, p);
        const float overlap = max_f(limb->blend - fabsf(sign * distance - own), 0);
        distance = sign * (min_f(sign * distance, own) - square(overlap) / max_f(4 * limb->blend, 1e-30F));
    }
    return distance;
}

static Vec3 normal_at(const Recipe *recipe, Vec3 p) {
    static const Vec3 TETRAHEDRON[] = {{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}};
    Vec3 sum = vec3_splat(0);
    for (int i = 0; i < 4; i++)
        sum = vec3_along(sum, TETRAHEDRON[i], distance_to(recipe, vec3_along(p, TETRAHEDRON[i], recipe->step / 8)));
    return vec3_normalize(sum);
}

static Vec3 position_of(const Blob *blob, size_t point, float shift) {
    const size_t row = point / blob->sides[0];
    const size_t layer = row / blob->sides[1];
    const Vec3 steps = {(float)(point % blob->sides[0]), (float)(row % blob->sides[1]), (float)layer};
    return vec3_along(blob->origin, vec3_add(steps, vec3_splat(shift)), blob->recipe->step);
}

static void classify_block(const Blob *blob, size_t corner) {
    const float middle = distance_to(blob->recipe, position_of(blob, corner, (BLOCK - 1) / 2.0F));
    const bool is_near = fabsf(middle) <= blob->recipe->step * (BLOCK - 1) * 0.87F;
    for (size_t i = 0; i < (size_t)BLOCK * BLOCK * BLOCK; i++) {
        const size_t point =
            corner + i % BLOCK + i / BLOCK % BLOCK * blob->strides[1] + i / BLOCK / BLOCK * blob->strides[2];
        blob->inside[point] = (is_near ? distance_to(blob->recipe, position_of(blob, point, 0)) : middle) < 0;
    }
}

static bool add_corner(Blob *blob, size_t cube) {
    Builder *builder = &blob->builder;
    if (!blob->vertices[cube]) {
        Vec3 p = position_of(blob, cube, 0.5F);
        for (int turn = 0; turn < 2; turn++)
            p = vec3_along(p, normal_at(blob->recipe, p), -distance_to(blob->recipe, p));
        const Vec3 normal = normal_at(blob->recipe, p);
        if (!builder_vertex(builder, (double[]){(double)p.x, (double)p.y, (double)p.z}) ||
            !builder_vertex_normal(builder, (double[]){(double)normal.x, (double)normal.y, (double)normal.z}))
            return false;
        blob->vertices[cube] = (uint32_t)builder->mesh.positions.count;
    }
    return builder_corner(builder, (Corner){.vertex = blob->vertices[cube] - 1});
}

/* Each edge of the grid that crosses the surface gets a face, between the four cubes round it. */
static bool add_faces(Blob *blob, size_t count) {
    bool ok = true;
    for (size_t point = 2 * blob->strides[2]; ok && point + blob->strides[2] < count; point++)
        for (int axis = 0; ok && axis < 3; axis++) {
            if (blob->inside[point] == blob->inside[point + blob->strides[axis]])
                continue;
            const size_t first = blob->strides[(axis + (blob->inside[point] ? 1 : 2)) % 3];
            const size_t second = blob->strides[(axis + (blob->inside[point] ? 2 : 1)) % 3];
            ok = add_corner(blob, point) && add_corner(blob, point - first) &&
                 add_corner(blob, point - first - second) && add_corner(blob, point - second) &&
                 builder_face(&blob->builder);
        }
    return ok;
}

bool blob_make(Model *model, const Recipe *recipe) {
    const Bounds box = bounds_expanded(recipe->bounds, 2 * recipe->step);
    Blob blob = {recipe, {.model = model}, box.min, {0}, {0}, NULL, NULL};
    size_t count = 1;
    for (int axis = 0; axis < 3; axis++) {
        blob.strides[axis] = count;
        blob.sides[axis] = BLOCK * groups_of((size_t)(vec3_axis(bounds_size(box), axis) / recipe->step) + 2, BLOCK);
        count *= blob.sides[axis];
    }
    Arena scratch = {0};
    blob.inside = ARENA_ARRAY(&scratch, bool, count);
    blob.vertices = ARENA_ARRAY(&scratch, uint32_t, count);
    bool ok = !scratch.failed || FAIL_MEMORY(model->error);
    for (size_t z = 0; ok && z < blob.sides[2]; z += BLOCK) {
        for (size_t y = 0; y < blob.sides[1]; y += BLOCK)
            for (size_t x = 0; x < blob.sides[0]; x += BLOCK)
                classify_block(&blob, x + y * blob.strides[1] + z * blob.strides[2]);
        ok = progress_report(model->progress, "sculpting", (double)z / (double)blob.sides[2]) ||
             FAIL_CANCELLED(model->error);
    }
    ok =
        ok && add_faces(&blob, count) &&
        (blob.builder.mesh.triangles.count > 0 || FAIL(model->error, "nothing of this blob is as thick as its step")) &&
        builder_close_model(&blob.builder);
    builder_free(&blob.builder);
    arena_free(&scratch);
    return ok;
}
