// Reading charts on a screen. tests/report/charts-browser.bats makes the reports.
"use strict";

const assert = require("node:assert/strict");
const fs = require("node:fs");
const { test } = require("node:test");
const { attributes, outputOf, readJson, saved, showChart, withPage } = require("./harness");

const PHONE = { viewport: { width: 390, height: 844 } };
const reportOf = (study) => `${outputOf(study)}/report.html`;
const cpu = readJson(outputOf("eight"), "General/cpu_time.editor.json");
const labels = cpu.scenarios.map(({ label }) => label);

async function settle(page) {
  for (let frame = 0; frame < 3; frame++) await page.evaluate("new Promise(requestAnimationFrame)");
}

async function resize(page, width) {
  await page.setViewportSize({ width, height: 844 });
  await settle(page);
}

const shownTooltips = (page) => page.locator(".tooltip:visible");

test("what is saved has the entities, the subtitle and the colours that are shown", () =>
  withPage(reportOf("eight"), { colorScheme: "dark" }, async (page) => {
    const chart = await showChart(page, "General", "CPU time");
    for (const width of [390, 700]) {
      await resize(page, width);
      const shown = await attributes(chart.locator(".label"), "data-label");
      const image = String(await saved(page, chart, "Save SVG"));
      assert.ok(shown.length < cpu.entities.length);
      assert.deepEqual(
        [...image.matchAll(/data-label="(.*?)"/g)].map((match) => match[1]),
        shown,
      );
      assert.ok(image.includes(`top ${shown.length} of`));
      const background = await chart.locator("svg > rect").getAttribute("fill");
      assert.equal(image.match(/<rect [^>]*fill="(.*?)"/)[1], background);
    }
    const fitting = await saved(page, chart, "Save PNG");
    const slider = chart.getByRole("slider");
    const top = await slider.inputValue();
    await slider.fill("1");
    await slider.fill(top);
    assert.ok(fitting.equals(await saved(page, chart, "Save PNG")));
  }));

for (const [study, selector] of [
  ["eight", ".metric:not(.shelved) .column"],
  ["trace", ".timeline-strip:has(.plot)"],
  ["trend", ".history"],
])
  test(`the keyboard brings up a tooltip, and any scrolling ends it: ${study}`, () =>
    withPage(reportOf(study), { viewport: { width: 390, height: 600 } }, async (page) => {
      const target = page.locator(selector).first();
      await page.keyboard.press("Tab");
      await target.focus();
      await settle(page);
      assert.equal(await shownTooltips(page).count(), 1);
      await page.evaluate("scrollBy(0, 20)");
      await settle(page);
      assert.equal(await shownTooltips(page).count(), 0);

      await target.hover();
      assert.equal(await shownTooltips(page).count(), 1);
      await page.evaluate("scrollBy(0, 5)");
      await settle(page);
      assert.equal(await shownTooltips(page).count(), 0);
    }));

test("a tap shows a column's values, until the chart scrolls sideways", () =>
  withPage(reportOf("eight"), { ...PHONE, hasTouch: true }, async (page) => {
    const chart = page.locator(".metric:not(.shelved)");
    await chart.getByRole("slider").fill("25");
    await chart.locator(".column").first().tap();
    await settle(page);
    assert.match(await shownTooltips(page).innerText(), /^MsMpEng/);
    await chart.locator(".chart-stage").evaluate((stage) => stage.scrollBy(200, 0));
    await settle(page);
    assert.equal(await shownTooltips(page).count(), 0);
  }));

test("the keyboard walks and zooms a timeline", () =>
  withPage(reportOf("trace"), {}, async (page) => {
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
      return shownTooltips(page).textContent();
    };
    await page.locator('.timeline-strip[aria-label="CPU"]').focus();
    // A step is a fiftieth of 20 s, and spike.exe runs from 5.5 to 5.7 s.
    assert.match(await press(...Array(14).fill("ArrowRight")), /^CPU, 5\.(58|6) to.*spike\.exe/);
    await press("+", "+");
    assert.equal(await page.locator(".timeline-tools code").textContent(), "--range 3.1 8.1");
    assert.match(await press("ArrowDown"), /^Context switches, 5\.(58|6) to/);
    await press("-", "-");
    assert.equal(await page.locator(".timeline-tools code").count(), 0);
  }));

test("the svchost table is headed by names, and another has every group", () =>
  withPage(reportOf("eight"), {}, async (page) => {
    const chart = await showChart(page, "General", "CPU time");
    await page.locator(".host-groups summary", { hasText: "General" }).click();
    const table = page.locator(".host-groups[open] table");
    for (const width of [1360, 390]) {
      await resize(page, width);
      assert.deepEqual(await chart.locator(".table-head").allTextContents(), labels);
      assert.ok((await chart.locator("svg").boundingBox()).width < width);
      const { x, width: span } = await table.boundingBox();
      assert.ok(x + span < width);
    }
    assert.deepEqual(await table.locator("thead th").allTextContents(), ["Process", ...labels]);
    // Two scenarios of the generator run Dhcp with two other services, and the rest alone.
    assert.ok(!cpu.entities.some(({ name }) => name === "svchost (Dhcp)"));
    const row = table.locator("tr", { hasText: "svchost (Dhcp)" });
    assert.equal((await row.locator("td").allTextContents()).join(""), "●○●○●○●●");
  }));

test("the dark choice outlasts a reload, with or without storage", async () => {
  for (const refused of [false, true])
    await withPage(reportOf("fourteen"), {}, async (page) => {
      const background = () => page.evaluate("getComputedStyle(document.body).backgroundColor");
      const refuse = () =>
        Object.defineProperty(window, "localStorage", {
          get() {
            throw new DOMException("refused", "SecurityError");
          },
        });
      if (refused) await page.addInitScript(refuse);
      await page.reload();
      const light = await background();
      await page.getByRole("button", { name: "Dark" }).click();
      await page.getByRole("link", { name: "Totals", exact: true }).click();
      await page.reload();
      assert.notEqual(await background(), light);
      await page.locator(".topbar").getByRole("button", { name: "Light" }).click();
      await page.reload();
      assert.equal(await background(), light);
    });
});

test("with every scenario off, a message takes the place of the axes", () =>
  withPage(reportOf("eight"), {}, async (page) => {
    for (const title of ["CPU time", "Memory in use"]) {
      const chart = await showChart(page, "General", title);
      const switches = chart.locator(".legend-item");
      for (const one of await switches.all()) await one.press("Space");
      assert.equal(await chart.locator(".tick").count(), 0);
      assert.match(await chart.locator("svg").textContent(), /Every scenario is switched off/);
      assert.ok(await chart.getByRole("button", { name: "Save SVG" }).isDisabled());
      await page.keyboard.press("Space");
      assert.ok(await chart.locator(".mark").count());
    }
  }));

/** Runs in the page. Paints all that lies behind a chart's texts, and gives their worst contrast. */
function worstContrast(image) {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const luminanceOf = (...layers) => {
    for (const layer of layers) {
      canvas.fillStyle = layer;
      canvas.fillRect(0, 0, 1, 1);
    }
    const pixel = [...canvas.getImageData(0, 0, 1, 1).data].map((value) => value / 255);
    const linear = pixel.map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4));
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05;
  };
  const behind = [image.closest(".metric"), image].map((e) => getComputedStyle(e).backgroundColor);
  behind.push(getComputedStyle(image.querySelector("rect")).fill);
  const ratios = [...image.querySelectorAll("text")].map(
    (text) => luminanceOf(...behind, getComputedStyle(text).fill) / luminanceOf(...behind),
  );
  return Math.min(...ratios.map((ratio) => Math.max(ratio, 1 / ratio)));
}

test("text can be read on any background, in both themes", async () => {
  const styles = [
    ...["transparent", "black", "#777", "gold", "rgba(255, 255, 255, 0.4)"].map((chart_bg) => ({
      chart_bg,
    })),
    { chart_bg: "transparent", title_color: "white" },
    { chart_bg: "transparent", title_color: "black" },
    { chart_bg: "navy", title_color: "#111" },
  ];
  fs.copyFileSync(reportOf("fourteen"), "styled.html");
  const original = fs.readFileSync("styled.html", "utf8");
  await withPage("styled.html", {}, async (page) => {
    for (const style of styles) {
      const restyle = (whole, key) => (key in style ? `"${key}":"${style[key]}"` : whole);
      fs.writeFileSync("styled.html", original.replace(/"(chart_bg|title_color)":".*?"/g, restyle));
      await page.reload();
      for (const colorScheme of ["light", "dark"]) {
        await page.emulateMedia({ colorScheme });
        await settle(page);
        const worst = await page.locator(".chart-stage svg:visible").evaluate(worstContrast);
        assert.ok(worst >= 4.45, `${JSON.stringify(style)}, ${colorScheme}: ${worst}`);
      }
    }
  });
});

/** Runs in the page. What each swatch is made of, wherever it stands. */
function swatchLooks(swatches) {
  const describe = (shape) => {
    const lines = shape.getAttribute("d")?.split("M").length;
    const paint = ["fill", "points"].map((name) => shape.getAttribute(name));
    return [shape.tagName, ...paint, lines].join();
  };
  const selector = "rect:not([fill=transparent]), circle, polygon, .hatch";
  return swatches.map((swatch) => [...swatch.querySelectorAll(selector)].map(describe).join());
}

test("fourteen scenarios all look different in the legend, the bars and the tooltip", () =>
  withPage(reportOf("fourteen"), {}, async (page) => {
    for (const title of ["Boot phases", "CPU time"]) {
      const chart = await showChart(page, "Boot", title);
      const legend = await chart.locator(".legend-item").evaluateAll(swatchLooks);
      assert.equal(new Set(legend).size, 14, title);
      await chart.locator(".column").first().hover();
      assert.deepEqual(await page.locator(".tooltip svg").evaluateAll(swatchLooks), legend);
    }
    const chart = await showChart(page, "Boot", "Boot phases");
    const hatched = async () => [
      ...new Set(await attributes(chart.locator(".mark:has(+ .hatch)"), "data-name")),
    ];
    const last = (await attributes(chart.locator(".legend-item"), "aria-label")).slice(12);
    assert.deepEqual(await hatched(), last);
    await chart.locator(".legend-item").first().click();
    assert.deepEqual(await hatched(), last);
  }));
