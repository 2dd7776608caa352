// Opens what etw-stacks wrote in Chromium. tests/stacks/stacks-browser.bats makes the files.
"use strict";

const assert = require("node:assert/strict");
const path = require("node:path");
const { test } = require("node:test");
const { pathToFileURL } = require("node:url");
const { Ajv } = require("ajv");
const { readJson, withPage } = require("./harness");

/** @typedef {import("playwright-core").Page} Page */

const PROFILE = "app.exe_100.speedscope.json";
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

// speedscope logs and loads files of its own, so it gets a page that is not watched for that.
test("a speedscope file follows the schema and opens in speedscope", () =>
  withPage(PROFILE, { offline: true }, async (page) =>
    checkSpeedscope(await page.context().newPage(), PROFILE, "app!parse"),
  ));
