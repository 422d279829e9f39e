/* The interface between the pipeline and whatever turns its pictures into bytes. The implementations are in output/.
 * Each has an Output as its first member, and lives in its owner's arena. Call from the frame thread. */
#pragma once

#include "base/error.h"
#include "base/framebuffer.h"
#include "base/text.h"

typedef struct Output Output;

typedef struct EncodeRequest {
    size_t bytes;  /* at most, for an output that can trade quality for size */
    bool is_still; /* the picture will not change, so further calls should lead to exactly it */
} EncodeRequest;

typedef struct Encoded {
    Span bytes;         /* for the owner to send; they last until the next call */
    size_t size;        /* the same or, for an output that writes to its `fd`, what it wrote */
    bool filled_budget; /* more bytes would have given a better picture */
    bool is_exact;      /* nothing is left to send of this picture */

    /* An image may take several frames to send. The first `closing` bytes then end one that an earlier frame began, and
     * the last `opening` bytes belong to one that goes on in the next. Nothing else may be sent in between. */
    size_t closing, opening;
    size_t cell_bytes; /* after `closing`: the glyphs and colours, which are all that a cast records */
} Encoded;

/* Any of these may be NULL. Errors give the reason without a file's name. */
typedef struct OutputType {
    /* Takes in a new picture. That work is done once, however many frames it then takes to send the picture. */
    void (*take)(Output *output, const Framebuffer *frame);
    bool (*encode)(Output *output, const Framebuffer *frame, EncodeRequest request, Encoded *encoded_out, Error *error);
    /* The number of camera rays beyond which a frame of that size would look no better. */
    size_t (*useful_rays)(const Output *output, size_t bytes);
    /* Ends an animation and releases what is not in the arena. With a NULL `error`, it only releases. */
    bool (*finish)(Output *output, Error *error);
} OutputType;

struct Output {
    const OutputType *type;
    PictureFormat format; /* of the pictures that it takes */
    int fd;               /* where an output for files writes; its owner opens and closes it */
};
