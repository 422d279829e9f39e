/* A resting picture at the window's full resolution, sent a tile at a time, worst first, over the cells that another
 * output has drawn. It goes on sending that output's text. Nothing allocates after still_output_init. */
#pragma once

#include "output/cells.h"
#include "output/graphics/tile_map.h"

typedef struct StillOutput {
    Output output;
    CellOutput *cells;
    GraphicsSupport support;
    ImageEncoder encoder;
    TileMap map;
    bool is_ready; /* the owner sets this once the picture is worth sending; until then the cells are refined */

    bool is_begun;        /* `beneath` has been filled in */
    CellGrid beneath;     /* the cells that are to lie under the tiles and the text */
    unsigned backdrop_id; /* of a coarser image of the same view that is still on the screen, or 0 */

    char *bytes, *image;   /* for a frame, and for one image that may take many frames */
    Span unsent;           /* of that image */
    ScreenTile *sending;   /* whose image it is */
    const char *image_end; /* what would cut it short */
    size_t debt;           /* the bytes by which earlier frames passed their budgets */
} StillOutput;

/* Whether the screen can be covered with a picture of at most `max_pixels`. */
bool still_output_fits(const GraphicsSupport *support, Size cells, size_t max_pixels);

/* The picture is made smaller than the screen if it would pass `max_pixels`. If memory runs out, the arena says so. */
void still_output_init(StillOutput *still, CellOutput *cells, const GraphicsSupport *support, size_t max_pixels,
                       Arena *arena);

bool still_output_shows_tiles(const StillOutput *still);

/* Before the screen shows a picture that is final. */
bool still_output_has_tiles_to_send(const StillOutput *still);

/* Ends an image that is on its way. Returns the end of what it wrote, which must come first in the next frame. */
char *still_output_cancel(StillOutput *still, char *out);

/* Takes all images off the screen: by what it writes, or by making the cells under them unknown. Cancel first. */
char *still_output_withdraw(StillOutput *still, char *out);

/* The most bytes that those two write. */
enum { WITHDRAW_BYTES = 64 };

/* Makes the cells' screen show their overlay and, elsewhere, `beneath`. Stops short rather than pass `limit` bytes. */
char *put_text_changes(CellOutput *cells, const CellGrid *beneath, size_t limit, char *out);

char *put_cursor_at(char *out, CellRect cells);
