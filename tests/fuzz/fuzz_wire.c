/* The records that the Assimp helper sends, which a hostile model could make it garble. */
#include "fuzz/fuzz.h"
#include "import/repair.h"
#include "import/wire_read.h"
#include "support/scratch.h"

int LLVMFuzzerInitialize(int *count, char ***arguments) { /* NOLINT(readability-non-const-parameter): libFuzzer's */
    (void)count;
    (void)arguments;
    const Export mesh = {(const Vec3[]){{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, (const Srgb8[3]){{255, 0, 0}}, 3,
                         (const Triangle[]){{{0, 1, 2}}}, 1};
    export_to("seed.dae", export_collada, &mesh);
    CHECK(shell("\"$FUZZ_HELPER\" %d seed.dae seed.dae %d>corpus/seed", WIRE_VERSION, WIRE_FD).status == 0,
          "the helper failed");
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    write_bytes("records", bytes, size);
    Error error;
    Scene scene = {0};
    Model model;
    Stream stream;
    const bool is_open = stream_open(&stream, "records", NULL, &error);
    if (model_start(&model, "a.fbx", &scene, NULL, &error) && is_open && wire_read(&stream, &model))
        model_repair(&model, 0, NULL);
    stream_close(&stream);
    model_free(&model);
    scene_free(&scene);
    return 0;
}
