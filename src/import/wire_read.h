/* Builds a model from the helper's records, and checks each. */
#pragma once

#include "import/stream.h"
#include "import/wire.h"

bool wire_read(Stream *stream, Model *model);
