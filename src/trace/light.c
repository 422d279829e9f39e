#include "trace/light.h"

#include "trace/kernel/lights.h"

Rgb light_toward(const Light *light, Vec3 direction) {
    return light->color * light_falloff(light, lanes3_splat(vec3_scale(direction, -1)))[0];
}
