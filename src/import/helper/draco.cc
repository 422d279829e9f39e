/* raytty-draco decodes the compressed meshes of one glTF file, each in turn, as draco_wire.h describes. */
#include <draco/compression/decode.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <vector>

#include "import/draco_wire.h"

namespace {

void send(FILE *wire, const void *bytes, size_t size) {
    if (size > 0 && fwrite(bytes, size, 1, wire) != 1)
        _exit(1);
}

[[noreturn]] void fail(FILE *wire, const char *cause) {
    DracoReply reply = {};
    snprintf(reply.failure, sizeof reply.failure, "%s", cause);
    send(wire, &reply, sizeof reply);
    fflush(wire);
    _exit(1);
}

void set_limit(int resource, size_t most) {
    rlimit limit = {};
    if (getrlimit(resource, &limit) == 0 && most <= limit.rlim_max) {
        limit.rlim_cur = most;
        setrlimit(resource, &limit);
    }
}

/* Draco can pack a triangle into a few bits, so the allowance is generous. */
void allow_for(size_t bytes) {
    set_limit(RLIMIT_CORE, 0);
    set_limit(RLIMIT_CPU, 10 + (bytes >> 17));
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__) /* which reserve terabytes */
    set_limit(RLIMIT_AS, (size_t{1} << 30) + 1000 * bytes);
#endif
}

template <typename Component>
void send_as(FILE *wire, const draco::PointCloud &points, const draco::PointAttribute &attribute, uint32_t width) {
    std::vector<Component> values(size_t{points.num_points()} * width);
    for (draco::PointIndex i(0); i < points.num_points(); ++i)
        attribute.ConvertValue(attribute.mapped_index(i), static_cast<int8_t>(width),
                               &values[size_t{i.value()} * width]);
    send(wire, values.data(), values.size() * sizeof(Component));
}

void send_attribute(FILE *wire, const draco::PointCloud &points, const DracoAttribute &wanted) {
    const draco::PointAttribute &attribute = *points.GetAttributeByUniqueId(wanted.id);
    switch (wanted.component_type) {
    case 5120: return send_as<int8_t>(wire, points, attribute, wanted.width);
    case 5121: return send_as<uint8_t>(wire, points, attribute, wanted.width);
    case 5122: return send_as<int16_t>(wire, points, attribute, wanted.width);
    case 5123: return send_as<uint16_t>(wire, points, attribute, wanted.width);
    case 5125: return send_as<uint32_t>(wire, points, attribute, wanted.width);
    default: return send_as<float>(wire, points, attribute, wanted.width);
    }
}

void answer(FILE *wire, const DracoRequest &request, const std::vector<char> &bytes) {
    draco::DecoderBuffer buffer;
    buffer.Init(bytes.data(), bytes.size());
    const auto decoded = draco::Decoder().DecodePointCloudFromBuffer(&buffer);
    if (!decoded.ok())
        fail(wire, decoded.status().error_msg());
    const draco::PointCloud &points = *decoded.value();
    const auto *mesh = dynamic_cast<const draco::Mesh *>(&points);
    for (uint32_t i = 0; i < request.attribute_count; i++)
        if (points.GetAttributeByUniqueId(request.attributes[i].id) == nullptr)
            fail(wire, "it lacks an attribute that the primitive names");
    const DracoReply reply = {"", points.num_points(), mesh != nullptr ? mesh->num_faces() : 0};
    send(wire, &reply, sizeof reply);
    for (draco::FaceIndex i(0); mesh != nullptr && i < reply.triangle_count; ++i) {
        const draco::Mesh::Face &face = mesh->face(i);
        const uint32_t corners[3] = {face[0].value(), face[1].value(), face[2].value()};
        send(wire, corners, sizeof corners);
    }
    for (uint32_t i = 0; i < request.attribute_count; i++)
        send_attribute(wire, points, request.attributes[i]);
    fflush(wire);
}

} // namespace

int main() {
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr); /* the thread that starts it blocks them all */
    FILE *in = fdopen(DRACO_FD, "r");
    FILE *out = in != nullptr ? fdopen(dup(DRACO_FD), "w") : nullptr;
    if (out == nullptr) {
        fputs(DRACO_HELPER " decodes meshes for raytty, and is not for running by hand.\n", stderr);
        return 2;
    }
    size_t total = 0;
    for (DracoRequest request; fread(&request, sizeof request, 1, in) == 1;) {
        if (request.version != DRACO_VERSION)
            fail(out, DRACO_HELPER " belongs to another version of raytty");
        allow_for(total += request.size);
        std::vector<char> bytes(request.size);
        if (fread(bytes.data(), 1, bytes.size(), in) != bytes.size())
            return 1;
        answer(out, request, bytes);
    }
    return 0;
}
