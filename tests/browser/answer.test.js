// The top of the report, and its data problems. tests/report/answer-browser.bats has the figures.
"use strict";

const assert = require("node:assert/strict");
const { test } = require("node:test");
const { assertAccessible, withPage } = require("./harness.js");

/** The text that each element shows, on one line. */
async function texts(locator) {
  return (await locator.allInnerTexts()).map((text) => text.replace(/\s+/g, " ").trim());
}

test("the headline counts each resource once, and each has a card, boot time first", () =>
  withPage("better/report.html", {}, async (page) => {
    assert.deepEqual(await texts(page.locator("h1")), [
      "B is better than A on 4 of 4 main metrics, and worse on none.",
    ]);
    assert.deepEqual(await texts(page.locator(".tile-title")), [
      "Boot time Boot",
      "CPU time General",
      "Disk service time General",
      "Memory in use General",
    ]);
  }));

test("the figures of a row of cards line up, though a title wraps", () =>
  withPage("better/report.html", {}, async (page) => {
    await page
      .locator(".tile-title")
      .first()
      .evaluate((title) => title.append(" wide".repeat(20)));
    const tops = await page
      .locator(".tile-figure")
      .evaluateAll((all) => all.map((figure) => figure.getBoundingClientRect().top));
    assert.equal(new Set(tops).size, 1);
  }));

test("a card's mover is a cause, and never a page list", () =>
  withPage("better/report.html", {}, async (page) => {
    assert.deepEqual(await texts(page.locator(".tile-cause")), [
      "Largest mover Post Boot −3,000 ms",
      "Largest mover scan.exe −500 ms",
      "Largest mover scan.exe −500 ms",
    ]);
  }));

test("all that got worse is on the first screen, the main metrics before the others", () =>
  withPage("worse/report.html", {}, async (page) => {
    assert.deepEqual(await texts(page.locator(".tile-also")), ["Also +25% worse in Boot"]);
    const others = page.locator(".tiles + .lead");
    assert.match(
      await others.innerText(),
      /^Other totals that got worse in General: Context switches \+100%; Hard faults \+100%; Disk/,
    );
    const { y, height } = await others.boundingBox();
    assert.ok(y + height < page.viewportSize().height);
    await assertAccessible(page);
    await page.setViewportSize({ width: 390, height: 800 });
    assert.ok((await page.evaluate("document.documentElement.scrollWidth")) <= 390);
  }));

test("what was not recorded is summed up by its metrics, and each run is named once", () =>
  withPage("better/report.html", {}, async (page) => {
    const problem = page.locator(".problem", { hasText: "not recorded" });
    assert.deepEqual(await texts(problem.locator("summary")), [
      "info not recorded 3 metrics: .NET garbage collections, .NET garbage collection pauses, Network bytes sent",
    ]);
    await problem.locator("summary").click();
    const runs = "General / A: Run1, Run2, Run3; General / B: Run1, Run2, Run3";
    assert.deepEqual(await texts(problem.locator("li small")), [runs, runs]);
  }));
