#include <assimp/material.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "import/helper/helper.h"

/* Assimp's keys are three arguments in one macro. */
static float number_of(const struct aiMaterial *material, const char *key, unsigned type, unsigned index,
                       float otherwise) {
    float number = 0;
    return aiGetMaterialFloatArray(material, key, type, index, &number, NULL) == aiReturn_SUCCESS ? number : otherwise;
}

static void read_color(const struct aiMaterial *material, const char *key, unsigned type, unsigned index,
                       double color_out[3]) {
    struct aiColor4D color;
    if (aiGetMaterialColor(material, key, type, index, &color) == aiReturn_SUCCESS)
        memcpy(color_out, (double[]){(double)color.r, (double)color.g, (double)color.b}, 3 * sizeof *color_out);
}

static uint32_t embedded_image(const struct aiScene *scene, const char *file) {
    if (*file == '*')
        return (uint32_t)strtoul(file + 1, NULL, 10);
    for (uint32_t i = 0; i < scene->mNumTextures; i++)
        if (strcmp(scene->mTextures[i]->mFilename.data, file) == 0)
            return i;
    return WIRE_NONE;
}

static bool read_map(const Conversion *conversion, const struct aiMaterial *material, enum aiTextureType type,
                     WireMap *map_out) {
    struct aiString file;
    enum aiTextureMapMode modes[3] = {aiTextureMapMode_Wrap, aiTextureMapMode_Wrap};
    if (aiGetMaterialTexture(material, type, 0, &file, NULL, NULL, NULL, NULL, modes, NULL) != aiReturn_SUCCESS)
        return false;
    copy_name(&file, map_out->file, sizeof map_out->file);
    map_out->image = embedded_image(conversion->scene, file.data);
    for (int axis = 0; axis < 2; axis++)
        map_out->wraps[axis] = modes[axis] == aiTextureMapMode_Wrap     ? WRAP_REPEAT
                               : modes[axis] == aiTextureMapMode_Mirror ? WRAP_MIRROR
                                                                        : WRAP_CLAMP;
    return true;
}

static void describe_phong(const struct aiMaterial *material, WireMaterial *record) {
    const float opacity = number_of(material, AI_MATKEY_OPACITY, 1);
    record->opacity = opacity > 0 ? opacity : 1;
    record->shininess = number_of(material, AI_MATKEY_SHININESS, 40);
    record->flags |= aiGetMaterialTextureCount(material, aiTextureType_OPACITY) ? WIRE_CUTOUT : 0U;
    read_color(material, AI_MATKEY_COLOR_SPECULAR, record->specular);
    if (*record->color_map.file) /* which stands in place of the colour */
        record->color[0] = record->color[1] = record->color[2] = 1;
}

static void send_material(const Conversion *conversion, unsigned index) {
    const struct aiMaterial *material = conversion->scene->mMaterials[index];
    WireMaterial record = {.color = {0.8, 0.8, 0.8}, .shininess = 40};
    struct aiString name = {0};
    aiGetMaterialString(material, AI_MATKEY_NAME, &name);
    copy_name(&name, record.name, sizeof record.name);
    read_color(material, AI_MATKEY_COLOR_DIFFUSE, record.color);
    read_color(material, AI_MATKEY_COLOR_EMISSIVE, record.emit);
    for (int i = 0; i < 3; i++)
        record.emit[i] *= (double)number_of(material, AI_MATKEY_EMISSIVE_INTENSITY, 1);
    if (!read_map(conversion, material, aiTextureType_DIFFUSE, &record.color_map))
        read_map(conversion, material, aiTextureType_BASE_COLOR, &record.color_map);
    read_map(conversion, material, aiTextureType_EMISSIVE, &record.emit_map);
    describe_phong(material, &record);
    /* Assimp makes one up for meshes that have none. */
    if (strcmp(name.data, AI_DEFAULT_MATERIAL_NAME) == 0 && !*record.color_map.file)
        record.flags = WIRE_PLAIN;
    read_map(conversion, material, aiTextureType_NORMALS, &record.normal_map);
    if (aiGetMaterialTextureCount(material, aiTextureType_HEIGHT))
        send_warning("bump maps are not shown");
    SEND(WIRE_MATERIAL, record);
}

/* One without a height is a file already. Bare pixels become a TGA file. */
static void send_image(const struct aiTexture *image) {
    const unsigned width = image->mWidth;
    const unsigned height = image->mHeight;
    const uint8_t header[18] = {
        [2] = 2, [12] = (uint8_t)width, (uint8_t)(width >> 8), (uint8_t)height, (uint8_t)(height >> 8), 32, 0x28};
    const size_t pixel_bytes = height ? (size_t)width * height * sizeof(struct aiTexel) : width;
    const uint32_t size = (uint32_t)min_size(pixel_bytes + (height ? sizeof header : 0), UINT32_MAX);
    SEND(WIRE_IMAGE, size);
    send_bytes(header, height ? sizeof header : 0);
    send_bytes(image->pcData, pixel_bytes);
}

void send_materials(const Conversion *conversion) {
    for (unsigned i = 0; i < conversion->scene->mNumTextures; i++)
        send_image(conversion->scene->mTextures[i]);
    for (unsigned i = 0; i < conversion->scene->mNumMaterials; i++)
        send_material(conversion, i);
}

UvUse uv_use_of(const struct aiMaterial *material) {
    const float channel = number_of(material, AI_MATKEY_UVWSRC(aiTextureType_DIFFUSE, 0), 0);
    UvUse use = {channel > 0 && channel < AI_MAX_NUMBER_OF_TEXTURECOORDS ? (unsigned)channel : 0, {1, 1}, {0, 0}};
    float n[5]; /* offset, scale and angle */
    unsigned count = COUNT_OF(n);
    if (aiGetMaterialFloatArray(material, AI_MATKEY_UVTRANSFORM(aiTextureType_DIFFUSE, 0), n, &count) !=
            aiReturn_SUCCESS ||
        count < COUNT_OF(n))
        return use;
    return (UvUse){use.channel, {n[2], n[3]}, {n[0], n[1]}};
}
