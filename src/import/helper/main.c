#include <assimp/cimport.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "import/helper/helper.h"

static int32_t whole_metadata(const struct aiMetadata *metadata, const char *key, int32_t otherwise) {
    for (unsigned i = 0; metadata && i < metadata->mNumProperties; i++)
        if (strcmp(metadata->mKeys[i].data, key) == 0 && metadata->mValues[i].mType == AI_INT32)
            return *(const int32_t *)metadata->mValues[i].mData;
    return otherwise;
}

static UpAxis up_of(const Conversion *conversion) {
    static const UpAxis AXES[3][2] = {{UP_X, UP_MINUS_X}, {UP_Y, UP_MINUS_Y}, {UP_Z, UP_MINUS_Z}};
    if (!conversion->is_fbx)
        return UP_UNKNOWN;
    const struct aiMetadata *metadata = conversion->scene->mMetaData;
    return AXES[clamp_i(whole_metadata(metadata, "UpAxis", 1), 0, 2)][whole_metadata(metadata, "UpAxisSign", 1) < 0];
}

int main(int count, char **arguments) {
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL); /* the thread that starts it blocks them all */
    send_open();
    if (count != 4 || strtol(arguments[1], NULL, 10) != WIRE_VERSION)
        send_failure(WIRE_HELPER " belongs to another version of raytty");
    const ModelPaths paths = {arguments[2], arguments[3]};
    struct aiFileIO files = confined_files(&paths);
    Conversion conversion = {.is_fbx = path_has_extension(paths.name, ".fbx")};
    if (conversion.is_fbx)
        check_fbx(paths.file);
    conversion.scene = aiImportFileEx(paths.name, 0, &files);
    if (!conversion.scene && strstr(aiGetErrorString(), "No suitable reader"))
        send_failure("is not a model in any format that is read, or is damaged at its start");
    if (!conversion.scene && strstr(aiGetErrorString(), "bad_alloc"))
        send_failure("Assimp passed its memory limit; the file may be damaged");
    if (!conversion.scene || !conversion.scene->mRootNode)
        send_failure("Assimp says: %s", aiGetErrorString());
    if (conversion.is_fbx) /* some versions turn the root upright, and some do not */
        aiIdentityMatrix4(&conversion.scene->mRootNode->mTransformation);
    index_nodes(&conversion, conversion.scene->mRootNode);
    send_materials(&conversion);
    send_meshes(&conversion);
    const uint32_t camera = send_nodes(&conversion);
    send_end((WireEnd){up_of(&conversion), camera, conversion.is_fbx});
}
