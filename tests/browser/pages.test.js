// What every kind of report is held to. tests/report/pages-browser.bats makes the reports.
"use strict";

const assert = require("node:assert/strict");
const { test } = require("node:test");
const { assertAccessible, showChart, withPage } = require("./harness");

const A4_INSIDE_MARGINS = { width: 703, height: 1032 };

function unfold(page) {
  return page.evaluate(() => {
    for (const details of document.querySelectorAll("details:not(.flame)")) details.open = true;
  });
}

async function print(page) {
  await page.emulateMedia({ media: "print" });
  await page.setViewportSize(A4_INSIDE_MARGINS);
  await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
}

/** Runs in the page: each table that leaves its box, and each text that leaves its cell or is cut. */
function cutParts() {
  const cut = [];
  const note = (element) => cut.push(`${element.closest("[id]").id}: ${element.textContent}`);
  const range = document.createRange();
  for (const table of document.querySelectorAll("table")) {
    const edge = Math.min(innerWidth, table.parentElement.getBoundingClientRect().right);
    if (table.getBoundingClientRect().right > edge + 1) note(table.rows[0]);
  }
  for (const cell of document.querySelectorAll("th, td, .clip, summary, .chips li")) {
    range.selectNodeContents(cell);
    const [inner, outer] = [range, cell].map((part) => part.getBoundingClientRect());
    if (inner.width && (inner.right > outer.right + 1 || inner.left < outer.left - 1)) note(cell);
  }
  if (document.documentElement.scrollWidth > innerWidth) cut.push("the page is too wide");
  return cut.slice(0, 8).map((text) => text.slice(0, 150));
}

for (const name of ["one", "two", "trend", "code"])
  test(`axe-core finds nothing serious, light or dark, and paper cuts nothing: ${name}`, () =>
    withPage(`${name}/report.html`, {}, async (page) => {
      await unfold(page);
      await assertAccessible(page);
      await page.getByRole("button", { name: "Dark" }).click();
      await assertAccessible(page);
      await print(page);
      assert.deepEqual(await page.evaluate(cutParts), []);
    }));

test("the figures of eight scenarios are split to fit on paper", () =>
  withPage("eight/report.html", {}, async (page) => {
    const chart = await showChart(page, "General", "CPU time");
    await chart.locator(".figures summary").click();
    const scenarios = (tables) =>
      tables.evaluateAll((all) =>
        all.map((table) => [...table.querySelectorAll(".scenario")].map((s) => s.textContent)),
      );
    const parts = await scenarios(chart.locator(".figures table"));
    assert.deepEqual(parts, (await scenarios(page.locator(".matrix"))).slice(0, 2));
    assert.equal(new Set(parts.flat()).size, 8);
    await unfold(page);
    await print(page);
    assert.deepEqual(await page.evaluate(cutParts), []);
  }));

test("on paper, each part of a filtered table names its filter", () =>
  withPage("eight/report.html", {}, async (page) => {
    const chart = await showChart(page, "General", "CPU time");
    await chart.locator(".figures summary").click();
    const rows = chart.locator(".figures tbody:not(.total) tr");
    const captions = chart.locator(".figures caption:visible");
    const all = (await rows.count()) / 2;
    await chart.getByRole("searchbox").fill("dwm");
    assert.equal(await captions.count(), 0);
    await print(page);
    const caption = `Filtered by “dwm”: 1 of ${all} rows. The total is of all rows.`;
    assert.deepEqual(await captions.allTextContents(), [caption, caption]);
    assert.equal(await rows.locator("visible=true").count(), 2);

    await chart.locator(".filter input").evaluate((input) => {
      input.value = "";
      input.dispatchEvent(new Event("input"));
    });
    assert.equal(await captions.count(), 0);
  }));

test("on a phone, Totals shows a whole scenario, and its first column stays as it scrolls", () =>
  withPage("plain/report.html", { viewport: { width: 390, height: 800 } }, async (page) => {
    assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 390);
    const frames = await page.locator(".frame:has(.matrix)").all();
    assert.ok(frames.length);
    for (const frame of frames) {
      const heads = frame.locator("thead th");
      const [first, third] = [await heads.nth(0).boundingBox(), await heads.nth(2).boundingBox()];
      const box = await frame.boundingBox();
      assert.ok(third.x + third.width <= box.x + box.width);
      await frame.evaluate((element) => element.scrollBy(60, 0));
      assert.equal((await heads.nth(0).boundingBox()).x, first.x);
    }
  }));

test("Tab reaches every control, shows where it is, and is caught nowhere", () =>
  withPage("one/report.html", {}, async (page) => {
    await page.locator(".flame iframe").waitFor();
    await page.evaluate(() => {
      const controls = "a, button, input, select, summary, iframe, .frame, .timeline, .chart-stage";
      const shown = [...document.querySelectorAll(controls)].filter((one) => one.checkVisibility());
      window.missed = new Set(shown);
      window.visit = () => {
        const stop = document.activeElement;
        const { outlineStyle, stroke } = getComputedStyle(stop);
        if (outlineStyle !== "none" || stroke !== "none" || stop.matches("iframe"))
          for (const one of shown) if (one.contains(stop)) window.missed.delete(one);
        return window.missed.size;
      };
    });
    for (let stops = 0; stops < 120 && (await page.evaluate("visit()")); stops++)
      await page.keyboard.press("Tab");
    assert.deepEqual(await page.evaluate("[...missed].map((m) => m.outerHTML.slice(0, 80))"), []);
  }));
