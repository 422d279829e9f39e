/* The glTF reader. Most random changes only break the JSON, which is a library's to refuse, so half of the mutations
 * change one of its numbers and keep it well formed. */
#include <ctype.h>

#include "base/random.h"
#include "fuzz/fuzz.h"
#include "support/gltf_writer.h"
#include "support/scratch.h"

enum { JSON_LENGTH_AT = 12, JSON_AT = 20 };

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t capacity);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed);

static const char SEED[] =
    "'scene':0,'scenes':[{'nodes':[0,1,4]}],'nodes':[{'mesh':0,'skin':0,'weights':[0.5]},{'children':[2,3],'camera':0,"
    "'matrix':[1,0,0,0,0,1,0,0,0,0,1,0,0,0,9,1]},{'scale':[1,2,1],'extensions':{'KHR_lights_punctual':{'light':0}}},"
    "{'rotation':[0,0,0,1],'translation':[0,1,0]},{'mesh':1,'extensions':{'EXT_mesh_gpu_instancing':{'attributes':"
    "{'TRANSLATION':0,'ROTATION':3,'SCALE':0}}}}],'skins':[{'joints':[2,3],'inverseBindMatrices':5}],"
    "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'NORMAL':0,'TANGENT':3,'TEXCOORD_0':0,'TEXCOORD_1':2,'COLOR_0':3,"
    "'JOINTS_0':2,'WEIGHTS_0':3},'indices':1,'material':0,'targets':[{'POSITION':6,'NORMAL':0}]},"
    "{'attributes':{'POSITION':6},'mode':5,'material':1}]},{'primitives':[{'attributes':{'POSITION':0},'mode':0,'indices':1},"
    "{'attributes':{'POSITION':0},'mode':6,'indices':7}]}],'cameras':[{'type':'perspective','perspective':{'yfov':1}}],"
    "'extensions':{'KHR_lights_punctual':{'lights':[{'type':'spot','intensity':2,'range':9,'spot':{'outerConeAngle':1}}]}},"
    "'materials':[{'alphaMode':'MASK','alphaCutoff':0.2,'pbrMetallicRoughness':{'baseColorTexture':{'index':0,'extensions':"
    "{'KHR_texture_transform':{'scale':[2,2],'rotation':1}}},'roughnessFactor':0.3},'normalTexture':{'index':0,'texCoord':1,"
    "'scale':1},'emissiveFactor':[1,0,0]},{'doubleSided':true,'extensions':{'KHR_materials_ior':{'ior':1.3},"
    "'KHR_materials_transmission':{'transmissionFactor':1},'KHR_materials_volume':{'thicknessFactor':1,"
    "'attenuationDistance':2},'KHR_materials_clearcoat':{'clearcoatFactor':1}}}],'textures':[{'source':0,'sampler':0}],"
    "'samplers':[{'wrapS':33071}],'images':[{'bufferView':6}],'animations':[{'samplers':[{'input':4,'output':3},"
    "{'input':4,'output':5,'interpolation':'CUBICSPLINE'},{'input':4,'output':0,'interpolation':'STEP'}],'channels':["
    "{'sampler':0,'target':{'node':3,'path':'rotation'}},{'sampler':1,'target':{'node':0,'path':'weights'}},"
    "{'sampler':2,'target':{'node':1,'path':'translation'}}]}]";

int LLVMFuzzerInitialize(int *count, char ***arguments) { /* NOLINT(readability-non-const-parameter): libFuzzer's */
    (void)count;
    (void)arguments;
    GLTF_FLOATS("VEC3", 0, 0, 1, 1, 0, 1, 0, 1, 1, 1, 1, 2);
    GLTF_WHOLES(uint16_t, GLTF_USHORT, "SCALAR", "", 0, 1, 2, 2, 1, 3);
    GLTF_WHOLES(uint8_t, GLTF_UBYTE, "VEC4", "", 0, 1, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 1, 1, 1, 1);
    GLTF_WHOLES(int8_t, GLTF_BYTE, "VEC4", GLTF_NORMALIZED, 90, 9, 0, 99, 0, 127, 0, 60, 5, 5, 5, 127, 1, 0, 0, 127);
    GLTF_FLOATS("SCALAR", 0, 0.5F, 1);
    GLTF_FLOATS("MAT4", 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0,
                1);
    gltf_view("P5 2 1 255 az", 13, "");
    gltf_raw_accessor("'bufferView':0,'componentType':5126,'type':'VEC3','count':4,'sparse':{'count':2,'indices':"
                      "{'bufferView':1,'byteOffset':2,'componentType':5123},'values':{'bufferView':5}}");
    gltf_view("\xD1\0\0\0\0\0\0\0", 8,
              ",'extensions':{'EXT_meshopt_compression':{'buffer':0,'byteOffset':248,'byteLength':8,"
              "'count':3,'byteStride':2,'mode':'INDICES','filter':'NONE'}}");
    gltf_raw_accessor("'bufferView':7,'componentType':5123,'type':'SCALAR','count':3");
    gltf_write_glb("corpus/seed", SEED);
    shell("cp corpus/seed a.glb");
    load_file("a.glb");
    return 0;
}

static void add_to_length(uint8_t *length, uint32_t change) {
    uint32_t value = 0;
    memcpy(&value, length, sizeof value);
    value += change;
    memcpy(length, &value, sizeof value);
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed) {
    static const char *const NUMBERS[] = {"0",     "1",    "2",    "3",    "4",     "5",    "6",
                                          "7",     "12",   "-1",   "0.5",  "1e-30", "1e9",  "1e38",
                                          "65536", "5120", "5122", "5125", "5126",  "null", "{}"};
    Random random = {seed, 0};
    size_t start = size > JSON_AT && seed % 2 ? JSON_AT + random_bits(&random) % (size - JSON_AT) : size;
    while (start < size && !(isdigit(bytes[start]) && strchr(":,[", bytes[start - 1])))
        start++;
    size_t end = start;
    while (end < size && (isdigit(bytes[end]) || bytes[end] == '.'))
        end++;
    const Span number = span_of(NUMBERS[random_bits(&random) % COUNT_OF(NUMBERS)]);
    const size_t new_size = size - (end - start) + number.length;
    if (start == size || new_size > capacity)
        return LLVMFuzzerMutate(bytes, size, capacity);
    memmove(bytes + start + number.length, bytes + end, size - end);
    memcpy(bytes + start, number.start, number.length);
    add_to_length(bytes + JSON_LENGTH_AT - 4, (uint32_t)(new_size - size)); /* the whole file's */
    add_to_length(bytes + JSON_LENGTH_AT, (uint32_t)(new_size - size));
    return new_size;
}

/* What the reader lets through must also be safe to pose and to trace. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    Error error = {""};
    write_bytes("a.glb", bytes, size);
    const Kernel *kernel = size % 4 == 0 ? kernel_find(KERNEL_AUTO) : NULL;
    Document *document =
        document_load((LoadRequest){.name = "a.glb", .kernel = kernel, .import.starts_no_helper = true}, &error);
    CHECK(document || *error.message, "it was refused with no message");
    if (document && kernel && !document->workbench) {
        trace_scene_pose(&document->world, 0.7, NULL);
        trace_across(&document->world, NULL);
    }
    document_free(document);
    return 0;
}
