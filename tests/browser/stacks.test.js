// Opens what etw-stacks wrote in a browser. tests/stacks/stacks-browser.bats makes the files.
"use strict";

const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { test } = require("node:test");
const { pathToFileURL } = require("node:url");
const { Ajv } = require("ajv");
const { IN_FIREFOX, assertAccessible, readJson, withPage } = require("./harness");

/** @typedef {import("playwright-core").Page} Page */

const PROFILE = "app.exe_100.speedscope.json";
const PHONE = { viewport: { width: 390, height: 800 }, hasTouch: true };
const SPEEDSCOPE = path.join(
  path.dirname(require.resolve("speedscope/package.json")),
  "dist/release",
);

/**
 * @param {Page} page
 * @param {string} name
 */
function frame(page, name) {
  return page.locator("#frames > svg", { has: page.locator("title", { hasText: name }) }).first();
}

/**
 * @param {Page} page
 * @param {string} name
 * @returns {Promise<number>} in percent of the root's width, or 0 if it is hidden
 */
async function share(page, name) {
  const width = (/** @type {Element} */ rect) => rect.getBoundingClientRect().width;
  const whole = await page.locator("#frames rect").first().evaluate(width);
  return Math.round((100 * (await frame(page, name).locator("rect").evaluate(width))) / whole);
}

/** @param {Page} page */
async function checkFlame(page) {
  assert.deepEqual([await share(page, "app!parse"), await share(page, "app!paint")], [50, 25]);

  await page.keyboard.press("/");
  await page.keyboard.type("PAINT");
  assert.equal(await page.locator(".found").count(), 2);
  assert.match((await page.locator("#matched").textContent()) ?? "", /25\.0%/);

  await frame(page, "app!parse").locator("rect").click();
  assert.deepEqual(
    [await share(page, "app!parse"), await share(page, "ntoskrnl"), await share(page, "app!paint")],
    [100, 20, 0],
  );
  await frame(page, "ntoskrnl").locator("rect").hover();
  assert.match((await page.locator("#details").textContent()) ?? "", /^10 ms \(10\.00%\)/);

  await page.keyboard.press("Escape");
  assert.equal(await share(page, "app!paint"), 25);
  assert.equal(await page.locator(".found").count(), 0);
  assert.equal(await page.locator("script").count(), 1);
  assert.equal(await frame(page, "]]><script>").count(), 1);
}

/** @param {Page} page */
async function checkDifference(page) {
  const redness = async (/** @type {string} */ name) => {
    const fill = (await frame(page, name).locator("rect").getAttribute("fill")) ?? "";
    return Math.sign(parseInt(fill.slice(1, 3), 16) - parseInt(fill.slice(5), 16));
  };
  assert.deepEqual(
    [await redness("app!parse"), await redness("app!paint"), await redness("app!Log::Flush")],
    [1, 0, -1],
  );
}

/**
 * @param {Page} page
 * @param {string} file
 * @param {string} frameName
 */
async function checkSpeedscope(page, file, frameName) {
  const validate = new Ajv().compile(readJson(SPEEDSCOPE, "file-format-schema.json"));
  const content = readJson(file);
  const { name, profiles } = content;
  assert.ok(validate(content), JSON.stringify(validate.errors));
  assert.ok(!validate({ profiles }));

  await page.goto(pathToFileURL(path.join(SPEEDSCOPE, "index.html")).href);
  await page.locator("input[type=file]").setInputFiles(file);
  await page.getByText(profiles[0].name).first().waitFor();
  assert.equal(await page.title(), `${name} - speedscope`);
  await page.getByText("Sandwich").click();
  await page.getByText(frameName).first().waitFor();
}

test("a flame graph zooms and searches", () => withPage("flame.svg", {}, checkFlame));

test("a differential one is red where time grew", () => withPage("diff.svg", {}, checkDifference));

/**
 * The first flame graph of a report, once its script has run.
 * @param {Page} page
 */
async function reportFlame(page) {
  const handle = await page.locator(".flame iframe").first().elementHandle();
  const flame = await handle.contentFrame();
  await handle.scrollIntoViewIfNeeded();
  await flame.locator("#search").waitFor();
  return flame;
}

async function found(flame, text) {
  await flame.locator("#search").fill(text);
  return flame.locator("#matched").textContent();
}

test("a flame graph's search counts frames that are too thin to draw, each stack once", () =>
  withPage("thin/report.html", {}, async (page) => {
    const flame = await reportFlame(page);
    assert.equal(await frame(flame, "paint").count(), 0);
    assert.match(await found(flame, "paint"), /^Found in 0\.5% .*0\.5% in thin frames/);
    assert.match(await flame.locator(".holder title").textContent(), /^app!main/);
    assert.match(await found(flame, "helper"), /^Found in 0\.5% /);
    assert.match(await found(flame, "ntoskrnl"), /^Found in 0\.1% /);
    assert.match(await found(flame, "app!pa"), /^Found in 100\.0% .*0\.5% in thin frames/);
    assert.equal(await found(flame, "main"), "Found in 100.0% of the whole graph");
    assert.equal(await found(flame, "nothing"), "Not found");
  }));

test("a flame graph with too many thin frames stays small, and gives a lower bound", () =>
  withPage("many/report.html", {}, async (page) => {
    const flame = await reportFlame(page);
    assert.match(await found(flame, "ntoskrnl"), /^Found in at least 20\.0% /);
    assert.match(await found(flame, "paint"), /^Found in at least 100\.0% /);
    assert.match(await found(flame, "nothing"), /too many to search/);
    assert.ok(fs.statSync("many/stacks/General/many/Run1/app.exe.svg").size < 200_000);
  }));

test("a flame graph's frames take the focus, and keys move, zoom and go to a match", () =>
  withPage("flame.svg", {}, async (page) => {
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
      return (await page.locator(":focus > title").textContent()).split("\n")[0];
    };
    assert.equal(await press("/", "Tab"), "app.exe (100)");
    assert.equal(await press("ArrowDown", "ArrowDown"), "app!parse");
    assert.equal(await press("ArrowLeft"), "app!paint");
    assert.match(await page.locator("#tip").textContent(), /^app!paint\n25 ms \(25\.00%\)/);
    assert.equal(await press("ArrowRight", "Enter", "ArrowLeft"), "app!parse");
    assert.equal(await share(page, "app!parse"), 100);
    assert.equal(await press("ArrowUp"), "app!main");
    assert.equal(await press("/", "p", "a", "i", "Enter"), "app!paint");
    assert.equal(await share(page, "app!paint"), 25);
    assert.equal(await page.locator("[tabindex]").count(), 1);
  }));

test("a flame graph's search starts with / from the report, unless a filter is being typed", () =>
  withPage("thin/report.html", {}, async (page) => {
    const flame = await reportFlame(page);
    await page.locator(".flame summary").first().click();
    await page.keyboard.press("/");
    await flame.locator("#search:focus").waitFor();
    await page.keyboard.type("parse");
    assert.match(await flame.locator("#matched").textContent(), /99\.5%/);

    await page.evaluate('document.body.append(html("input", { type: "search", id: "f" }))');
    await page.locator("#f").press("/");
    assert.equal(await page.locator("#f").inputValue(), "/");
  }));

test("a flame graph's heading and a tapped frame's figures are whole on a phone", () =>
  withPage("thin/report.html", PHONE, async (page) => {
    const flame = await reportFlame(page);
    // Playwright's tap gives Firefox no event.
    await frame(flame, "app!parse").locator("rect")[IN_FIREFOX ? "click" : "tap"]();
    assert.match(await flame.locator("#tip").textContent(), /^app!parse\n1,990 ms \(99\.50%\)/);
    const isWhole = (element) => {
      const range = document.createRange();
      range.selectNodeContents(element);
      const { left, right, top, bottom } = range.getBoundingClientRect();
      return left >= 0 && right <= innerWidth && top >= 0 && bottom <= innerHeight;
    };
    for (const part of ["#tip", ".heading", ".quiet", "#frames > svg:last-child"])
      assert.ok(await flame.locator(part).first().evaluate(isWhole), part);
  }));

/** Waits until the paper is dark or light, and checks the graph as it then is. */
async function checkTheme(flame, isDark) {
  await flame.waitForFunction((dark) => {
    const [red] = getComputedStyle(document.querySelector("rect")).fill.match(/\d+/);
    return Number(red) < 128 === dark;
  }, isDark);
  await found(flame, "pa");
  await assertAccessible(flame);
}

test(
  "a flame graph is dark with the system",
  { skip: IN_FIREFOX && "Playwright cannot set Firefox's colour scheme" },
  () => withPage("flame.svg", { colorScheme: "dark" }, (page) => checkTheme(page, true)),
);

test("a flame graph is dark with the report's switch", () =>
  withPage("thin/report.html", {}, async (page) => {
    const flame = await reportFlame(page);
    await checkTheme(flame, false);
    await page.getByRole("button", { name: "Dark" }).click();
    await checkTheme(flame, true);
  }));

test("a flame graph's heading has its time range", () =>
  withPage("range.svg", {}, async (page) =>
    assert.equal(await page.locator(".heading").textContent(), "t.etl · 0.100 s to 0.250 s"),
  ));

// speedscope logs and loads files of its own, so it gets a page that is not watched for that.
test("a speedscope file follows the schema and opens in speedscope", () =>
  withPage(PROFILE, { offline: true }, async (page) =>
    checkSpeedscope(await page.context().newPage(), PROFILE, "app!parse"),
  ));
