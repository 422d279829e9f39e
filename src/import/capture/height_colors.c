#include "import/capture/height_colors.h"

#include "base/color_map.h"
#include "base/sort.h"
#include "import/capture/records.h"
#include "import/capture/up_axis.h"

enum { SAMPLES = 1024, STRAYS = SAMPLES / 200, LEVELS = 1024 };

/* The map's dark end would hide the shading. */
static const float DARKEST_SHARE = 0.22F;

/* The colours go half by height and half by rank, so that both a plain and the towers on it get a range of them. */
static bool paint(Mesh *cloud, Vec3 up) {
    float heights[SAMPLES];
    for (size_t i = 0; i < SAMPLES; i++)
        heights[i] = vec3_dot(cloud->positions.items[records_sample_at(i, cloud->positions.count)], up);
    sort_floats(heights, SAMPLES);
    const float low = heights[STRAYS];
    const float range = heights[SAMPLES - 1 - STRAYS] - low;
    if (!(range > 0))
        return true;
    ColorMap map;
    color_map_init(&map, COLOR_MAP_COOL);
    VertexColor colors[LEVELS];
    for (size_t level = 0, below = 0; level < LEVELS; level++) {
        const float share = (float)level / (LEVELS - 1);
        while (below < SAMPLES && heights[below] < low + share * range)
            below++;
        const Rgb color = color_map_at(&map, lerp(DARKEST_SHARE, 1, (share + (float)below / SAMPLES) / 2));
        colors[level] = (VertexColor){srgb8_from_rgb(color), true};
    }
    if (!ARRAY_RESERVE(cloud->colors, cloud->positions.count))
        return false;
    for (size_t i = 0; i < cloud->positions.count; i++)
        cloud->colors.items[i] =
            colors[(int)(saturate((vec3_dot(cloud->positions.items[i], up) - low) / range) * (LEVELS - 1))];
    cloud->colors.count = cloud->positions.count;
    return true;
}

bool height_colors_paint(Model *model) {
    for (size_t i = model->first_mesh;
         i < model->scene->meshes.count && model->plain != MATERIAL_UNSET && !model->is_literal; i++) {
        Mesh *mesh = &model->scene->meshes.items[i];
        if (mesh_is_cloud(mesh) && mesh->positions.count > 0 && mesh->colors.count == 0 &&
            !paint(mesh, up_axis_vector(model->up)))
            return false;
    }
    return true;
}
