/* A sidecar, through the loader and on to gnuplot's script. */
#include <stdlib.h>

#include "view/chart/apply_style.h"
#include "view/chart/image/gnuplot.h"
#include "view/chart/image/layout.h"
#include "view/chart/sidecar.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void sidecar_draw(const json_t *sidecar)
{
	struct scene scene = { 0 };
	struct strbuf script = { 0 };

	layout_chart(&scene, sidecar);
	for (size_t i = 0; i < scene.points.n; i++)
		if (!isfinite(scene.points.v[i].x + scene.points.v[i].y))
			abort();
	gnuplot_add_script(&script,
			   &(struct image){ .scene = &scene, .format = IMAGE_PNG, .scale = 1 },
			   NULL, "0.png");
	/* These would have gnuplot run a command or expand a macro. */
	if (!isfinite(scene.width + scene.height) || strpbrk(script.p, "`@!<|"))
		abort();
	strbuf_release(&script);
	scene_release(&scene);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct err err;
	bool foreign;
	json_t *sidecar = sidecar_parse((struct span){ (const char *)data, size }, &foreign, &err);

	if (!sidecar)
		return 0;
	sidecar_draw(sidecar);
	sidecar_apply_style(sidecar, NULL);
	if (sidecar_check(sidecar, &err) < 0)
		abort();
	json_decref(sidecar);
	return 0;
}
