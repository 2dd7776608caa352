#include "view/chart/rgb.h"

#include <math.h>

#include "stream/config/style.h"

static uint32_t rgb_of_channels(double red, double green, double blue)
{
	return (uint32_t)(lround(red * 255) << 16 | lround(green * 255) << 8 | lround(blue * 255));
}

static double channel(uint32_t rgb, int shift)
{
	return (rgb >> shift & 0xff) / 255.0;
}

uint32_t rgb_of_css(const char *css, uint32_t background)
{
	struct color color = { 0.5, 0.5, 0.5, 1 };

	style_parse_color(css, &color);
	return rgb_mix(rgb_of_channels(color.red, color.green, color.blue), background,
		       color.alpha);
}

static double channel_mix(uint32_t rgb, uint32_t background, double share, int shift)
{
	return channel(rgb, shift) * share + channel(background, shift) * (1 - share);
}

uint32_t rgb_mix(uint32_t rgb, uint32_t background, double share)
{
	return rgb_of_channels(channel_mix(rgb, background, share, 16),
			       channel_mix(rgb, background, share, 8),
			       channel_mix(rgb, background, share, 0));
}

static double channel_linear(uint32_t rgb, int shift)
{
	double c = channel(rgb, shift);

	return c <= 0.04045 ? c / 12.92 : pow((c + 0.055) / 1.055, 2.4);
}

double rgb_luminance(uint32_t rgb)
{
	return 0.2126 * channel_linear(rgb, 16) + 0.7152 * channel_linear(rgb, 8) +
	       0.0722 * channel_linear(rgb, 0);
}

double rgb_contrast(uint32_t first, uint32_t second)
{
	double a = rgb_luminance(first) + 0.05, b = rgb_luminance(second) + 0.05;

	return fmax(a / b, b / a);
}

uint32_t rgb_ink_on(uint32_t background)
{
	return rgb_contrast(RGB_WHITE, background) > rgb_contrast(RGB_BLACK, background)
		       ? RGB_WHITE
		       : RGB_BLACK;
}
