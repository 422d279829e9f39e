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
    key = ADD_WHOLES(key, texture->kind, texture->image, texture->wraps[0], texture->wraps[1]);
    key = ADD_NUMBERS(key, THREE(texture->color), texture->strength, XYZ(texture->frequency), texture->width,
                      texture->offset.x, texture->offset.y);
    return digest_add(key, texture->rectangles, texture->rectangle_count * sizeof(Rectangle));
}

static uint64_t add_material(uint64_t key, const Material *material) {
    key = ADD_NUMBERS(key, THREE(material->color), THREE(material->specular), THREE(material->reflect),
                      THREE(material->emit), material->shininess, material->coat, material->glass, material->opacity,
                      material->clarity, material->metal, material->roughness);
    key = ADD_WHOLES(key, material->painting, material->unlit, material->is_bulb,
                     material->one_sided + 2U * material->glows_forward);
    for (size_t i = 0; i < material->texture_count; i++)
        key = add_texture(key, &material->textures[i]);
    for (int i = 0; i < MAP_KIND_COUNT; i++)
        key = add_texture(key, material->maps[i]);
    return key;
}

static uint64_t add_mesh(uint64_t key, const Mesh *mesh) {
    key = ADD_ARRAY(ADD_ARRAY(key, mesh->positions), mesh->triangles);
    key = ADD_ARRAY(ADD_ARRAY(key, mesh->paints), mesh->corner_paints);
    key = ADD_ARRAY(ADD_ARRAY(key, mesh->point_normals), mesh->normals);
    return ADD_ARRAY(ADD_ARRAY(key, mesh->radii), mesh->uvs);
}

/* Instances in a row that share their pieces are not gone through again. */
static uint64_t add_objects(uint64_t key, const Stage *stage) {
    const Object *last = NULL;
    uint64_t pieces_key = 0;
    for (size_t i = 0; i < stage->world.instance_count; i++) {
        const Actor *actor = &stage->actors[i];
        const Object *object = actor->object;
        key = ADD_WHOLES(key, stage->world.instances[i].moves);
        if (stage->world.instances[i].moves)
            continue;
        if (object->piece_of && !(last && last->piece_of == object->piece_of && last->pieces == object->pieces)) {
            pieces_key = digest_add(0, object->piece_of, mesh_element_count(actor->mesh) * sizeof(uint32_t));
            for (uint32_t piece = 0; piece < object->piece_count; piece++)
                pieces_key = ADD_WHOLES(pieces_key, object->pieces[piece].material);
            last = object;
        }
        key = ADD_WHOLES(key, object->shape, actor->mesh ? object->mesh : 0,
                         object->piece_of ? pieces_key : object->material);
        key = digest_add(key, &actor->at_rest, sizeof actor->at_rest);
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

uint64_t bake_key(const StillLife *still, BakeQuality quality) {
    const Stage *stage = &still->stage;
    const Scene *scene = stage->scene;
    uint64_t key = ADD_WHOLES(0, quality, stage->kernel->kind); /* kernels round differently */
    key = add_sky(add_objects(ADD_NUMBERS(key, stage->emitters.power), stage), &scene->sky);
    for (const Light *light = stage->lights; light < stage->lights + stage->own_light_count; light++)
        key = ADD_NUMBERS(key, (float)light->kind, XYZ(light->position), XYZ(light->direction), THREE(light->color),
                          light->radius, light->spread);
    for (size_t i = 0; i < scene->materials.count; i++)
        key = add_material(key, &scene->materials.items[i]);
    for (size_t i = 0; i < scene->meshes.count; i++)
        key = add_mesh(key, &scene->meshes.items[i]);
    for (size_t i = 0; i < scene->images.count; i++) {
        const MipLevel *image = &scene->images.items[i].mipmap.levels[0];
        key = digest_add(ADD_WHOLES(key, (uint64_t)image->width), image->texels,
                         (size_t)image->width * (size_t)image->height * sizeof(Texel));
    }
    return key;
}
