// Charts on A4, as measured in the PDF. tests/report/charts-browser.bats makes the reports.
"use strict";

const assert = require("node:assert/strict");
const { test } = require("node:test");
const { outputOf, readJson, shell, withPage } = require("./harness");

const LEAST_POINTS = 7;
/** pdftohtml rounds sizes to whole pixels, of which this many make a point. */
const ZOOM = 3;
/** poppler only guesses the size of a font that Chromium embeds as outlines, as it does Inter. */
const PLAIN_FONT = '* { font-family: "DejaVu Sans", "Liberation Sans", Arial !important }';

/** Prints one section, and gives each page's texts. Only those of the parts are visible. */
async function printed(study, section, parts) {
  await withPage(`${outputOf(study)}/report.html`, {}, async (page) => {
    const content = `${PLAIN_FONT}
      main > :not(${section}), footer { display: none }
      body { visibility: hidden } ${parts} { visibility: visible }`;
    await page.addStyleTag({ content });
    for (const flame of await page.locator(".flame[open]").all()) {
      const graph = flame.frameLocator("iframe");
      await graph.locator("#search").waitFor();
      await graph.locator("style").evaluate((style, rule) => style.append(rule), PLAIN_FONT);
    }
    await page.pdf({ path: "out.pdf", format: "A4" });
  });
  assert.doesNotMatch(shell(".", "pdffonts out.pdf"), /Type 3/);
  const xml = shell(".", `pdftohtml -xml -zoom ${ZOOM} -i -q -stdout out.pdf`);
  const sizes = new Map([...xml.matchAll(/id="(\d+)" size="(\d+)"/g)].map((m) => [m[1], +m[2]]));
  const pages = xml.split("<page ").slice(1);
  return pages.map((page) =>
    [...page.matchAll(/<text top="(\d+)".*? font="(\d+)">(.*)<\/text>/g)].map((match) => ({
      depth: match[1] / page.match(/height="(\d+)"/)[1],
      points: sizes.get(match[2]) / ZOOM,
      words: match[3].replace(/<.*?>/g, ""),
    })),
  );
}

/** Gives all the letters without spaces, since poppler reads slanted text in pieces. */
function assertReadable(pages) {
  const texts = pages.flat();
  assert.deepEqual(texts.filter(({ points }) => points < LEAST_POINTS).slice(0, 3), []);
  return texts.map(({ words }) => words.replace(/\s/g, "")).join("");
}

test("eight scenarios: no page is half empty, and the svchost table has its headings", async () => {
  const pages = await printed("eight", "#metrics", ".chart-stage, .hosts");
  assert.match(assertReadable(pages), /MsMpEng/);
  for (const [i, texts] of pages.slice(0, -1).entries())
    assert.ok(Math.max(...texts.map(({ depth }) => depth)) > 0.6, `page ${i + 1}`);
  // pdftohtml does not give an upright heading as a word.
  const last = shell(".", `pdftotext -raw -f ${pages.length} out.pdf -`).replace(/\s/g, "");
  for (const words of ["Stock", "Vendorimage", "svchost(WpnUserService)"])
    assert.ok(last.includes(words), words);
});

test("a chart that is too wide is cut into parts, and loses no name", async () => {
  const words = assertReadable(await printed("fourteen", "#metrics", ".chart-stage"));
  const { entities } = readJson(outputOf("fourteen"), "Boot/cpu_time.editor.json");
  assert.match(words, /CPUtime\(continued\)/);
  assert.equal(entities.length, 25);
  for (const { short } of entities) assert.ok(words.includes(short.replace(/\s/g, "")), short);
});

test("a timeline", async () =>
  assert.match(assertReadable(await printed("trace", "#timeline", ".timeline")), /spike\.exe/));

test("a flame graph, down to its last row", async () =>
  assert.match(assertReadable(await printed("flame", "#flames", ".flame iframe")), /codec!/));

test("a trend", async () =>
  assert.match(assertReadable(await printed("trend", "#trend", ".history")), /b41/));
