/* Structures are taken field by field, as their padding and pointers differ from run to run. */
#include "bake/key.h"

#include "base/digest.h"

#define ADD_ARRAY(key, array) digest_add(key, (array).items, (array).count * sizeof *(array).items)
#define ADD_NUMBERS(key, ...) digest_add(key, (const float[]){__VA_ARGS__}, sizeof((const float[]){__VA_ARGS__}))
#define ADD_WHOLES(key, ...) digest_add(key, (const uint64_t[]){__VA_ARGS__}, sizeof((const uint64_t[]){__VA_ARGS__}))
#define THREE(color) (color)[0], (color)[1], (color)[2]
#define XYZ(v) (v).x, (v).y, (v).z

static uint64_t add_texture(uint64_t key, const Texture *texture) {
    if (!texture)
        return ADD_WHOLES(key, 0);
    key = ADD_WHOLES(key, texture->kind, texture->image, texture->wraps[0], texture->wraps[1], texture->uv_set,
                     texture->is_nearest);
    key = ADD_NUMBERS(key, THREE(texture->color), texture->strength, XYZ(texture->frequency), texture->width,
                      texture->offset.x, texture->offset.y, texture->rotation);
    return digest_add(key, texture->rectangles, texture->rectangle_count * sizeof(Rectangle));
}

static uint64_t add_material(uint64_t key, const Material *material) {
    key = ADD_NUMBERS(key, THREE(material->color), THREE(material->specular), THREE(material->reflect),
                      THREE(material->emit), material->shininess, material->coat.reflectance, material->glass,
                      material->opacity, material->transmission, material->metal, material->roughness);
    key = ADD_NUMBERS(key, material->alpha_cutoff, material->coat.weight, THREE(material->coat.tint),
                      material->clearcoat.weight, material->clearcoat.roughness, THREE(material->sheen.color),
                      material->sheen.roughness, THREE(material->volume.absorption));
    key = ADD_WHOLES(key, material->vertex_colors, material->unlit, material->is_bulb, material->one_sided,
                     material->glows_forward, material->uses_vertex_alpha, material->coat.covers_metal,
                     material->volume.is_thin);
    for (size_t i = 0; i < material->texture_count; i++)
        key = add_texture(key, &material->textures[i]);
    for (int i = 0; i < MAP_KIND_COUNT; i++)
        key = add_texture(key, material->maps[i]);
    return key;
}

static uint64_t add_mesh(uint64_t key, const Mesh *mesh) {
    key = ADD_ARRAY(ADD_ARRAY(key, mesh->positions), mesh->triangles);
    key = ADD_ARRAY(ADD_ARRAY(key, mesh->colors), mesh->corner_colors);
    if (mesh_is_splats(mesh))
        key = ADD_ARRAY(ADD_ARRAY(key, mesh->splats.shapes), mesh->splats.harmonics);
    key = ADD_ARRAY(ADD_ARRAY(key, mesh->point_normals), mesh->normals);
    key = ADD_ARRAY(ADD_ARRAY(ADD_ARRAY(key, mesh->alphas), mesh->tangents), mesh->second_uvs);
    return ADD_ARRAY(ADD_ARRAY(key, mesh->radii), mesh->uvs);
}

static uint64_t add_csg(uint64_t key, const CsgNode *node) {
    key = ADD_WHOLES(key, node->operation, node->instance);
    return node->operation ? add_csg(add_csg(key, node->operands[0]), node->operands[1]) : key;
}

/* What a shape's kind and place do not say. A tree goes in once, with its first leaf. */
static uint64_t add_solid(uint64_t key, const BvhInstance *placed, size_t index) {
    if (shape_is_curved(placed->shape))
        key = placed->shape == SHAPE_ROUNDED_BOX
                  ? ADD_NUMBERS(key, XYZ(placed->params.rounding))
                  : ADD_NUMBERS(key, placed->shape == SHAPE_CONE ? placed->params.tip : placed->params.tube);
    return placed->csg && placed->csg->instance == index ? add_csg(key, placed->csg) : key;
}

/* Consecutive instances that share their submeshes are hashed once. */
static uint64_t add_objects(uint64_t key, const TraceScene *world) {
    const Object *last = NULL;
    uint64_t pieces_key = 0;
    for (size_t i = 0; i < world->tlas.instance_count; i++) {
        const Instance *instance = &world->instances[i];
        const Object *object = instance->object;
        key = ADD_WHOLES(key, world->tlas.instances[i].moves);
        if (world->tlas.instances[i].moves)
            continue;
        if (object->submesh_of &&
            !(last && last->submesh_of == object->submesh_of && last->submeshes == object->submeshes)) {
            pieces_key = digest_add(0, object->submesh_of, mesh_element_count(instance->mesh) * sizeof(uint32_t));
            for (uint32_t submesh = 0; submesh < object->submesh_count; submesh++)
                pieces_key = ADD_WHOLES(pieces_key, object->submeshes[submesh].material);
            last = object;
        }
        key = ADD_WHOLES(key, object->shape, instance->mesh ? object->mesh : 0,
                         object->submesh_of ? pieces_key : object->material);
        key = add_solid(digest_add(key, &instance->at_rest, sizeof instance->at_rest), &world->tlas.instances[i], i);
    }
    return key;
}

static uint64_t add_sky(uint64_t key, const Sky *sky) {
    key = ADD_NUMBERS(key, THREE(sky->zenith), THREE(sky->horizon), THREE(sky->ground), sky->clouds,
                      THREE(sky->softboxes));
    for (int y = 0; y < sky->panorama.height; y++)
        key = digest_add(key, image_row(&sky->panorama, y), (size_t)sky->panorama.width * sizeof(Rgb));
    return key;
}

uint64_t bake_key(const StaticScene *fixed, BakeQuality quality) {
    return bake_key_for_version(fixed, quality, BAKE_ALGORITHM_VERSION);
}

uint64_t bake_key_for_version(const StaticScene *fixed, BakeQuality quality, unsigned version) {
    const TraceScene *world = &fixed->world;
    const Scene *scene = world->scene;
    uint64_t key = ADD_WHOLES(0, version, quality, world->kernel->kind); /* kernels round differently */
    key = add_sky(add_objects(ADD_NUMBERS(key, world->emitters.power), world), &scene->sky);
    for (const Light *light = world->lights.own; light != END_OF(world->lights.own, world->lights.own_count); light++)
        key = ADD_NUMBERS(key, (float)light->kind, XYZ(light->position), XYZ(light->direction), THREE(light->color),
                          light->radius, light->spread, light->inner_angle, light->outer_angle, light->range);
    for (size_t i = 0; i < scene->materials.count; i++)
        key = add_material(key, &scene->materials.items[i]);
    for (size_t i = 0; i < scene->meshes.count; i++)
        key = add_mesh(key, &scene->meshes.items[i]);
    if (scene->contents.clip != 0) /* it may hold a mesh still in another pose than the stored one */
        key = ADD_WHOLES(key, scene->contents.clip);
    for (size_t i = 0; i < scene->images.count; i++) {
        const MipLevel *image = &scene->images.items[i].mipmap.levels[0];
        key = digest_add(ADD_WHOLES(key, (uint64_t)image->width), image->texels,
                         (size_t)image->width * (size_t)image->height * sizeof(Texel));
    }
    return key;
}
