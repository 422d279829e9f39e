/* Ear clipping (Meisters, "Polygons have ears", 1975), judged about the polygon's mean normal. */
#include "import/polygon.h"

typedef struct Ring {
    const Vec3 *corners;
    Vec3 normal;
    uint16_t next[POLYGON_MAX_CORNERS];
} Ring;

/* Positive if a, b, c turn the way that the polygon does. */
static float turn(const Ring *ring, Vec3 a, Vec3 b, Vec3 c) {
    return vec3_dot(vec3_cross(vec3_sub(b, a), vec3_sub(c, b)), ring->normal);
}

static bool is_ear(const Ring *ring, Triangle ear) {
    const Vec3 a = ring->corners[ear.vertex[0]];
    const Vec3 b = ring->corners[ear.vertex[1]];
    const Vec3 c = ring->corners[ear.vertex[2]];
    if (turn(ring, a, b, c) < 0)
        return false;
    for (uint32_t i = ring->next[ear.vertex[2]]; i != ear.vertex[0]; i = ring->next[i]) {
        const Vec3 p = ring->corners[i];
        /* The bridge to a hole visits its ends twice. */
        const bool is_corner = vec3_equal(p, a) || vec3_equal(p, b) || vec3_equal(p, c);
        if (turn(ring, c, a, p) >= 0 && turn(ring, a, b, p) >= 0 && turn(ring, b, c, p) >= 0 && !is_corner)
            return false;
    }
    return true;
}

void polygon_triangulate(const Vec3 *corners, size_t count, Triangle *triangles_out) {
    Ring ring;
    ring.corners = corners;
    ring.normal = vec3_splat(0);
    for (size_t i = 0; i < count; i++) {
        ring.next[i] = (uint16_t)(i + 1 < count ? i + 1 : 0);
        const Vec3 area = vec3_cross(vec3_sub(corners[i], corners[0]), vec3_sub(corners[ring.next[i]], corners[0]));
        ring.normal = vec3_add(ring.normal, area);
    }
    ring.normal = vec3_scale(ring.normal, 1 / max_f(vec3_max_abs(ring.normal), 1e-37F));
    uint32_t first = 0;
    size_t refused = 0;
    /* A convex polygon is all ears. After a whole lap without one, more laps would only take cubic time. */
    bool takes_any = true;
    for (size_t i = 0; i < count; i++)
        takes_any &= turn(&ring, corners[i], corners[ring.next[i]], corners[ring.next[ring.next[i]]]) >= 0;
    while (count >= 3) {
        const Triangle ear = {{first, ring.next[first], ring.next[ring.next[first]]}};
        takes_any |= refused == count;
        if (count == 3 || takes_any || is_ear(&ring, ear)) {
            *triangles_out++ = ear;
            ring.next[first] = (uint16_t)ear.vertex[2];
            count--;
            refused = 0;
        } else {
            first = ear.vertex[1];
            refused++;
        }
    }
}
