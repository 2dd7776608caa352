// Brings the report to life: one chart at a time from an index, the theme and printing.
"use strict";

const ALL_METRICS = "all-metrics";

/** @type {ChartView[]} */
const charts = [];

/** @param {HTMLElement} script */
function addChart(script) {
  const chart = new ChartView(JSON.parse(script.textContent ?? ""), true);
  let drawnWidth = 0;
  script.closest(".metric")?.classList.add("drawn");
  script.after(chart.element);
  charts.push(chart);
  new ResizeObserver(() => {
    if (chart.stage.clientWidth === drawnWidth || matchMedia("print").matches) return;
    drawnWidth = chart.stage.clientWidth;
    // Drawing changes the height, which an observer must not do to what it observes.
    requestAnimationFrame(() => chart.draw());
  }).observe(chart.stage);
}

function drawCharts() {
  for (const chart of charts) chart.draw();
}

/** @param {HTMLElement} index */
function makeMetricPicker(index) {
  const picker = html("select", { "aria-label": "Metric" });
  for (const group of findAll(".index-group", index)) {
    const name = group.querySelector("h3")?.textContent ?? "";
    for (const link of group.querySelectorAll("a")) {
      const text = [link.textContent, name].filter(Boolean).join(", ");
      picker.append(html("option", { value: link.hash.slice(1) }, text));
    }
  }
  return picker;
}

/** @param {HTMLElement} index */
function addMetricBrowser(index) {
  const metrics = findAll(".metric");
  const all = html("a", { href: `#${ALL_METRICS}` }, "All charts");
  index.prepend(html("div", { class: "index-group" }, all));
  const picker = makeMetricPicker(index);
  index.prepend(picker);

  /** @param {string} id */
  const show = (id) => {
    if (id !== ALL_METRICS && !metrics.some((metric) => metric.id === id)) return false;
    for (const metric of metrics)
      metric.classList.toggle("shelved", id !== ALL_METRICS && metric.id !== id);
    for (const link of index.querySelectorAll("a"))
      link.ariaCurrent = link.hash === `#${id}` ? "true" : null;
    picker.value = id;
    drawCharts();
    return true;
  };
  const follow = () => {
    if (show(location.hash.slice(1))) findAll(".browser")[0].scrollIntoView();
  };
  picker.addEventListener("change", () => (location.hash = picker.value));
  addEventListener("hashchange", follow);
  const ranked = charts.find((chart) => chart.sidecar.kind === "ranked");
  const lead = metrics.find((metric) => "opens" in metric.dataset);
  show((lead ?? ranked?.element.closest(".metric") ?? metrics[0]).id);
  follow();
}

/** Paper gets every chart, in light colours, and what is folded away on screen but for the figures. */
function addPrinting() {
  /** @type {HTMLElement[]} */
  let unfolded = [];
  addEventListener("beforeprint", () => {
    unfolded = findAll(":is(.fold, .more, .help, .not-recorded, .problem):not([open])");
    for (const details of unfolded) details.setAttribute("open", "");
    // The table of all svchost groups stands for those of the charts.
    for (const chart of charts) chart.drawForPaper(!document.querySelector("table.hosts"));
  });
  addEventListener("afterprint", () => {
    for (const details of unfolded) details.removeAttribute("open");
    drawCharts();
  });
}

enhanceTables();
findAll("script.sidecar").forEach(addChart);
findAll(".index").forEach(addMetricBrowser);
addFlames();
addHistories();
findAll(".topbar > div")[0].append(themeSwitch());
addEventListener("themechange", drawCharts);
addPrinting();
