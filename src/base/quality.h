/* How much care a picture's rays are traced with. */
#pragma once

typedef enum Quality {
    QUALITY_FINAL,
    QUALITY_PREVIEW, /* for a sparse picture, whose interpolation is a far greater error; too rough to settle on */
} Quality;
