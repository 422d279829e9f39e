/* A plane that cuts away all of a scene on one side of it, but for endless planes such as a floor. Each ray is
 * shortened to the side that is kept, so the cut is exact, and moving it rebuilds nothing. */
#pragma once

#include "accel/kernel.h"

#define NO_CAP UINT32_MAX

/* Gives NO_CAP where a point of the plane is not in a solid. Any other number becomes the hit's `triangle`. */
typedef uint32_t CapTest(const void *context, Vec3 point);

struct SectionPlane {
    const Kernel *kernel; /* that does the tracing */
    Vec3 normal;          /* toward the side that is cut away */
    float offset;         /* of the plane along it */
    uint32_t cap;         /* the instance that a ray hits where it enters a solid through the plane */
    CapTest *test_cap;
    const void *context;
};

/* A kernel like that one, for a TLAS that has a section. */
Kernel section_kernel(const Kernel *kernel);

/* Leaves the part of the ray that is on the side that is kept. Returns how far its origin has moved. */
float section_clip_ray(const SectionPlane *plane, Ray *ray);
