/* The files of a folder as they come and go, and their thumbnails. Call from the frame thread; no call waits. */
#pragma once

#include "content/folder.h"
#include "content/loader.h"
#include "ui/browser/thumbnail.h"

enum { CATALOG_MOST_WORKERS = 8 };

typedef struct CatalogFile {
    const char *path;
    const char *label; /* the end of the path, from the folder on */
    FileVersion version;
    bool is_made; /* one of the next two is that of this version */
    Thumbnail *thumbnail;
    char *failure;
    UpAxis up;       /* that the thumbnail was asked for with */
    double wanted_s; /* when it was last on the screen or near it */
} CatalogFile;

typedef struct ThumbnailWorker {
    Job *job; /* NULL while it is idle */
    CatalogFile *file;
    FileVersion version;
} ThumbnailWorker;

typedef ARRAY_OF(CatalogFile *) CatalogFiles;

/* False if memory ran out. */
static inline bool catalog_files_add(CatalogFiles *files, CatalogFile *file) {
    return ARRAY_PUSH(*files, file); // NOLINT(bugprone-sizeof-expression): the items are pointers
}

/* Start it zeroed, with `folder` set. */
typedef struct Catalog {
    const char *folder;
    Arena arena;          /* for the files and their paths, which never move and outlast the files on disk */
    Lookup known_paths;   /* their places in `known` */
    CatalogFiles known;   /* all that have been seen */
    CatalogFiles present; /* in order */
    bool is_listed, is_cut_short;
    Error trouble; /* with listing the folder; empty if there is none */
    Job *listing;
    double listing_began_s, next_listing_s;
    ThumbnailWorker workers[CATALOG_MOST_WORKERS];
    size_t thumbnail_count;
} Catalog;

/* Looks at the folder again now and then. Returns whether the files or their versions have changed. */
bool catalog_follow_folder(Catalog *catalog, double now_s);

/* Takes in finished thumbnails, and starts on those of the wanted files, of which the first `seen_count` are on the
 * screen. Work on any other is dropped. Returns whether a thumbnail has changed. */
bool catalog_make_thumbnails(Catalog *catalog, CatalogFile *const *wanted, size_t seen_count, size_t count,
                             const Loader *loader, double now_s);

bool catalog_is_busy(const Catalog *catalog);

/* Asks the work under way to stop. */
void catalog_pause(Catalog *catalog);

void catalog_free(Catalog *catalog);
