// What a reader can do with the report.
"use strict";

const assert = require("node:assert/strict");
const fs = require("node:fs");
const { test } = require("node:test");
const { attributes, outputOf, readJson, saved, shell, showChart, withPage } = require("./harness");

const output = outputOf("plain");
const report = `${output}/report.html`;
const cpu = readJson(output, "General/cpu_time.editor.json");
const labelsOf = (chart) => attributes(chart.locator(".label"), "data-label");

/** The generator's own figures for MsMpEng.exe, which none of the tools has touched. */
function knownRuns() {
  const rows = fs.readFileSync(`${output}/../../answers.tsv`, "utf8").split("\n");
  return rows
    .map((row) => row.split("\t"))
    .filter((row) => row[0] === "General" && row[3] === "cpu_time" && row[4] === "MsMpEng.exe")
    .map((row) => ({ run: row[2], value: Number(row[5]) }));
}

test("a column shows each run's value, by pointer and by keyboard", () =>
  withPage(report, {}, async (page) => {
    const chart = await showChart(page, "General", "CPU time");
    const tooltip = page.getByRole("tooltip");
    await chart.getByRole("img", { name: /^MsMpEng/ }).hover();
    const shown = [...(await tooltip.innerText()).matchAll(/(Run\d):\s([\d,.]+)/g)];
    assert.equal(shown.length, 6);
    knownRuns().forEach(({ run, value }, i) => {
      assert.equal(shown[i][1], run);
      assert.ok(Math.abs(shown[i][2].replace(",", "") - value) <= 0.5, `${shown[i]} is ${value}`);
    });
    await page.mouse.move(0, 0);
    await tooltip.waitFor({ state: "hidden" });

    await chart.getByRole("checkbox", { name: "Tuned" }).focus();
    await page.keyboard.press("Tab");
    await page.keyboard.press("ArrowRight");
    assert.equal(await tooltip.locator("b").first().innerText(), cpu.entities[1].name);
    await page.keyboard.press("Escape");
    assert.ok(await tooltip.isHidden());

    await chart.getByRole("img", { name: /^SearchIndexer/ }).hover();
    assert.match(await tooltip.innerText(), /Tuned\s+not seen/);
  }));

test("scenarios switch off and on, in every kind of chart", () =>
  withPage(report, {}, async (page) => {
    const chart = await showChart(page, "General", "CPU time");
    const drawn = async () => [...new Set(await attributes(chart.locator(".mark"), "data-name"))];
    await chart.getByRole("checkbox", { name: "Stock" }).click();
    assert.deepEqual(await drawn(), ["Tuned"]);
    await chart.getByRole("checkbox", { name: "Tuned" }).press("Space");
    assert.deepEqual(await drawn(), []);
    await page.keyboard.press("Enter");
    assert.deepEqual(await drawn(), ["Tuned"]);

    for (const title of ["Memory in use", "CPU utilisation", "Peak system commit"]) {
      const other = await showChart(page, "General", title);
      await other.getByRole("checkbox", { name: "Stock" }).click();
      assert.deepEqual(await labelsOf(other), ["Tuned"]);
    }
  }));

test("a stack's total stands beside its bar, and only layers are in a saved legend", () =>
  withPage(report, {}, async (page) => {
    const chart = await showChart(page, "General", "Memory in use");
    const bar = await chart.locator(".mark").first().boundingBox();
    const figure = await chart.locator(".figure").first().boundingBox();
    assert.ok(figure.x > bar.x + bar.width);
    const named = await page.evaluate(`{
      const stack = charts.find((view) => view.sidecar.kind === "stacked");
      stack.sidecar.style.show_value_in_legend = true;
      stack.still().textContent.match(/Tuned/g).length;
    }`);
    assert.equal(named, 1);
  }));

test("top-N and the log scale change the chart, and what is saved", () =>
  withPage(report, {}, async (page) => {
    const chart = await showChart(page, "General", "CPU time");
    await chart.getByRole("slider").fill("4");
    const top = cpu.entities.filter((entity) => entity.rank <= 4).map((entity) => entity.short);
    assert.deepEqual(await labelsOf(chart), top);
    assert.match(await chart.locator(".subtitle").first().textContent(), /top 4 of/);
    await chart.getByLabel("Log scale").check();
    assert.deepEqual(await chart.locator(".tick").allTextContents(), ["100", "1,000", "10,000"]);

    const image = (await saved(page, chart, "Save SVG")).toString();
    assert.equal(image.match(/class="label"/g).length, 4);
    assert.ok(image.includes(cpu.data_note) && image.includes(">10,000<"));
    const png = await saved(page, chart, "Save PNG");
    assert.equal(png.toString("latin1", 1, 4), "PNG");
    assert.equal(png.readUInt32BE(16), cpu.style.chart_width * cpu.style.export_scale);
  }));

test("tables sort by value with gaps last, and filter", () =>
  withPage(report, {}, async (page) => {
    const chart = await showChart(page, "General", "CPU time");
    await chart.locator(".figures summary").click();
    const rows = chart.locator("tbody:not(.total) tr:visible");
    const names = () => rows.locator("th bdi").allTextContents();
    const change = chart.getByRole("button", { name: "Change" });
    await change.click();
    assert.ok((await names()).slice(0, 3).includes("dwm.exe"));
    await change.press("Enter");
    assert.ok((await names()).slice(0, 2).includes("MsMpEng.exe"));

    await chart.getByRole("button", { name: /^Tuned/ }).dblclick();
    const cells = await rows.locator("td:nth-child(3)").allTextContents();
    const figures = cells
      .filter((text) => text !== "not seen")
      .map((text) => +text.replace(",", ""));
    assert.deepEqual(
      figures,
      figures.toSorted((a, b) => a - b),
    );
    assert.equal(cells.indexOf("not seen"), figures.length);

    await chart.getByRole("searchbox").fill("SVCHOST diag");
    assert.deepEqual(await names(), ["svchost (DiagTrack)"]);
    assert.ok(await chart.locator(".total").isVisible());
  }));

test("the theme follows the system and the switch, and paper gets every chart in light", () =>
  withPage(report, { colorScheme: "dark" }, async (page) => {
    const chart = await showChart(page, "General", "CPU time");
    const background = () => chart.locator("svg > rect").getAttribute("fill");
    const ink = () => page.locator("h1").evaluate((h1) => getComputedStyle(h1).color);
    const darkInk = await ink();
    assert.notEqual(await background(), cpu.style.chart_bg);
    await page.getByRole("button", { name: "Light" }).click();
    assert.equal(await background(), cpu.style.chart_bg);
    assert.notEqual(await ink(), darkInk);

    await page.getByRole("button", { name: "Dark" }).click();
    await page.emulateMedia({ media: "print" });
    await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
    assert.equal(await background(), cpu.style.chart_bg);
    assert.notEqual(await ink(), darkInk);
    const all = await page.locator(".metric").count();
    assert.equal(await page.locator(".chart-stage svg:visible").count(), all);
  }));

test("without JavaScript the tables and gnuplot's images remain", () =>
  withPage(report, { javaScriptEnabled: false }, async (page) => {
    const images = page.locator(".metric img:visible");
    assert.equal(await images.count(), await page.locator(".metric").count());
    assert.ok((await images.first().boundingBox()).height > 300);
    await page.locator(".figures summary").nth(1).click();
    assert.match(await page.locator(".figures").nth(1).innerText(), /MsMpEng\.exe/);
  }));

test("a flame graph's script runs, apart from the page", async () => {
  const script = `let apart = false; try { parent.document.title; } catch { apart = true; }
    document.querySelector("text").textContent = apart ? "apart" : "inside";`;
  fs.mkdirSync("flames");
  fs.writeFileSync(
    "flames/a.svg",
    `<svg xmlns="http://www.w3.org/2000/svg" width="100%" height="240"><text y="20">still</text>
    <script>${script}</script></svg>`,
  );
  fs.writeFileSync("flame.ndjson", '{"type":"flame","entity":"a.exe","svg":"a.svg"}\n'.repeat(2));
  shell(".", "etw-report -q -d flames flame.ndjson");
  await withPage("flames/report.html", {}, async (page) => {
    await page.locator(".flame:not([open]) summary").click();
    for (const flame of await page.locator(".flame").all()) {
      await flame.frameLocator("iframe").locator("text", { hasText: "apart" }).waitFor();
      assert.equal((await flame.locator("iframe").boundingBox()).height, 240);
    }
  });
});
