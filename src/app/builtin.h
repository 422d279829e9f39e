/* The files of scenes/, compiled in by embed-scenes.sh. */
#pragma once

typedef struct BuiltinScene {
    const char *name;
    const char *text; /* its first line is a comment that describes it */
} BuiltinScene;

/* Ends with an entry that has no name. */
extern const BuiltinScene BUILTIN_SCENES[];
