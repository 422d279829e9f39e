#include "peer.h"

#include <ospray/ospray_util.h>

#include "base/clock.h"
#include "support/check.h"

struct OsprayScene {
    size_t pixels;
    OSPFrameBuffer frame;
    OSPRenderer renderer;
    OSPCamera camera;
    OSPWorld world;
};

static void set_vector(OSPObject object, const char *name, Vec3 v) {
    ospSetVec3f(object, name, v.x, v.y, v.z);
}

static void set_array(OSPObject object, const char *name, const void *items, OSPDataType type, size_t count) {
    OSPData shared = ospNewSharedData1D(items, type, count);
    OSPData copy = ospNewData1D(type, count);
    ospCopyData1D(shared, copy, 0);
    ospSetObject(object, name, copy);
    ospRelease(shared);
    ospRelease(copy);
}

static Vec3 *smooth_normals(const Export *mesh) {
    Vec3 *normals = calloc(mesh->vertex_count, sizeof *normals);
    CHECK(normals, "out of memory");
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const uint32_t *vertex = mesh->triangles[i].vertex;
        const Vec3 cross = triangle_cross(
            (Vec3[]){mesh->positions[vertex[0]], mesh->positions[vertex[1]], mesh->positions[vertex[2]]});
        for (int corner = 0; corner < 3; corner++)
            normals[vertex[corner]] = vec3_add(normals[vertex[corner]], cross);
    }
    for (size_t i = 0; i < mesh->vertex_count; i++)
        normals[i] = vec3_normalize(normals[i]);
    return normals;
}

static OSPGeometricModel matte_model(const Export *mesh, const Vec3 *normals, float albedo) {
    OSPGeometry geometry = ospNewGeometry("mesh");
    set_array(geometry, "vertex.position", mesh->positions, OSP_VEC3F, mesh->vertex_count);
    set_array(geometry, "index", mesh->triangles, OSP_VEC3UI, mesh->triangle_count);
    if (normals)
        set_array(geometry, "vertex.normal", normals, OSP_VEC3F, mesh->vertex_count);
    ospCommit(geometry);
    OSPMaterial material = ospNewMaterial("obj");
    ospSetVec3f(material, "kd", albedo, albedo, albedo);
    ospCommit(material);
    OSPGeometricModel model = ospNewGeometricModel(geometry);
    ospSetObject(model, "material", material);
    ospCommit(model);
    ospRelease(material);
    ospRelease(geometry);
    return model;
}

static OSPInstance mesh_on_floor(const Showroom *room, const Export *mesh) {
    static const Triangle FLOOR_TRIANGLES[] = {{{0, 2, 1}}, {{1, 2, 3}}};
    const float r = room->floor_radius;
    const float y = room->floor_height;
    const Export floor = {(Vec3[]){{-r, y, -r}, {r, y, -r}, {-r, y, r}, {r, y, r}}, NULL, 4, FLOOR_TRIANGLES, 2};
    Vec3 *normals = smooth_normals(mesh);
    OSPGeometricModel models[] = {matte_model(mesh, normals, room->mesh_albedo),
                                  matte_model(&floor, NULL, room->floor_albedo)};
    free(normals);
    OSPGroup group = ospNewGroup();
    set_array(group, "geometry", models, OSP_GEOMETRIC_MODEL, COUNT_OF(models));
    ospCommit(group);
    OSPInstance instance = ospNewInstance(group);
    ospCommit(instance);
    ospRelease(group);
    ospRelease(models[0]);
    ospRelease(models[1]);
    return instance;
}

static OSPWorld world_of(const Showroom *room, const Export *mesh) {
    OSPLight lights[] = {ospNewLight("distant"), ospNewLight("ambient")};
    set_vector(lights[0], "direction", vec3_normalize(room->sun_direction));
    ospSetFloat(lights[0], "intensity", PI * room->sun);
    ospSetFloat(lights[1], "intensity", room->sky);
    ospCommit(lights[0]);
    ospCommit(lights[1]);
    OSPInstance instance = mesh_on_floor(room, mesh);
    OSPWorld world = ospNewWorld();
    set_array(world, "instance", &instance, OSP_INSTANCE, 1);
    set_array(world, "light", lights, OSP_LIGHT, COUNT_OF(lights));
    ospCommit(world);
    ospRelease(instance);
    ospRelease(lights[0]);
    ospRelease(lights[1]);
    return world;
}

OsprayScene *ospray_open(const Showroom *room, const Export *mesh, const char *renderer) {
    const char *arguments[] = {"bench-ospray", "--osp:num-threads=1", "--osp:error-output=cerr"};
    int argument_count = COUNT_OF(arguments);
    CHECK(ospGetCurrentDevice() || ospInit(&argument_count, arguments) == OSP_NO_ERROR, "OSPRay did not start");
    OsprayScene *scene = malloc(sizeof *scene);
    CHECK(scene, "out of memory");
    *scene = (OsprayScene){.pixels = (size_t)room->width * (size_t)room->height,
                           .frame = ospNewFrameBuffer(room->width, room->height, OSP_FB_RGBA32F, OSP_FB_COLOR),
                           .renderer = ospNewRenderer(renderer),
                           .camera = ospNewCamera("perspective"),
                           .world = world_of(room, mesh)};
    set_vector(scene->camera, "position", room->eye);
    set_vector(scene->camera, "direction", vec3_sub(room->look_at, room->eye));
    set_vector(scene->camera, "up", vec3(0, 1, 0));
    ospSetFloat(scene->camera, "fovy", room->fov);
    ospSetFloat(scene->camera, "aspect", (float)room->width / (float)room->height);
    ospCommit(scene->camera);
    ospSetInt(scene->renderer, "pixelSamples", 1);
    ospSetUInt(scene->renderer, "pixelFilter", OSP_PIXELFILTER_POINT); /* the cheapest */
    ospSetBool(scene->renderer, "shadows", true);
    ospSetVec4f(scene->renderer, "backgroundColor", room->sky, room->sky, room->sky, 1);
    ospCommit(scene->renderer);
    return scene;
}

void ospray_close(OsprayScene *scene) {
    ospRelease(scene->frame);
    ospRelease(scene->renderer);
    ospRelease(scene->camera);
    ospRelease(scene->world);
    free(scene);
}

double ospray_draw(const OsprayScene *scene) {
    const double start_s = clock_now_s();
    ospRenderFrameBlocking(scene->frame, scene->renderer, scene->camera, scene->world);
    return clock_now_s() - start_s;
}

double ospray_mean_light(const OsprayScene *scene) {
    const float *pixels = ospMapFrameBuffer(scene->frame, OSP_FB_COLOR);
    double sum = 0;
    for (size_t i = 0; i < scene->pixels; i++)
        sum += pixels[4 * i + 1];
    ospUnmapFrameBuffer(pixels, scene->frame);
    return sum / (double)scene->pixels;
}
