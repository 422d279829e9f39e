#include "import/import.h"

#include "base/file.h"
#include "import/image.h"
#include "import/obj.h"

static bool read_mesh(const char *path, Mesh *mesh, Error *error) {
    if (!path_has_extension(path, ".obj"))
        return FAIL(error, "%s: not a model format that raytty reads; expected .obj", path);
    if (!obj_read(path, mesh, error))
        return false;
    return mesh->triangles.count > 0 || FAIL(error, "%s: has no faces", path);
}

bool import_mesh(const char *path, Pool *pool, Mesh *mesh_out, Error *error) {
    *mesh_out = (Mesh){0};
    if (read_mesh(path, mesh_out, error) && (mesh_finish(mesh_out, pool) || FAIL_MEMORY(error)))
        return true;
    mesh_free(mesh_out);
    return false;
}

static bool fail_at(const Scene *scene, const FileReference *file, Error *error) {
    return FAIL(error, "%s:%u:%u: %s", scene->path, file->place.line, file->place.column, error->message);
}

bool import_scene_files(Scene *scene, Pool *pool, Error *error) {
    for (size_t i = 0; i < scene->meshes.count; i++) {
        MeshFile *entry = &scene->meshes.items[i];
        if (entry->mesh.triangles.count == 0 && !import_mesh(entry->file.path, pool, &entry->mesh, error))
            return fail_at(scene, &entry->file, error);
    }
    for (size_t i = 0; i < scene->images.count; i++) {
        ImageFile *entry = &scene->images.items[i];
        if (!image_read_texture(entry->file.path, &scene->arena, &entry->mipmap, error))
            return fail_at(scene, &entry->file, error);
    }
    Sky *sky = &scene->sky;
    return !sky->file.path || image_read_radiance(sky->file.path, &scene->arena, &sky->panorama, error) ||
           fail_at(scene, &sky->file, error);
}
