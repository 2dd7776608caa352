// The browser's half of tests/data/chart_cases.json. The image's is tests/unit/chart_cases.c.
/* global formatFigure, Pen, styleKeys, completeStyle */
"use strict";

const assert = require("node:assert/strict");
const fs = require("node:fs");
const { test } = require("node:test");
const { outputOf, readJson, saved, shell, withPage } = require("./harness");

const cases = readJson(__dirname, "../data/chart_cases.json");
const editor = `${outputOf("plain")}/chart_editor.html`;

/** Opens a sidecar in a fresh editor. */
async function open(page, sidecar) {
  const buffer = Buffer.from(JSON.stringify({ ...cases.base, ...sidecar }));
  await page.reload();
  await page.locator("#open").setInputFiles({ name: "a.json", mimeType: "text/plain", buffer });
  await page.locator("#preview svg").waitFor();
}

/** The sidecar as etw-plot writes it in the default style, after the form has set another. */
async function restyled(page, sidecar, style) {
  fs.writeFileSync("case.json", JSON.stringify({ ...cases.base, ...sidecar }));
  fs.writeFileSync("default.yaml", "");
  shell(".", "etw-plot --style default.yaml -d case case.json");
  await open(page, readJson("case/t/m.editor.json"));
  for (const [key, value] of Object.entries(style)) {
    if (!Array.isArray(value)) await page.locator(`#style-${key}`).fill(String(value));
    for (const [i, item] of Array.isArray(value) ? value.entries() : []) {
      if (key === "marker_sequence") await page.getByLabel(`Marker ${i + 1}`).selectOption(item);
      else await page.getByLabel(`Color ${i + 1}`, { exact: true }).fill(item);
    }
  }
  return JSON.parse(await saved(page, page, "Save sidecar"));
}

/** Leaves out of each object the members that are not wanted. */
function cutTo(got, wanted) {
  if (Array.isArray(got)) return got.map((item, i) => cutTo(item, wanted?.[i]));
  if (!got || !wanted || typeof got !== "object") return got;
  return Object.fromEntries(Object.keys(wanted).map((key) => [key, cutTo(got[key], wanted[key])]));
}

/** One subtest for each case, all in one page. */
function eachCase(list, nameOf, check) {
  assert.ok(list.length);
  return (t) =>
    withPage(editor, {}, async (page) => {
      for (const one of list) await t.test(nameOf(one), () => check(page, one));
    });
}

/** Runs in the page. Reads a saved chart as "charts_about" says. */
function readPicture(text) {
  const [SLACK, BASELINE, AXIS_COLOR] = [0.02, 0.35, "#94a3b8"];
  const parsed = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
  const image = document.body.appendChild(document.importNode(parsed, true));
  const all = (selector) => [...image.querySelectorAll(selector)];
  const texts = (selector) => all(selector).map((element) => element.textContent);
  const middle = (label) => label.getAttribute("y") - BASELINE * label.getAttribute("font-size");
  const [first, last] = [all(".tick")[0], all(".tick").at(-1)];
  const perPixel = (last.textContent - first.textContent) / (middle(last) - middle(first));
  const valueAt = (y) => Number(first.textContent) + (y - middle(first)) * perPixel;
  const hex = (element, paint) => {
    const channels = getComputedStyle(element)[paint].match(/\d+/g) ?? [];
    return `#${channels.map((value) => Number(value).toString(16).padStart(2, "0")).join("")}`;
  };
  // Adding 0 turns -0 into 0.
  const spans = (selector) =>
    all(selector)
      .map((element) => ({ element, box: element.getBBox() }))
      .sort((a, b) => a.box.x - b.box.x || b.box.y - a.box.y)
      .map(({ element, box }) => [
        hex(element, "fill"),
        Math.floor(valueAt(box.y + box.height) * 10 + SLACK) / 10 + 0,
        Math.ceil(valueAt(box.y) * 10 - SLACK) / 10 + 0,
      ]);
  const rules = all("path")
    .filter((path) => hex(path, "stroke") === AXIS_COLOR)
    .flatMap((path) => [...path.getAttribute("d").matchAll(/M([\d.]+) ([\d.]+)H/g)]);
  const hatchOf = (bar) => {
    const path =
      bar.nextElementSibling?.matches(".hatch") && bar.nextElementSibling.getAttribute("d");
    const directions = [...(path || "").matchAll(/M(\S+) (\S+?)L(\S+) ([\d.]+)/g)].map(
      ([, x1, y1, x2, y2]) => {
        if (x1 === x2 || y1 === y2) return x1 === x2 ? "|" : "-";
        return (x2 - x1) * (y2 - y1) < 0 ? "/" : "\\";
      },
    );
    return [...new Set(directions)].join("");
  };
  return {
    inks: all(".title, .subtitle").map((text) => hex(text, "fill")),
    hatches: all("rect.mark").map(hatchOf),
    corners: all("polygon.mark").map((marker) => marker.points.length),
    title: texts(".title"),
    subtitle: texts(".subtitle"),
    ticks: texts(".tick"),
    names: texts(".label"),
    legend: texts(".key"),
    values: texts(".figure"),
    hosts: texts(".host"),
    services: texts(".services"),
    dot_key: texts("text").filter((words) => words.startsWith("\u25cf")),
    values_below_zero: all(".figure")
      .filter((figure) => valueAt(middle(figure)) < 0)
      .map((figure) => figure.textContent),
    bars: spans("rect.mark"),
    whiskers: spans(".whisker").map((span) => span.slice(1)),
    rules: rules.map(([, , y]) => Math.round(valueAt(y)) + 0),
    left: Number(rules[0]?.[1]),
  };
}

test("figures", () =>
  withPage(editor, {}, async (page) => {
    const format = (list) => list.map(([value]) => [value, formatFigure(value)]);
    assert.deepEqual(await page.evaluate(format, cases.figures), cases.figures);
  }));

test("markers", () =>
  withPage(editor, {}, async (page) => {
    const drawn = await page.evaluate((pairs) => {
      const pen = new Pen(completeStyle(styleKeys, {}), false);
      return pairs.map((pair) => pair.map((name) => pen.marker(name, "red", 0, 0, 9).outerHTML));
    }, cases.markers);
    drawn.forEach(([got, wanted], i) => assert.equal(got, wanted, cases.markers[i][0]));
    const count = (pairs) => new Set(pairs.map(([, shape]) => shape)).size;
    assert.equal(count(drawn), count(cases.markers));
  }));

test(
  "names",
  eachCase(cases.names, JSON.stringify, async (page, [limit, names, labels]) => {
    const entities = names.map((name) => ({ name, cells: [null] }));
    const got = await restyled(page, { entities }, { process_name_max_len: limit });
    const shorts = got.entities.map((entity) => entity.short);
    assert.deepEqual(shorts, labels);
  }),
);

const about = (one) => one.about;

test(
  "styles",
  eachCase(cases.styles, about, async (page, { sidecar, style, has }) =>
    assert.deepEqual(cutTo(await restyled(page, sidecar, style), has), has),
  ),
);

test("a sparse sidecar", () =>
  withPage(editor, {}, async (page) => {
    const { sidecar, has } = cases.sparse;
    await open(page, sidecar);
    assert.deepEqual(cutTo(JSON.parse(await saved(page, page, "Save sidecar")), has), has);
  }));

test(
  "charts",
  eachCase(cases.charts, about, async (page, { sidecar, shows }) => {
    await open(page, sidecar);
    const seen = await page.evaluate(readPicture, String(await saved(page, page, "Save SVG")));
    assert.deepEqual(cutTo(seen, shows), shows);
  }),
);
