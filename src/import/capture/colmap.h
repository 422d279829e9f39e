/* COLMAP's sparse models: a folder with points3D, images and cameras, all .bin or all .txt. */
#pragma once

#include "import/model.h"

/* Whether the path names one of those three files. colmap_read then takes the model that it belongs to. */
bool colmap_is_file(const char *path);

/* Whether the folder holds a model, itself or in sparse/0, sparse or 0. */
bool colmap_is_model(const char *folder);

typedef struct ColmapCamera {
    double id;
    Vec2 half_size; /* of its picture, at distance 1 */
} ColmapCamera;

typedef struct ColmapImage {
    double rotation[4], translation[3]; /* from the world to the camera; w comes first */
    double camera_id;
} ColmapImage;

typedef struct ColmapViews {
    ARRAY_OF(ColmapCamera) cameras;
    ARRAY_OF(ColmapImage) images;
} ColmapViews;

/* Adds a frame in the shape of a pyramid for each image, sized to suit the cloud, and sets the model's up axis. */
bool colmap_draw_cameras(Model *model, const ColmapViews *views, const Mesh *cloud);
