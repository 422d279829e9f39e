#include "trace/shader.h"

extern const Shader KERNEL_COPIES(shader);

const Shader *shader_find(KernelKind kind) {
    static const Shader *const SHADERS[KERNEL_KIND_COUNT] = KERNEL_TABLE(shader);
    return SHADERS[kernel_kind_resolve(kind)];
}
