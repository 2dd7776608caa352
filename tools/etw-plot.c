#include "tool.h"
#include "view/chart/plot.h"

int main(int argc, char **argv)
{
	struct plot_options options = { 0 };
	const struct opt opts[] = {
		OPT_FLAG(0, "export-images", &options.export_images, "write a PNG beside each SVG"),
		OPT_FLAG(0, "redraw", &options.redraw,
			 "draw the output folder's sidecars again, and pass its saved records on"),
		OPT_END,
	};
	const struct stage_spec spec = {
		.name = "etw-plot",
		.operands = "[RECORDS | SIDECAR]...",
		.summary = "Draw a chart of each metric: a sidecar, and images through gnuplot.",
		.examples =
			"etw-find export | wpacsv-norm | svc-resolve | etw-agg | etw-plot -d charts\n"
			"etw-rank --top 10 records.ndjson | etw-plot --style dark.yaml --export-images\n"
			"etw-plot -d charts cpu_time.editor.json\n"
			"etw-plot --redraw -d charts | etw-report\n",
		.opts = opts,
		.flags = STAGE_FILE_OPERANDS | STAGE_DIR | STAGE_STYLE | STAGE_BASELINE,
		.view = { "chart", "trace_type,metric,sidecar,images", NULL },
		.output_advice = "the images go into the folder that -d names",
	};
	struct stage *st = tool_begin(&spec, argc, argv);

	if (stage_ok(st))
		plot_run(st, &options);
	return stage_end(st);
}
