#include "fuse/ply_write.h"

#include <stdio.h>

#include "base/file.h"
#include "import/bytes.h"

enum { BUFFER_BYTES = 1 << 16, LONGEST_RECORD = 15 };

static size_t store_vertex(const Mesh *mesh, size_t index, char *record_out) {
    memcpy(record_out, &mesh->positions.items[index], sizeof(Vec3));
    if (mesh->colors.count > 0)
        memcpy(record_out + sizeof(Vec3), &mesh->colors.items[index].color, sizeof(Srgb8));
    return sizeof(Vec3) + (mesh->colors.count > 0 ? sizeof(Srgb8) : 0);
}

static size_t store_triangle(const Mesh *mesh, size_t index, char *record_out) {
    record_out[0] = 3;
    memcpy(record_out + 1, &mesh->triangles.items[index], sizeof(Triangle));
    return 1 + sizeof(Triangle);
}

bool ply_write(int fd, const Mesh *mesh, FusedView view, Error *error) {
    char buffer[BUFFER_BYTES];
    const Vec3 eye = view.pose.position;
    const Vec3 target = view.pose.look_at;
    size_t filled = (size_t)snprintf(
        buffer, sizeof buffer,
        "ply\nformat binary_%s_endian 1.0\ncomment fused by raytty, in metres\ncomment up %s\n"
        "comment view %g %g %g %g %g %g %g\n"
        "element vertex %zu\nproperty float x\nproperty float y\nproperty float z\n%s"
        "element face %zu\nproperty list uchar int vertex_indices\nend_header\n",
        is_swapped(false) ? "big" : "little", UP_NAMES[view.up], (double)eye.x, (double)eye.y, (double)eye.z,
        (double)target.x, (double)target.y, (double)target.z, (double)view.pose.fov, mesh->positions.count,
        mesh->colors.count > 0 ? "property uchar red\nproperty uchar green\nproperty uchar blue\n" : "",
        mesh->triangles.count);
    for (size_t i = 0; i < mesh->positions.count + mesh->triangles.count; i++) {
        if (filled + LONGEST_RECORD > sizeof buffer) {
            if (!file_write(fd, buffer, filled, error))
                return false;
            filled = 0;
        }
        filled += i < mesh->positions.count ? store_vertex(mesh, i, buffer + filled)
                                            : store_triangle(mesh, i - mesh->positions.count, buffer + filled);
    }
    return file_write(fd, buffer, filled, error);
}
