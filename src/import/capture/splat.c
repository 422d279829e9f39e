/* A .splat file has no header. Each splat is 32 bytes: its centre and scales as floats, its colour and opacity as
 * bytes, and its quaternion as bytes, w first. */
#include "import/bytes.h"
#include "import/capture/records.h"
#include "import/capture/splat_builder.h"

enum { SPLAT_BYTES = 32 };

static Vec3 load_vec3(const char *bytes) {
    return vec3(float_of_bits(load_32(bytes, false)), float_of_bits(load_32(bytes + 4, false)),
                float_of_bits(load_32(bytes + 8, false)));
}

static bool take_splats(void *splats, const char *records, size_t count) {
    Splat splat = {0};
    for (const char *record = records; record < records + count * SPLAT_BYTES; record += SPLAT_BYTES) {
        const uint8_t *bytes = (const uint8_t *)record;
        splat.center = load_vec3(record);
        splat.shape.scale = load_vec3(record + 12);
        for (int channel = 0; channel < 3; channel++)
            splat.harmonics[channel][0] = (float)bytes[24 + channel] / 255;
        splat.shape.opacity = (float)bytes[27] / 255;
        for (int i = 0; i < 4; i++)
            splat.shape.rotation[i] = (float)(bytes[28 + i] - 128);
        splat_builder_add(splats, &splat);
    }
    return true;
}

static bool read_splats(Model *model, Stream *stream, SplatBuilder *splats) {
    const size_t count = stream->size / SPLAT_BYTES;
    return (stream->size % SPLAT_BYTES == 0 ||
            FAIL(model->error, "has %zu bytes, but each splat has %d; the file is cut short", stream->size,
                 SPLAT_BYTES)) &&
           splat_builder_start(splats, model, count, 0) &&
           records_read(model, stream, count, SPLAT_BYTES, (RecordSink){take_splats, splats}) &&
           splat_builder_close(splats, UP_MINUS_Y);
}

bool splat_read(Model *model) {
    Stream stream;
    SplatBuilder splats = {0};
    const bool ok =
        model_open_stream(model, &stream) &&
        (read_splats(model, &stream, &splats) || FAIL(model->error, "%s: %s", model->path, model->error->message));
    splat_builder_free(&splats);
    stream_close(&stream);
    return ok;
}
