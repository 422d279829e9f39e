/* A folder named kernel is compiled once for each instruction set. WITH_SET(name, KERNEL_SET) adds the set's name to a
 * symbol, so that the copies can be linked together. Elsewhere, as in tests, the set is the plain one. */
#pragma once

#ifndef KERNEL_SET
#define KERNEL_SET plain
#define KERNEL_KIND KERNEL_PLAIN
#endif

#define JOINED(name, set) name##_##set
#define WITH_SET(name, set) JOINED(name, set)
