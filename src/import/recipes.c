#include "import/recipes.h"

bool recipe_has_room(const Model *model, size_t triangles) {
    return model->scene->generated_triangles + triangles <= RECIPES_MAX_TRIANGLES ||
           FAIL(model->error,
                "the scene's lathes, blobs and texts make more triangles than the limit of %d; "
                "use a larger 'step', or 'define' a shape once and 'instance' it",
                RECIPES_MAX_TRIANGLES);
}

bool recipe_make(Model *model, const Recipe *recipe) {
    static bool (*const MAKERS[])(Model *, const Recipe *) = {[RECIPE_BLOB] = blob_make,
                                                              [RECIPE_LATHE] = lathe_make,
                                                              [RECIPE_TEXT] = lettering_make,
                                                              [RECIPE_VILLAGE] = village_make,
                                                              [RECIPE_BLOSSOM] = blossom_make};
    Scene *scene = model->scene;
    if (!MAKERS[recipe->kind](model, recipe))
        return false;
    scene->generated_triangles += mesh_element_count(&scene->meshes.items[scene->meshes.count - 1]);
    return recipe_has_room(model, 0);
}
