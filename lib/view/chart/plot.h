/* etw-plot: sidecars and images, from records or from sidecars. */
#ifndef VIEW_CHART_PLOT_H
#define VIEW_CHART_PLOT_H

#include "stream/record/stage.h"

struct plot_options {
	bool export_images;
	bool redraw;
};

void plot_run(struct stage *st, const struct plot_options *options);

#endif
