/* The paths that the pen follows for each built-in letter.
 *
 * A path is commands, each a letter and a point. M starts a stroke, and L draws a line. H and V draw a quarter of an
 * ellipse that sets off horizontally or vertically. S and E draw a sixth of one, for the start and the end of a
 * curve: S arrives horizontally, and E sets off so. A stroke of one point is a dot. The baseline is at y = 0, small
 * letters are 14 high, capitals 20, and descenders reach -7. */
#pragma once

enum { STROKE_FIRST_CODE = '!', STROKE_LAST_CODE = '~', STROKE_CAPITAL_HEIGHT = 20 };

/* By character, from STROKE_FIRST_CODE. */
extern const char *const STROKE_PATHS[STROKE_LAST_CODE - STROKE_FIRST_CODE + 1];
