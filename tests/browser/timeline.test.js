// Opens the reports of gen-timeline's traces in Chromium. tests/timeline/browser.bats makes them.
"use strict";

const assert = require("node:assert/strict");
const path = require("node:path");
const { test } = require("node:test");
const { shell, withPage } = require("./harness");

const ONE = path.resolve("one/report.html");
const TWO = path.resolve("two/report.html");

/** The point of the first CPU strip at that share of its width. */
async function cpuPoint(page, share) {
  const strip = page.locator('.timeline-strip[aria-label="CPU"]').first();
  await strip.scrollIntoViewIfNeeded();
  await page.evaluate("new Promise(requestAnimationFrame)");
  const { x, y, width, height } = await strip.boundingBox();
  return [x + share * width, y + height / 2];
}

async function hover(page, share) {
  await page.mouse.move(...(await cpuPoint(page, share)));
  return page.locator(".tooltip").evaluate((tip) => (tip.hidden ? "" : tip.textContent));
}

async function drag(page, from, to) {
  await page.mouse.move(...(await cpuPoint(page, from)));
  await page.mouse.down();
  await page.mouse.move(...(await cpuPoint(page, to)), { steps: 2 });
  await page.mouse.up();
  return page.locator(".timeline-tools code").textContent();
}

function axisLabels(page) {
  return page.locator(".timeline-axis").first().locator("text:visible").allTextContents();
}

test("hovering shows who was busy at that time", () =>
  withPage(ONE, {}, async (page) => {
    // spike.exe runs from 5.5 to 5.7 s, and steady1.exe from 5.5 to 5.531 s.
    assert.match(await hover(page, 5.61 / 20), /^CPU, 5\.6 to 5\.62 sAll1 proc.*spike\.exe1 proc/);
    assert.match(await hover(page, 5.51 / 20), /All2 processors busy.*steady1\.exe1 proc/);
    assert.match(await hover(page, 5.81 / 20), /All0 processors busy$/);
  }));

test("dragging zooms, and shows a --range that gives that stretch", () =>
  withPage(ONE, {}, async (page) => {
    const whole = await axisLabels(page);
    const range = await drag(page, 0.3, 0.25);
    const [, from, to] = range.match(/^--range (\S+) (\S+)$/).map(Number);
    assert.ok(Math.abs(from - 5) < 0.03 && Math.abs(to - 6) < 0.03, range);
    assert.ok((await axisLabels(page)).includes("5.6 s"));
    assert.match(await hover(page, 0.6), /spike\.exe1 proc/);
    const drawn = (point) => page.evaluate(`document.elementFromPoint(${point}).tagName`);
    const [[spikeX, y], [quietX]] = [await cpuPoint(page, 0.6), await cpuPoint(page, 0.85)];
    assert.equal(await drawn([spikeX, y + 20]), "path");
    assert.notEqual(await drawn([quietX, y + 20]), "path");
    const tracks = shell(".", `etw-timeline -m cpu_time -p spike --step 2 ${range} t.etl`);
    assert.deepEqual(JSON.parse(tracks.trim().split("\n").at(-1)).values, [200]);

    await page.getByRole("button", { name: "Show all" }).click();
    assert.deepEqual(await axisLabels(page), whole);
  }));

test("the runs of a comparison share their scales, and count from their starts", () =>
  withPage(TWO, {}, async (page) => {
    const plots = page.locator('.timeline-strip[aria-label="CPU"] .plot');
    assert.deepEqual(await plots.evaluateAll((all) => all.map((p) => p.getAttribute("width"))), [
      "50%",
      "100%",
    ]);
    // spike.exe takes one processor in both, of the two that Busy reaches.
    const tops = await plots
      .locator('path[data-name="spike.exe"]')
      .evaluateAll((all) => all.map((area) => area.getBBox().y));
    assert.equal(tops.length, 2);
    assert.equal(tops[1], 500);
    assert.equal(await hover(page, 0.8), "");
    assert.match(await drag(page, 0.1, 0.2), /^--range start\+\S+ start\+\S+$/);
  }));

test("without scripts and on a phone it is all there, and no label overlaps or is cut", () =>
  withPage(
    ONE,
    { viewport: { width: 390, height: 800 }, javaScriptEnabled: false },
    async (page) => {
      const labels = await page.locator(".timeline-axis").first().locator("text:visible").all();
      const boxes = await Promise.all(labels.map((label) => label.boundingBox()));
      const figure = await page.locator(".timeline").boundingBox();
      assert.ok(boxes.length >= 4 && figure.x + figure.width <= 390);
      for (const [i, box] of boxes.entries()) {
        assert.ok(box.height >= 12);
        assert.ok(box.x + box.width < (boxes[i + 1]?.x ?? figure.x + figure.width));
      }
      assert.ok((await page.locator(".timeline-strip path").count()) >= 10);
    },
  ));
