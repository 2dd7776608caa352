#include "view/chart/image/svchost_table.h"

#define HEADING "svchost service groups"
#define DOT_KEY "● same services · ○ grouped differently · blank: none of them"
#define UNKNOWN_KEY " · ? no service data"
#define CELL_PADDING 12.0
#define ROW_PADDING 6.0
#define TABLE_GAP 32.0
#define LEAST_SERVICES_EMS 14.0
#define DOT_COLUMN_EMS 2.4
#define HEAD_SLANT 45.0
#define LEVEL_DOT_COLUMN_EMS 6.0

static const char *const dot_glyphs[] = {
	[DOT_EXACT] = "●", [DOT_REGROUPED] = "○", [DOT_ABSENT] = "", [DOT_UNKNOWN] = "?"
};

/* The measures of one column of the table; svchost_two_columns makes two alike. */
struct table_columns {
	double width, host, services, dot;
	bool level_heads;
};

static double part_count(const struct figure *fig)
{
	return fig->hosts.n > 1 && field_flag(fig->style, "svchost_two_columns") ? 2 : 1;
}

static double host_width(const struct figure *fig)
{
	double width = label_width("Process", &fig->pens.table_head.font);

	for (size_t i = 0; i < fig->hosts.n; i++)
		width = fmax(width, label_width(fig->hosts.v[i].label, &fig->pens.host.font));
	return width + 2 * CELL_PADDING;
}

static double heads_widest(const struct figure *fig)
{
	return label_widest(&fig->heads, &fig->pens.table_head.font);
}

double svchost_table_least_width(const struct figure *fig)
{
	double em = figure_style(fig, "body_font_size");
	double texts = fmax(host_width(fig) + LEAST_SERVICES_EMS * em,
			    heads_widest(fig) * cos(HEAD_SLANT * SCENE_RADIANS));
	double part = texts + (double)fig->scenarios.n * DOT_COLUMN_EMS * em + CELL_PADDING;

	return fig->hosts.n ? part_count(fig) * (part + TABLE_GAP) - TABLE_GAP : 0;
}

static struct table_columns columns_measure(const struct figure *fig, double width)
{
	double em = figure_style(fig, "body_font_size");
	double scenarios = (double)fig->scenarios.n;
	struct table_columns col = {
		.width = (width + TABLE_GAP) / part_count(fig) - TABLE_GAP,
		.host = host_width(fig),
		.dot = fmax(heads_widest(fig) + CELL_PADDING, LEVEL_DOT_COLUMN_EMS * em),
	};
	double room = col.width - col.host - CELL_PADDING;

	col.level_heads = room - scenarios * col.dot >= fmax(LEAST_SERVICES_EMS * em, room * 0.4);
	if (!col.level_heads)
		col.dot = DOT_COLUMN_EMS * em;
	col.services = room - scenarios * col.dot;
	return col;
}

static double dot_x(const struct table_columns *col, double left, size_t scenario)
{
	return left + col->host + col->services + ((double)scenario + 0.5) * col->dot;
}

/* Slanted heads lean back over the services, where there is nothing. Returns the bottom. */
static double heads_draw(struct scene *scene, const struct figure *fig,
			 const struct table_columns *col, double left, double top)
{
	struct pen pen = fig->pens.table_head;
	double line = label_line_height(&pen.font);
	double y = top + line / 2 +
		   (col->level_heads ? 0 : heads_widest(fig) * sin(HEAD_SLANT * SCENE_RADIANS));

	scene_text(scene, &pen, left + CELL_PADDING, y, "Process", NULL);
	scene_text(scene, &pen, left + col->host, y, "Services", NULL);
	pen.align = col->level_heads ? ALIGN_CENTER : ALIGN_RIGHT;
	pen.angle = col->level_heads ? 0 : HEAD_SLANT;
	for (size_t s = 0; s < fig->scenarios.n; s++)
		scene_text(scene, &pen, dot_x(col, left, s), y, fig->heads.v[s],
			   fig->scenarios.v[s].full);
	y += line / 2 + ROW_PADDING;
	scene_line(scene, left, y, left + col->width, y, 1,
		   rgb_mix(figure_color(fig, "axis_line_color"), fig->background, 0.5));
	return y + 0.5;
}

static void services_wrap(const struct figure *fig, const struct strlist *services, double width,
			  struct strlist *lines)
{
	size_t per_line = (size_t)figure_style(fig, "svchost_wrap_per_line");
	struct strbuf line = { 0 };

	for (size_t i = 0; i < services->n; i++) {
		bool last = i + 1 == services->n;

		strbuf_addf(&line, "%s%s%s", line.len ? " " : "", services->v[i], last ? "" : ",");
		if (last || (i + 1) % per_line == 0) {
			label_wrap(line.p, &fig->pens.services.font, width, lines);
			strbuf_truncate(&line, 0);
		}
	}
	strbuf_release(&line);
}

/* Returns its height. */
static double row_draw(struct scene *scene, const struct figure *fig,
		       const struct table_columns *col, struct point corner,
		       const struct figure_host *host, bool striped)
{
	struct pen dot = fig->pens.dot;
	double line = label_line_height(&fig->pens.host.font);
	double y = corner.y + ROW_PADDING + line / 2;
	struct strlist lines = { 0 };

	services_wrap(fig, &host->services, col->services - CELL_PADDING, &lines);

	double height = fmax(1, (double)lines.n) * line + 2 * ROW_PADDING;

	if (striped)
		scene_rect(scene, corner.x, corner.y, corner.x + col->width, corner.y + height,
			   fig->stripe);
	scene_text(scene, &fig->pens.host, corner.x + CELL_PADDING, y, host->label, NULL);
	scene_lines(scene, &fig->pens.services, corner.x + col->host, corner.y + ROW_PADDING,
		    &lines, NULL);
	for (size_t s = 0; s < fig->scenarios.n; s++) {
		dot.rgb = fig->scenarios.v[s].rgb;
		scene_text(scene, &dot, dot_x(col, corner.x, s), y, dot_glyphs[host->dots[s]],
			   NULL);
	}
	strlist_release(&lines);
	return height;
}

static bool any_dot_is_unknown(const struct figure *fig)
{
	for (size_t i = 0; i < fig->hosts.n; i++)
		for (size_t s = 0; s < fig->scenarios.n; s++)
			if (fig->hosts.v[i].dots[s] == DOT_UNKNOWN)
				return true;
	return false;
}

/* The key to the dots goes beside the heading, or below it. Returns the bottom. */
static double heading_draw(struct scene *scene, const struct figure *fig, double top)
{
	struct pen heading = fig->pens.heading, key = fig->pens.dot_key;
	const char *text = any_dot_is_unknown(fig) ? DOT_KEY UNKNOWN_KEY : DOT_KEY;
	double width = scene->width - 2 * fig->padding;
	double line = label_line_height(&heading.font);

	scene_text(scene, &heading, fig->padding, top + line / 2, HEADING, NULL);
	if (label_width(HEADING, &heading.font) + TABLE_GAP + label_width(text, &key.font) <=
	    width) {
		key.align = ALIGN_RIGHT;
		scene_text(scene, &key, fig->padding + width, top + line / 2, text, NULL);
		return top + line;
	}
	return top + line + scene_paragraph(scene, &key, fig->padding, top + line, text);
}

double svchost_table_draw(struct scene *scene, const struct figure *fig, double top)
{
	const size_t count = fig->hosts.n;

	if (!count)
		return top;

	struct table_columns col = columns_measure(fig, scene->width - 2 * fig->padding);
	size_t per_part = (size_t)ceil((double)count / part_count(fig));
	struct point corner = { fig->padding, 0 };
	double bottom = top;

	top = heading_draw(scene, fig, top + 2 * FIGURE_GAP) + 1.5 * FIGURE_GAP;
	for (size_t first = 0; first < count; first += per_part) {
		corner.y = heads_draw(scene, fig, &col, corner.x, top);
		for (size_t i = first; i < count && i < first + per_part; i++)
			corner.y += row_draw(scene, fig, &col, corner, &fig->hosts.v[i],
					     (i - first) % 2 == 0);
		bottom = fmax(bottom, corner.y);
		corner.x += col.width + TABLE_GAP;
	}
	return bottom;
}
