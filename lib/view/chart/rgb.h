/* Opaque colours as 0xRRGGBB. */
#ifndef VIEW_CHART_RGB_H
#define VIEW_CHART_RGB_H

#include <stdint.h>

#define PAINT_WHITE 0xffffffu
#define PAINT_BLACK 0x000000u

/* A checked CSS colour as it looks on the background. */
uint32_t paint_of(const char *css, uint32_t background);
uint32_t paint_mix(uint32_t paint, uint32_t background, double share); /* of paint, 0 to 1 */
double paint_luminance(uint32_t paint);				       /* as in WCAG, 0 to 1 */

#endif
