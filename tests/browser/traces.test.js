// The report's sections about traces. tests/report/traces-browser.bats has made the reports.
"use strict";

const assert = require("node:assert/strict");
const { test } = require("node:test");
const { withPage } = require("./harness.js");

const PHONE = { viewport: { width: 390, height: 800 } };

/** The contrast of an element's text with the nearest background, as WCAG defines it. */
function contrast(locator) {
  return locator.evaluate((element) => {
    const style = (of) => of.ownerDocument.defaultView.getComputedStyle(of);
    const luminance = (colour) => {
      const [r, g, b] = colour.match(/[\d.]+/g).map((part) => part / 255);
      const linear = (c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4);
      return 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b) + 0.05;
    };
    let behind = element;
    while (style(behind).backgroundColor === "rgba(0, 0, 0, 0)") behind = behind.parentElement;
    const ratio = luminance(style(element).color) / luminance(style(behind).backgroundColor);
    return Math.max(ratio, 1 / ratio);
  });
}

test("the whole diagnosis is on a phone's first screen", () =>
  withPage("one/report.html", PHONE, async (page) => {
    const box = await page.locator(".diagnosis").boundingBox();
    assert.ok(box.y + box.height < PHONE.viewport.height, JSON.stringify(box));
    assert.equal(await page.title(), "app.exe stopped responding.");
  }));

test("no page is wider than a phone, with all unfolded", async () => {
  for (const name of ["one", "hostile", "contents", "study"]) {
    await withPage(`${name}/report.html`, PHONE, async (page) => {
      await page.locator("details").evaluateAll((all) => all.forEach((one) => (one.open = true)));
      assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 390, name);
    });
  }
});

test("the text can be read in both themes", async () => {
  for (const colorScheme of ["light", "dark"]) {
    await withPage("one/report.html", { colorScheme }, async (page) => {
      const texts = page.locator(".diagnosis :is(h3, p, .tag, .when, li, code), #modules th");
      assert.ok((await texts.count()) > 8);
      for (const text of await texts.all()) assert.ok((await contrast(text)) >= 4.5);
    });
  }
});

test("the keyboard unfolds what was not checked, and a click selects the whole command", () =>
  withPage("one/report.html", {}, async (page) => {
    const reason = page.locator("#diagnoses dd").first();
    assert.ok(!(await reason.isVisible()));
    await page.getByRole("link", { name: "Diagnoses" }).press("Enter");
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    assert.ok(await reason.isVisible());
    await page.locator(".next code").click();
    assert.match(await page.evaluate("String(getSelection())"), /^etw-stacks .*t\.etl\s*$/);
  }));

test("a module's bar is its share, and the flame graph is live", () =>
  withPage("one/report.html", {}, async (page) => {
    const [codec, paint] = await page
      .locator("#modules .bar i")
      .evaluateAll((bars) => bars.map((bar) => bar.getBoundingClientRect().width));
    assert.ok(Math.abs(codec / paint - 3) < 0.05);
    await page
      .frameLocator(".flame iframe")
      .locator("title", { hasText: "codec" })
      .first()
      .waitFor({ state: "attached" });
  }));

test("a comparison folds its diagnoses away on screen, and prints them", () =>
  withPage("study/report.html", {}, async (page) => {
    const shown = page.locator(".diagnosis:visible");
    assert.equal(await shown.count(), 0);
    assert.deepEqual(await page.locator(".patterns td").allInnerTexts(), ["2 of 3", "0 of 2"]);
    assert.equal(await page.locator("figure.timeline").count(), 1);
    await page.emulateMedia({ media: "print" });
    await page.evaluate("dispatchEvent(new Event('beforeprint'))");
    assert.equal(await shown.count(), 2);
  }));

test("names from a trace stay text", async () => {
  const name = process.env.HOSTILE;
  await withPage("hostile/report.html", {}, async (page) => {
    for (const place of ["h1", ".diagnosis h3", ".diagnosis header + p", "#modules h3"])
      assert.ok((await page.locator(place).innerText()).includes(name), place);
    assert.ok((await page.locator(".next code").innerText()).includes("<b>it"));
  });
  await withPage("contents/report.html", {}, async (page) => {
    assert.ok((await page.locator("#contents tbody th").innerText()).includes(name));
  });
});
