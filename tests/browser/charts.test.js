// The charts as drawn: the same as gnuplot's, whole at any width, and with names that stay text.
"use strict";

const assert = require("node:assert/strict");
const fs = require("node:fs");
const { test } = require("node:test");
const { outputOf, readJson, saved, showChart, withPage } = require("./harness");

const TICK_BASELINE = 4; // pixels from a tick's line down to its text's baseline
const TOLERANCE = 2; // pixels; gnuplot draws no bar thinner than that
const TOUCHING = 1; // pixel

function sidecarNames(output) {
  const names = fs.readdirSync(`${output}/General`).map((name) => `General/${name}`);
  return names.filter((name) => name.endsWith(".editor.json"));
}

/**
 * Runs in the page. Reads an SVG as a person would, measuring each mark against the axis: for each
 * colour, the values of its marks from left to right.
 */
function readChart({ text, colors, bars, labelSelector, baseline }) {
  const parsed = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
  const image = document.body.appendChild(document.importNode(parsed, true));
  const all = (selector) => [...image.querySelectorAll(selector)];
  const ticks = all(".tick").map((tick) => ({
    value: Number(tick.textContent.replaceAll(",", "")),
    y: tick.getStartPositionOfChar(0).matrixTransform(tick.getScreenCTM()).y - baseline,
  }));
  const [low, high] = [ticks[0], ticks.at(-1)];
  const perPixel = (high.value - low.value) / (low.y - high.y);
  const ceiling = all(".unit, .subtitle, .legend, .key").map(
    (label) => label.getBoundingClientRect().bottom,
  );
  const values = colors.map((color) => {
    image.style.color = color;
    const paint = getComputedStyle(image).color;
    image.style.color = "";
    // gnuplot's markers are <use> elements that take their colour from `color`.
    const paintOf = (mark) => getComputedStyle(mark)[mark.tagName === "use" ? "color" : "fill"];
    return all("circle, rect, polygon, use")
      .filter((mark) => !mark.closest("defs") && paintOf(mark) === paint)
      .map((mark) => mark.getBoundingClientRect())
      .filter((box) => box.top > Math.max(...ceiling) - 6 && box.bottom < low.y + 12)
      .sort((a, b) => a.left - b.left)
      .map((box) => (bars ? box.height : low.y - (box.top + box.bottom) / 2) * perPixel);
  });
  const labels = all(labelSelector)
    .map((label) => label.textContent)
    .join("")
    .replace(/\s/g, "");
  const hosts = all(".host").map((host) => host.textContent);
  const heading = all(".title, .subtitle").map((line) => line.textContent);
  image.remove();
  return { labels, hosts, heading, values, perPixel };
}

/** The sidecar's marks, as readChart() should find them. */
function expectedMarks({ kind, scenarios, entities }) {
  const drawn = entities.filter((entity) => !entity.hidden);
  const marks = (color, cells) => ({
    color,
    values: cells.filter(Boolean).map((cell) => cell.value),
  });
  if (kind === "stacked") return drawn.slice(0, 1).map((layer) => marks(layer.color, layer.cells));
  return scenarios.map((scenario, s) =>
    marks(scenario.color, drawn.length ? drawn.map((entity) => entity.cells[s]) : [scenario.total]),
  );
}

test("both renderers show the same labels, order and values", () => {
  const output = outputOf("plain");
  return withPage(`${output}/report.html`, {}, async (page) => {
    const kinds = new Set();
    for (const name of sidecarNames(output)) {
      const sidecar = readJson(output, name);
      if (kinds.has(sidecar.kind)) continue;
      kinds.add(sidecar.kind);
      const marks = expectedMarks(sidecar);
      const bars = ["grouped", "merged", "stacked"].includes(sidecar.kind);
      const common = { colors: marks.map((mark) => mark.color), bars, baseline: TICK_BASELINE };
      const read = (text, labelSelector) =>
        page.evaluate(readChart, { text, labelSelector, ...common });
      const chart = await showChart(page, sidecar.trace_type, sidecar.title);
      const ours = await read((await saved(page, chart, "Save SVG")).toString(), ".label text");
      const file = `${output}/${name.replace(".editor.json", ".svg")}`;
      const theirs = await read(fs.readFileSync(file, "utf8"), ".entity, .scenario");

      assert.ok(ours.labels, name);
      for (const part of ["labels", "hosts", "heading"])
        assert.deepEqual(ours[part], theirs[part], `${name}: ${part}`);
      for (const { values, perPixel } of [ours, theirs])
        marks.forEach((wanted, m) => {
          const message = `${name}: ${values[m]} should be ${wanted.values}`;
          assert.equal(values[m].length, wanted.values.length, message);
          const close = (value, i) => Math.abs(value - wanted.values[i]) <= TOLERANCE * perPixel;
          assert.ok(values[m].every(close), message);
        });
    }
    assert.equal(kinds.size, 6);
  });
});

/** Runs in the page. Gives each chart's size, and the four corners of each text, which may be slanted. */
function measureCharts() {
  return [...document.querySelectorAll(".chart-stage svg")].map((image) => ({
    name: image.ariaLabel,
    size: [image.width.baseVal.value, image.height.baseVal.value],
    texts: [...image.querySelectorAll("text:not(:empty)")].map((text) => {
      const { x, y, width, height } = text.getBBox();
      const { a, b, c, d, e, f } = text.getCTM();
      const corners = [
        [x, y],
        [x + width, y],
        [x + width, y + height],
        [x, y + height],
      ];
      return {
        words: text.textContent,
        corners: corners.map(([u, v]) => [a * u + c * v + e, b * u + d * v + f]),
      };
    }),
  }));
}

/** Two rectangles are apart if their shadows are, in one of the directions that texts run in. */
function overlap(first, second) {
  return [0, 45, 90, 135].every((degrees) => {
    const angle = (degrees * Math.PI) / 180;
    const [a, b] = [first, second].map((corners) =>
      corners.map(([x, y]) => x * Math.cos(angle) + y * Math.sin(angle)),
    );
    return (
      Math.min(Math.max(...a), Math.max(...b)) - Math.max(Math.min(...a), Math.min(...b)) > TOUCHING
    );
  });
}

function collisions({ name, size, texts }) {
  return texts.flatMap(({ words, corners }, i) => {
    const inside = corners.every((corner) =>
      corner.every((at, axis) => at >= 0 && at <= size[axis]),
    );
    const covered = texts.slice(0, i).filter((other) => overlap(corners, other.corners));
    const faults = covered.map((other) => `${name}: ${words} covers ${other.words}`);
    return inside ? faults : [...faults, `${name}: ${words} is cut off`];
  });
}

async function showAllCharts(page) {
  await page.evaluate(() => (location.hash = "all-metrics"));
  await page.locator(".metric").last().locator(".chart-stage svg").waitFor();
  assert.equal(
    await page.locator(".chart-stage svg").count(),
    await page.locator(".metric").count(),
  );
}

for (const study of ["single", "plain", "long"])
  for (const width of [1360, 375])
    test(`nothing overlaps or is cut off: ${study}, ${width} px`, () =>
      withPage(
        `${outputOf(study)}/report.html`,
        { viewport: { width, height: 900 } },
        async (page) => {
          await showAllCharts(page);
          assert.deepEqual((await page.evaluate(measureCharts)).flatMap(collisions), []);
          assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
        },
      ));

test("hostile names stay text in the page, the tooltip and a saved chart", () => {
  const output = outputOf("hostile");
  const cpu = readJson(output, "General/cpu_time.editor.json");
  const tagged = cpu.entities.findIndex((entity) => entity.name.includes("<script"));
  assert.ok(tagged >= 0);
  return withPage(`${output}/report.html`, {}, async (page) => {
    await showAllCharts(page);
    assert.equal(await page.locator("script:not(.sidecar)").count(), 1);
    const chart = await showChart(page, "General", "CPU time");
    const names = await chart.locator("tbody th bdi").allTextContents();
    const spaced = (text) => text.replace(/\s+/g, " ");
    for (const { name } of cpu.entities) assert.ok(names.map(spaced).includes(spaced(name)), name);

    await chart.locator(".column").nth(tagged).hover();
    const tooltip = await page.getByRole("tooltip").textContent();
    for (const text of [cpu.entities[tagged].name, ...cpu.scenarios.map(({ label }) => label)])
      assert.ok(tooltip.includes(text), text);

    const image = (await saved(page, chart, "Save SVG")).toString();
    const intruders = await page.evaluate((text) => {
      const parsed = new DOMParser().parseFromString(text, "image/svg+xml");
      return parsed.querySelectorAll("parsererror, script").length;
    }, image);
    assert.equal(intruders, 0);
  });
});
