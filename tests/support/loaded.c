#include "support/loaded.h"

#include "scene/world_transform.h"
#include "support/check.h"
#include "support/scratch.h"

static Loaded loaded;

static void add_faces(const Object *object, const WorldTransform *placing) {
    const Mesh *mesh = &loaded.scene.meshes.items[object->mesh];
    for (size_t i = 0; i < mesh->triangles.count; i++) {
        Face face = {.material = &loaded.scene.materials.items[object_material_at(object, i)]};
        Vec3 corners[3];
        mesh_corners(mesh, i, corners);
        for (int k = 0; k < 3; k++) {
            corners[k] = affine_vector(&placing->map, corners[k]);
            for (int axis = 0; axis < 3; axis++)
                face.corners[k][axis] = placing->origin[axis] + vec3_axis(corners[k], axis);
            face.normals[k] = normal_unpack(mesh->normals.items[i].corner[k]);
            face.uvs[k] = mesh->uvs.count ? mesh->uvs.items[i].corner[k] : (Vec2){0, 0};
            if (mesh->corner_colors.count)
                face.colors[k] = mesh->corner_colors.items[i].corner[k];
            else if (mesh->colors.count)
                face.colors[k] = mesh->colors.items[mesh->triangles.items[i].vertex[k]];
        }
        loaded.area += vec3_length(triangle_cross(corners)) / 2;
        assert_true(ARRAY_PUSH(loaded.faces, face));
    }
}

const Loaded *try_file(const char *path) {
    model_free(&loaded.model);
    scene_free(&loaded.scene);
    free(loaded.faces.items);
    loaded = (Loaded){0};
    if (!import_model(path, &loaded.scene, (ImportSettings){0}, &loaded.model, &loaded.error))
        return &loaded;
    loaded.error = (Error){""};
    const Contents *contents = &loaded.model.contents;
    WorldTransform *groups = ARENA_ARRAY(&loaded.scene.arena, WorldTransform, contents->groups.count);
    group_transforms(contents, 0, false, groups);
    for (size_t i = 0; i < contents->objects.count; i++) {
        const WorldTransform placing = object_transform(&loaded.scene, &contents->objects.items[i], groups);
        if (contents->objects.items[i].shape == SHAPE_MESH)
            add_faces(&contents->objects.items[i], &placing);
    }
    return &loaded;
}

const Loaded *load_file(const char *path) {
    CHECK(!*try_file(path)->error.message, "%s", loaded.error.message);
    return &loaded;
}

const Loaded *load_text(const char *path, const char *text) {
    write_text(path, text);
    return load_file(path);
}

void assert_each_refused(const char *path, const char *const (*rows)[2], size_t count) {
    for (size_t i = 0; i < count; i++) {
        write_text(path, rows[i][0]);
        assert_contains(try_file(path)->error.message, rows[i][1]);
        assert_contains(loaded.error.message, path);
    }
}

Rgb texel_of(const Loaded *result, const Texture *texture, int column) {
    CHECK(texture, "there is no such texture");
    const Mipmap *mipmap = &result->scene.images.items[texture->image].mipmap;
    const Texel texel = mipmap->levels[0].texels[column];
    return (Rgb){mipmap->linear[texel.color.r], mipmap->linear[texel.color.g], mipmap->linear[texel.color.b],
                 (float)texel.alpha / 255};
}

void assert_paint(VertexColor paint, int red, int green, int blue) {
    assert_true(paint.known);
    assert_int_equal(paint.color.r, red);
    assert_int_equal(paint.color.g, green);
    assert_int_equal(paint.color.b, blue);
}

void assert_warned(const Loaded *result, const char *part) {
    for (size_t i = 0; i < result->scene.warning_count; i++)
        if (strstr(result->scene.warnings[i], part))
            return;
    fail_msg("no warning has \"%s\"", part);
}
