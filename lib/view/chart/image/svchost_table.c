/* The svchost table: each host's services, and a dot for each scenario that has that group. */
#include "view/chart/image/layout.h"

#define HEADING "svchost service groups"
#define HEADING_SCALE 1.3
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
struct columns {
	double width, host, services, dot;
	bool level_heads;
};

static struct pen body_pen(const struct layout *lay, const char *role)
{
	return layout_pen(lay, role, "body_font_family", "body_font_size", "ui_text_color");
}

static struct pen head_pen(const struct layout *lay)
{
	struct pen pen = layout_pen(lay, "table-head", "body_font_family", "body_font_size",
				    "subtitle_color");

	pen.font.bold = true;
	return pen;
}

static double part_count(const struct layout *lay)
{
	return lay->fig.hosts.n > 1 && field_flag(lay->fig.style, "svchost_two_columns") ? 2 : 1;
}

static double host_width(const struct layout *lay)
{
	struct pen pen = body_pen(lay, "host"), head = head_pen(lay);
	double width = label_width("Process", &head.font);

	for (size_t i = 0; i < lay->fig.hosts.n; i++)
		width = fmax(width, label_width(lay->fig.hosts.v[i].label, &pen.font));
	return width + 2 * CELL_PADDING;
}

static double heads_widest(const struct layout *lay)
{
	struct pen pen = head_pen(lay);

	return label_widest(&lay->fig.heads, &pen.font);
}

double hosts_least_width(const struct layout *lay)
{
	double em = layout_number(lay, "body_font_size");
	double texts = fmax(host_width(lay) + LEAST_SERVICES_EMS * em,
			    heads_widest(lay) * cos(HEAD_SLANT * SCENE_RADIANS));
	double part = texts + (double)lay->fig.scenarios.n * DOT_COLUMN_EMS * em + CELL_PADDING;

	return lay->fig.hosts.n ? part_count(lay) * (part + TABLE_GAP) - TABLE_GAP : 0;
}

static struct columns columns_measure(const struct layout *lay)
{
	double em = layout_number(lay, "body_font_size");
	double scenarios = (double)lay->fig.scenarios.n;
	struct columns col = {
		.width = (lay->scene->width - 2 * lay->padding + TABLE_GAP) / part_count(lay) -
			 TABLE_GAP,
		.host = host_width(lay),
		.dot = fmax(heads_widest(lay) + CELL_PADDING, LEVEL_DOT_COLUMN_EMS * em),
	};
	double room = col.width - col.host - CELL_PADDING;

	col.level_heads = room - scenarios * col.dot >= fmax(LEAST_SERVICES_EMS * em, room * 0.4);
	if (!col.level_heads)
		col.dot = DOT_COLUMN_EMS * em;
	col.services = room - scenarios * col.dot;
	return col;
}

static double dot_x(const struct columns *col, double left, size_t scenario)
{
	return left + col->host + col->services + ((double)scenario + 0.5) * col->dot;
}

/* Slanted heads lean back over the services, where there is nothing. Returns the bottom. */
static double heads_draw(struct layout *lay, const struct columns *col, double left, double top)
{
	struct pen pen = head_pen(lay);
	double line = label_line_height(&pen.font);
	double y = top + line / 2 +
		   (col->level_heads ? 0 : heads_widest(lay) * sin(HEAD_SLANT * SCENE_RADIANS));

	scene_text(lay->scene, &pen, left + CELL_PADDING, y, "Process", NULL);
	scene_text(lay->scene, &pen, left + col->host, y, "Services", NULL);
	pen.align = col->level_heads ? ALIGN_CENTER : ALIGN_RIGHT;
	pen.angle = col->level_heads ? 0 : HEAD_SLANT;
	for (size_t s = 0; s < lay->fig.scenarios.n; s++)
		scene_text(lay->scene, &pen, dot_x(col, left, s), y, lay->fig.heads.v[s],
			   lay->fig.scenarios.v[s].full);
	y += line / 2 + ROW_PADDING;
	scene_line(lay->scene, (struct point){ left, y }, (struct point){ left + col->width, y }, 1,
		   rgb_mix(layout_paint(lay, "axis_line_color"), lay->fig.background, 0.5));
	return y + 0.5;
}

static void services_wrap(const struct layout *lay, const struct strlist *services, double width,
			  struct strlist *lines)
{
	size_t per_line = (size_t)layout_number(lay, "svchost_wrap_per_line");
	struct pen pen = body_pen(lay, "services");
	struct strbuf line = { 0 };

	for (size_t i = 0; i < services->n; i++) {
		bool last = i + 1 == services->n;

		strbuf_addf(&line, "%s%s%s", line.len ? " " : "", services->v[i], last ? "" : ",");
		if (last || (i + 1) % per_line == 0) {
			label_wrap(line.p, &pen.font, width, lines);
			strbuf_truncate(&line, 0);
		}
	}
	strbuf_release(&line);
}

/* Returns its height. */
static double row_draw(struct layout *lay, const struct columns *col, struct point corner,
		       const struct figure_host *host, bool striped)
{
	struct pen name = body_pen(lay, "host"), services = body_pen(lay, "services"),
		   dot = body_pen(lay, "dot");
	double line = label_line_height(&name.font);
	double y = corner.y + ROW_PADDING + line / 2;
	struct strlist lines = { 0 };

	services_wrap(lay, &host->services, col->services - CELL_PADDING, &lines);

	double height = fmax(1, (double)lines.n) * line + 2 * ROW_PADDING;

	if (striped)
		scene_rect(lay->scene, corner,
			   (struct point){ corner.x + col->width, corner.y + height },
			   rgb_mix(layout_paint(lay, "grid_color"), lay->fig.background,
				   LAYOUT_STRIPE));
	name.rgb = layout_paint(lay, "title_color");
	scene_text(lay->scene, &name, corner.x + CELL_PADDING, y, host->label, NULL);
	scene_lines(lay->scene, &services, corner.x + col->host, corner.y + ROW_PADDING, &lines,
		    NULL);
	dot.align = ALIGN_CENTER;
	dot.font.size *= 1.2;
	for (size_t s = 0; s < lay->fig.scenarios.n; s++) {
		dot.rgb = lay->fig.scenarios.v[s].rgb;
		scene_text(lay->scene, &dot, dot_x(col, corner.x, s), y, dot_glyphs[host->dots[s]],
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
static double heading_draw(struct layout *lay, double top)
{
	struct pen heading =
		layout_pen(lay, "heading", "body_font_family", "body_font_size", "title_color");
	struct pen key =
		layout_pen(lay, "dot-key", "body_font_family", "body_font_size", "subtitle_color");
	const char *text = any_dot_is_unknown(&lay->fig) ? DOT_KEY UNKNOWN_KEY : DOT_KEY;
	double width = lay->scene->width - 2 * lay->padding;
	struct strlist lines = { 0 };

	heading.font.bold = true;
	heading.font.size *= HEADING_SCALE;

	double line = label_line_height(&heading.font);

	scene_text(lay->scene, &heading, lay->padding, top + line / 2, HEADING, NULL);
	if (label_width(HEADING, &heading.font) + TABLE_GAP + label_width(text, &key.font) <=
	    width) {
		key.align = ALIGN_RIGHT;
		scene_text(lay->scene, &key, lay->padding + width, top + line / 2, text, NULL);
		return top + line;
	}
	label_wrap(text, &key.font, width, &lines);
	top += line + scene_lines(lay->scene, &key, lay->padding, top + line, &lines, NULL);
	strlist_release(&lines);
	return top;
}

double hosts_draw(struct layout *lay, double top)
{
	const size_t count = lay->fig.hosts.n;

	if (!count)
		return top;

	struct columns col = columns_measure(lay);
	size_t per_part = (size_t)ceil((double)count / part_count(lay));
	struct point corner = { lay->padding, 0 };
	double bottom = top;

	top = heading_draw(lay, top + 2 * LAYOUT_GAP) + 1.5 * LAYOUT_GAP;
	for (size_t first = 0; first < count; first += per_part) {
		corner.y = heads_draw(lay, &col, corner.x, top);
		for (size_t i = first; i < count && i < first + per_part; i++)
			corner.y += row_draw(lay, &col, corner, &lay->fig.hosts.v[i],
					     (i - first) % 2 == 0);
		bottom = fmax(bottom, corner.y);
		corner.x += col.width + TABLE_GAP;
	}
	return bottom;
}
