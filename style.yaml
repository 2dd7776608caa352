# How charts look, with the defaults. Put a copy beside cfg.yaml, or name one with --style, and keep
# only what you change; the tools have the rest built in. etw-style(5) describes every key, and
# chart_editor.html, beside the report, writes this file for you.
# Sizes are pixels, colors are CSS (quote those with a #), and null means automatic.

# Image
image_format: png                  # what export_images adds to the SVG: png, pdf, or svg for nothing
export_scale: 2                    # pixels of a PNG for each pixel of the chart

# Fonts. An SVG uses the first that its reader has; a PNG or PDF uses the first.
title_font_family: Inter, Segoe UI, Helvetica Neue, Arial, sans-serif
subtitle_font_family: Inter, Segoe UI, Helvetica Neue, Arial, sans-serif
axis_label_font_family: Inter, Segoe UI, Helvetica Neue, Arial, sans-serif
tick_label_font_family: Inter, Segoe UI, Helvetica Neue, Arial, sans-serif
legend_font_family: Inter, Segoe UI, Helvetica Neue, Arial, sans-serif
body_font_family: Inter, Segoe UI, Helvetica Neue, Arial, sans-serif
unit_font_family: Inter, Segoe UI, Helvetica Neue, Arial, sans-serif
ui_font_family: Inter, Segoe UI, Helvetica Neue, Arial, sans-serif

# Sizes
title_size: 24
subtitle_size: 14
axis_label_size: 12                # the label beside the value axis
tick_label_size: 12                # the names and figures along the axes
legend_font_size: 13
body_font_size: 12                 # the svchost table, figures on bars, notes
unit_font_size: 12

# Colors
title_color: "#0f172a"
subtitle_color: "#64748b"          # also the value axis and the notes
ui_text_color: "#334155"           # names, the legend, the svchost table
grid_color: "#e8edf3"
chart_bg: "#ffffff"                # or transparent
marker_border_color: "#ffffff"
legend_border_color: "#cbd5e1"
unit_font_color: "#64748b"
axis_line_color: "#94a3b8"

# Layout. These are the least sizes: a chart grows rather than cut off or cover a label.
chart_width: 1280
chart_height: 660                  # without the notes and the svchost table
top_margin: null
chart_layouts:                     # a block in cfg.yaml can set the same four keys for itself
  # legend_y: from 1 up above the plot, below 0 under it, in between beside it
  ranked: {left: null, right: null, bottom: null, legend_y: null}
  balls_only: {left: null, right: null, bottom: null, legend_y: null}
  bar_summary: {left: null, right: null, bottom: null, legend_y: null}

# Axes
line_width: 2
marker_size: 8                     # the large markers of balls_only are 1.75 times that
marker_border_width: 1
grid_line_width: 1
axis_line_width: 1
tick_length: 0
tick_angle: null                   # clockwise; automatic is level if the names fit, else -45
zero_line: true

# Labels
process_name_max_len: 32           # shortened names stay distinct
show_value_in_legend: false        # each scenario's total
labels_bold: false

# Legends
legend_border_width: 0
legend_y_offset: 0                 # added to legend_y

# Toggles
show_subtitle: true

# Svchost
svchost_wrap_per_line: 3           # service names on one line of the table
svchost_two_columns: false

# Sequences: one for each scenario, starting over when they run out.
color_sequence: ["#2150dc", "#e8700c", "#0f9f8c", "#b41950", "#95aaff", "#2d274f",
                 "#e0bf20", "#e982c7", "#684814", "#581eac", "#88dcb5", "#726c8b"]
marker_sequence: null              # such as [circle, square, diamond-open]
