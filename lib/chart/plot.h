/* etw-plot: sidecars and images, from records or from sidecars. */
#ifndef CHART_PLOT_H
#define CHART_PLOT_H

#include "record/stage.h"

struct plot_options {
	bool export_images;
	bool redraw;
};

void plot_run(struct stage *st, const struct plot_options *options);

#endif
