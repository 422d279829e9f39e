#include "content/growing_mesh.h"

#include "base/clock.h"

/* Each document costs a mesh and a tree. They take at most this share of the time, but for the first few. */
static const double SHOWING_SHARE = 0.4;

/* Returns when the next is due. A mesh so far may be empty, which is no failure while more frames can come. */
static double publish(Job *job, LoadRequest request, const Fusion *fusion) {
    const double began_s = clock_now_s();
    FusedSource source = {.fusion = fusion, .pool = request.import.pool};
    request.import.maker = fused_model_maker(&source);
    Document *document = document_load(request, &job->error);
    if (document) {
        job->error = (Error){""};
        job_publish(job, document);
    }
    return clock_now_s() + (clock_now_s() - began_s) * (1 / SHOWING_SHARE - 1);
}

static bool fuse_waiting(Job *job, LoadRequest request, Fusion *fusion) {
    size_t shown = fusion_counts(fusion).fused;
    double due_s = 0;
    while (fusion_counts(fusion).waiting > 0) {
        if (!progress_report(&job->progress, "fusing", fusion_share_done(fusion)))
            return true;
        if (!fusion_step(fusion, max_size(shown, 1), request.import.pool, &job->error))
            return false;
        const FusionCounts counts = fusion_counts(fusion);
        if (counts.waiting == 0 || (counts.fused > shown && (counts.fused >= 2 * shown || clock_now_s() >= due_s))) {
            due_s = publish(job, request, fusion);
            shown = counts.fused;
        }
    }
    return true;
}

void growing_mesh_update(Job *job, LoadRequest request, Fusion **fusion) {
    request.fuse.is_live = true;
    Error error; /* a list that is being written may make no sense for a moment */
    if (*fusion && !fusion_rescan(*fusion, &error))
        return;
    *fusion = *fusion ? *fusion : fusion_open(request.name, request.fuse, &error);
    if (!*fusion) {
        job->error = error;
    } else if (!fuse_waiting(job, request, *fusion)) {
        fusion_free(*fusion);
        *fusion = NULL;
    }
}
