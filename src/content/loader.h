/* Gets the documents of a playlist ready in the background: loads them, loads them again when their files change, and
 * rearranges them. It runs one job at a time. Call from the frame thread. */
#pragma once

#include "content/document.h"
#include "content/job.h"
#include "content/playlist.h"

typedef enum LoadReason { LOAD_OPEN, LOAD_RELOAD, LOAD_REARRANGE } LoadReason;

/* How a model was last seen. Its name is the playlist's own pointer. */
typedef struct Bookmark {
    const char *name;
    UpAxis up;
    Viewpoint view;
} Bookmark;

typedef struct Loader {
    Playlist playlist;
    LoadRequest defaults; /* all but the name */
    unsigned threads;
    Document *document;      /* the one shown; NULL while it is away being rearranged */
    size_t shown;            /* its place in the playlist */
    size_t wanted;           /* that of the one last asked for, which may be loading or may have failed to */
    Watch watch;             /* on the wanted one, while it is not the one shown */
    Arrangement arrangement; /* that the user has chosen for the wanted one */
    Job *job;                /* NULL unless one is under way */
    LoadReason reason;
    double began_s;
    bool wants_more;    /* the user has not cancelled the rest of a preview, or the following of a folder */
    Fusion *fusion;     /* of the wanted folder, between the jobs that add its new frames */
    double next_look_s; /* for such frames */
    ARRAY_OF(Bookmark) bookmarks;
    const char *last_left; /* the name of the document that was shown when another was last asked for */
} Loader;

static inline const char *loader_wanted_name(const Loader *loader) {
    return loader->playlist.names.items[loader->wanted];
}

/* NULL if that model has not been seen yet. */
const Bookmark *loader_bookmark(const Loader *loader, const char *name);
void loader_keep_bookmark(Loader *loader, Bookmark bookmark);

/* The axis that it opens with. */
UpAxis loader_up_for(const Loader *loader, const char *name);

/* Each of these cancels any job that is under way. */
bool loader_open(Loader *loader, size_t index, Error *error);
bool loader_reload(Loader *loader, Error *error);

/* Goes back to wanting the document that is shown. */
void loader_cancel(Loader *loader);

/* The shown document goes away until the job gives it back, and nothing else may use it meanwhile. */
bool loader_rearrange(Loader *loader, Arrangement arrangement, Error *error);

/* True once for each time that the wanted file is saved, and whenever a reload may have more to show of it. */
bool loader_file_has_changed(Loader *loader);

/* Waits that long at most for the job to end, and gives any document that it has made, for the caller to put in the
 * place of the one shown. False if the job has failed. */
bool loader_poll(Loader *loader, double longest_s, Document **document_out, Error *error);

void loader_free(Loader *loader);
