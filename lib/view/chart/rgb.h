/* Opaque colours as 0xRRGGBB. */
#ifndef VIEW_CHART_RGB_H
#define VIEW_CHART_RGB_H

#include <stdint.h>

#define RGB_WHITE 0xffffffu
#define RGB_BLACK 0x000000u

/* A checked CSS colour as it looks on the background. */
uint32_t rgb_of_css(const char *css, uint32_t background);
uint32_t rgb_mix(uint32_t rgb, uint32_t background, double share); /* of rgb, 0 to 1 */
double rgb_luminance(uint32_t rgb);				   /* as in WCAG, 0 to 1 */
double rgb_contrast(uint32_t first, uint32_t second);		   /* as in WCAG, 1 to 21 */
uint32_t rgb_ink_on(uint32_t background); /* white or black, whichever shows better */

#endif
