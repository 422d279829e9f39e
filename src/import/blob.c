/* Limbs melt into one distance field (Quilez's polynomial smooth minimum), and its surface is meshed with a vertex in
 * each cube that it passes through (Gibson, "Constrained Elastic Surface Nets", 1998). */
#include "import/builder.h"
#include "import/recipes.h"

/* In steps. The grid's sides are whole blocks, and the largest cubes are classified between reports of progress. */
enum { BLOCK = 4, LARGEST_CUBE = 32, REGION = 16, VERTEX_TRAVEL = 2 };

enum { POINTS_A_REPORT = 1 << 16 };

static const float FAR_AWAY = 1e18F;

/* The limbs that shape the field within some ball, in their order. */
typedef struct NearbyLimbs {
    size_t count;
    const Limb *limbs[RECIPE_MAX_PARTS];
} NearbyLimbs;

typedef struct Blob {
    const Recipe *recipe;
    Builder builder;
    Vec3 origin;
    size_t sides[3], strides[3]; /* in points */
    bool *inside;
    uint32_t *vertices; /* one more than that of the cube above each point; 0 until it is needed */
    NearbyLimbs all;
    NearbyLimbs *regions; /* for each cube of REGION steps, found when it is first needed */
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

static float melt(float distance, const Limb *limb, float own) {
    const float sign = limb->carves ? -1 : 1;
    const float overlap = max_f(limb->blend - fabsf(sign * distance - own), 0);
    return sign * (min_f(sign * distance, own) - square(overlap) / max_f(4 * limb->blend, 1e-30F));
}

static float distance_to(const NearbyLimbs *nearby, Vec3 p) {
    float distance = FAR_AWAY;
    for (size_t i = 0; i < nearby->count; i++)
        distance = melt(distance, nearby->limbs[i], distance_to_limb(nearby->limbs[i], p));
    return distance;
}

/* A limb that is farther than the field so far by more than its fillet changes nothing. No distance changes faster
 * than the point moves, so what holds at the centre by a margin of the diameter holds in the whole ball. */
static void keep_nearby(const NearbyLimbs *all, Vec3 center, float radius, NearbyLimbs *nearby_out) {
    float distance = FAR_AWAY;
    nearby_out->count = 0;
    for (size_t i = 0; i < all->count; i++) {
        const Limb *limb = all->limbs[i];
        const float own = distance_to_limb(limb, center);
        if (own - (limb->carves ? -distance : distance) < limb->blend + 2 * radius)
            nearby_out->limbs[nearby_out->count++] = limb;
        distance = melt(distance, limb, own);
    }
}

static Vec3 normal_at(const NearbyLimbs *nearby, Vec3 p, float step) {
    static const Vec3 TETRAHEDRON[] = {{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}};
    Vec3 sum = vec3_splat(0);
    for (int i = 0; i < 4; i++)
        sum = vec3_along(sum, TETRAHEDRON[i], distance_to(nearby, vec3_along(p, TETRAHEDRON[i], step / 8)));
    return vec3_normalize(sum);
}

static Vec3 position_of(const Blob *blob, size_t point, float shift) {
    const size_t row = point / blob->sides[0];
    const size_t layer = row / blob->sides[1];
    const Vec3 steps = {(float)(point % blob->sides[0]), (float)(row % blob->sides[1]), (float)layer};
    return vec3_along(blob->origin, vec3_add(steps, vec3_splat(shift)), blob->recipe->step);
}

/* Marks the points of a cube that are inside. Only a cube that the surface may cross is divided. */
static void classify_cube(const Blob *blob, const NearbyLimbs *outer, const size_t corner[3], size_t side) {
    if (corner[0] >= blob->sides[0] || corner[1] >= blob->sides[1] || corner[2] >= blob->sides[2])
        return;
    const size_t first = corner[0] + corner[1] * blob->strides[1] + corner[2] * blob->strides[2];
    const Vec3 center = position_of(blob, first, (float)(side - 1) / 2);
    const float radius = blob->recipe->step * (float)(side - 1) * 0.87F;
    const float distance = distance_to(outer, center);
    if (side == 1 || distance > radius) {
        blob->inside[first] = distance < 0;
    } else if (distance < -radius) {
        for (size_t row = 0; row < side * side; row++) /* the grid has a margin, so all of this cube is in it */
            memset(&blob->inside[first + row % side * blob->strides[1] + row / side * blob->strides[2]], true, side);
    } else {
        NearbyLimbs nearby;
        if (side > 2)
            keep_nearby(outer, center, radius, &nearby);
        const size_t half = side / 2;
        for (size_t i = 0; i < 8; i++)
            classify_cube(blob, side > 2 ? &nearby : outer,
                          (size_t[]){corner[0] + i % 2 * half, corner[1] + i / 2 % 2 * half, corner[2] + i / 4 * half},
                          half);
    }
}

static const NearbyLimbs *limbs_of_region(const Blob *blob, size_t point) {
    size_t index = 0;
    size_t corner = 0;
    for (int axis = 2; axis >= 0; axis--) {
        const size_t region = point / blob->strides[axis] % blob->sides[axis] / REGION;
        index = index * groups_of(blob->sides[axis], REGION) + region;
        corner += region * REGION * blob->strides[axis];
    }
    NearbyLimbs *limbs = &blob->regions[index];
    if (limbs->count == 0)
        keep_nearby(&blob->all, position_of(blob, corner, REGION / 2.0F),
                    (0.87F * REGION + VERTEX_TRAVEL) * blob->recipe->step, limbs);
    return limbs;
}

static bool add_corner(Blob *blob, size_t cube) {
    Builder *builder = &blob->builder;
    if (!blob->vertices[cube]) {
        Vec3 p = position_of(blob, cube, 0.5F);
        const float step = blob->recipe->step;
        NearbyLimbs nearby;
        keep_nearby(limbs_of_region(blob, cube), p, VERTEX_TRAVEL * step, &nearby);
        for (int turn = 0; turn < 2; turn++)
            p = vec3_along(p, normal_at(&nearby, p, step), -distance_to(&nearby, p));
        const Vec3 normal = normal_at(&nearby, p, step);
        if (!builder_vertex(builder, (double[]){(double)p.x, (double)p.y, (double)p.z}) ||
            !builder_vertex_normal(builder, (double[]){(double)normal.x, (double)normal.y, (double)normal.z}))
            return false;
        blob->vertices[cube] = (uint32_t)builder->mesh.positions.count;
    }
    return builder_corner(builder, (Corner){.vertex = blob->vertices[cube] - 1});
}

/* Two for each edge of the grid that crosses the surface, among so many points. */
static size_t count_triangles(const Blob *blob, size_t first, size_t end) {
    size_t crossings = 0;
    for (int axis = 0; axis < 3; axis++)
        for (size_t point = max_size(first, blob->strides[2]); point < end; point++)
            crossings += blob->inside[point] != blob->inside[point - blob->strides[axis]];
    return 2 * crossings;
}

/* Each edge of the grid that crosses the surface gets a face, between the four cubes round it. */
static bool add_faces(Blob *blob, size_t count) {
    const Model *model = blob->builder.model;
    bool ok = true;
    for (size_t point = 2 * blob->strides[2]; ok && point + blob->strides[2] < count; point++) {
        if (point % POINTS_A_REPORT == 0 && !progress_report(model->progress, "meshing", (double)point / (double)count))
            return FAIL_CANCELLED(model->error);
        for (int axis = 0; ok && axis < 3; axis++) {
            if (blob->inside[point] == blob->inside[point + blob->strides[axis]])
                continue;
            const size_t first = blob->strides[(axis + (blob->inside[point] ? 1 : 2)) % 3];
            const size_t second = blob->strides[(axis + (blob->inside[point] ? 2 : 1)) % 3];
            ok = add_corner(blob, point) && add_corner(blob, point - first) &&
                 add_corner(blob, point - first - second) && add_corner(blob, point - second) &&
                 builder_face(&blob->builder);
        }
    }
    return ok;
}

bool blob_make(Model *model, const Recipe *recipe) {
    const Bounds box = bounds_expanded(recipe->bounds, 2 * recipe->step);
    Blob blob = {.recipe = recipe, .builder.model = model, .origin = box.min, .all.count = recipe->count};
    for (size_t i = 0; i < recipe->count; i++)
        blob.all.limbs[i] = &recipe->limbs[i];
    size_t count = 1;
    size_t region_count = 1;
    size_t triangles = 0;
    for (int axis = 0; axis < 3; axis++) {
        blob.strides[axis] = count;
        blob.sides[axis] = BLOCK * groups_of((size_t)(vec3_axis(bounds_size(box), axis) / recipe->step) + 2, BLOCK);
        count *= blob.sides[axis];
        region_count *= groups_of(blob.sides[axis], REGION);
    }
    Arena scratch = {0};
    blob.inside = ARENA_ARRAY(&scratch, bool, count);
    blob.vertices = ARENA_ARRAY(&scratch, uint32_t, count);
    blob.regions = ARENA_ARRAY(&scratch, NearbyLimbs, region_count);
    bool ok = !scratch.failed || FAIL_MEMORY(model->error);
    for (size_t z = 0; ok && z < blob.sides[2]; z += LARGEST_CUBE) {
        for (size_t y = 0; y < blob.sides[1]; y += LARGEST_CUBE)
            for (size_t x = 0; x < blob.sides[0]; x += LARGEST_CUBE)
                classify_cube(&blob, &blob.all, (size_t[]){x, y, z}, LARGEST_CUBE);
        triangles += count_triangles(&blob, z * blob.strides[2], min_size((z + LARGEST_CUBE) * blob.strides[2], count));
        ok = recipe_has_room(model, triangles) &&
             (progress_report(model->progress, "sculpting", (double)z / (double)blob.sides[2]) ||
              FAIL_CANCELLED(model->error));
    }
    ok =
        ok && add_faces(&blob, count) &&
        (blob.builder.mesh.triangles.count > 0 || FAIL(model->error, "nothing of this blob is as thick as its step")) &&
        builder_close_model(&blob.builder);
    builder_free(&blob.builder);
    arena_free(&scratch);
    return ok;
}
