#include "render/stats.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"

bool stats_open(Stats *stats, const char *path, Error *error) {
    const int fd = path ? open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666) : -1;
    *stats = (Stats){fd >= 0 ? path : NULL, fd};
    return stats->path == path || FAIL(error, "%s: %s", path, strerror(errno));
}

bool stats_write(Stats *stats, const FrameStats *frame, Error *error) {
    if (!stats->path)
        return true;
    char line[320];
    const int length =
        snprintf(line, sizeof line,
                 "{\"frame\": %ld, \"time_s\": %.4f, \"frame_ms\": %.3f, \"rays\": %zu, \"regions\": %zu, "
                 "\"region_rays\": %d, \"threshold\": %.3f, \"bytes\": %zu}\n",
                 frame->frame, frame->time_s, frame->duration_s * 1e3, frame->sampled.rays, frame->sampled.regions,
                 frame->sampled.region_rays, (double)frame->sampled.threshold, frame->bytes);
    if (file_write(stats->fd, line, (size_t)length, error))
        return true;
    error_format(error, "%s: %s", stats->path, error->message);
    stats_close(stats);
    return false;
}

void stats_close(Stats *stats) {
    if (stats->path)
        close(stats->fd);
    stats->path = NULL;
}
