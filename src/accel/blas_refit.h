/* Makes a mesh's tree follow its vertices. The tree keeps its shape, which stays good while neighbours move alike. */
#pragma once

#include "accel/blas.h"

/* `elements` are those that the tree was built from, at other positions. Allocates nothing; `pool` may be NULL. */
void blas_refit(Blas *tree, Primitives elements, Pool *pool);

/* Takes the `hidden` triangles out, and puts the others back. It looks only at the leaves of those that have `changed`
 * since the last call. The tree keeps the pointer to `hidden`. */
void blas_hide(Blas *tree, Primitives elements, const bool *hidden, const bool *changed, Pool *pool);
