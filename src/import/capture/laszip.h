/* The LASzip library, loaded when a LAZ file needs it. Few systems package it, and conda's copy has no pkg-config file,
 * so the program does not link with it: installing it later takes no new build. These mirror laszip_api.h 3.x. */
#pragma once

#include <stdint.h>

#include "base/error.h"

typedef struct Laszip Laszip;

typedef struct LaszipPoint {
    int32_t position[3];
    uint16_t intensity;
    uint8_t returns, classification; /* these and the next three are as in a record of format 0 */
    int8_t scan_angle;
    uint8_t user_data;
    uint16_t source_id;
    int16_t extended_scan_angle;
    uint8_t extended_flags, extended_classification, extended_returns;
    uint8_t padding[7];
    double gps_time;
    uint16_t rgb[4]; /* the fourth is infrared */
    uint8_t wave_packet[29];
    int32_t extra_byte_count;
    const uint8_t *extra_bytes;
} LaszipPoint;

/* Each function returns 0 on success. */
typedef struct LaszipLibrary {
    int32_t (*create)(Laszip **laszip_out);
    int32_t (*destroy)(Laszip *laszip);
    int32_t (*get_error)(Laszip *laszip, char **message_out);
    int32_t (*open_reader)(Laszip *laszip, const char *path, int *is_compressed_out);
    int32_t (*close_reader)(Laszip *laszip);
    int32_t (*get_point_pointer)(Laszip *laszip, LaszipPoint **point_out);
    int32_t (*seek_point)(Laszip *laszip, int64_t index);
    int32_t (*read_point)(Laszip *laszip);
} LaszipLibrary;

/* It stays loaded. The error says how to install it. */
bool laszip_library_load(LaszipLibrary *library_out, Error *error);
