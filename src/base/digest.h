/* A quick 64-bit checksum, against accidents and not against forgery. Files keep it, so it must never change. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Goes on from an earlier digest, or from 0. The size counts too, so that runs cannot be confused. */
uint64_t digest_add(uint64_t digest, const void *bytes, size_t size);
