/* A profile, turned about the Y axis. */
#include "import/builder.h"
#include "import/recipes.h"

static bool add_triangle(Builder *builder, const Recipe *recipe, Triangle triangle) {
    Vec3 corners[3];
    for (int i = 0; i < 3; i++)
        corners[i] = builder->mesh.positions.items[triangle.vertex[i]];
    const PackedNormal normal = normal_pack(triangle_cross(corners));
    if (!normal) /* a ring of radius 0 is a point */
        return true;
    builder->has_normals = recipe->is_faceted;
    for (int i = 0; i < 3; i++)
        if (!builder_corner(builder, (Corner){.vertex = triangle.vertex[i], .normal = normal}))
            return false;
    return builder_face(builder);
}

/* Staggered, each ring is half a side on from the last. */
bool lathe_make(Model *model, const Recipe *recipe) {
    const uint32_t sides = (uint32_t)recipe->sides;
    Builder builder = {.model = model};
    bool ok = true;
    for (uint32_t ring = 0; ring < recipe->count; ring++)
        for (uint32_t side = 0; ok && side < sides; side++) {
            const double radius = (double)recipe->rings[ring].x;
            const double angle = 2 * M_PI * (side + (recipe->staggers ? ring / 2.0 : 0)) / sides;
            ok = builder_vertex(&builder,
                                (double[]){radius * sin(angle), (double)recipe->rings[ring].y, radius * cos(angle)});
        }
    for (uint32_t here = 0; ok && here + sides < builder.mesh.positions.count && builder.mesh.positions.items; here++) {
        const uint32_t next = (here + 1) % sides ? here + 1 : here + 1 - sides;
        ok = add_triangle(&builder, recipe, (Triangle){{here, next, here + sides}}) &&
             add_triangle(&builder, recipe, (Triangle){{next, next + sides, here + sides}});
    }
    ok = ok && recipe_has_room(model, builder.mesh.triangles.count) &&
         (builder.mesh.triangles.count > 0 || FAIL(model->error, "the rings of this lathe enclose no surface")) &&
         builder_close_model(&builder);
    builder_free(&builder);
    return ok;
}
