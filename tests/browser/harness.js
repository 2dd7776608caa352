// What the browser tests share: a study made by the real tools, and pages that are watched.
"use strict";

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const { after, before } = require("node:test");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

const OFFLINE = [
  "--disable-gpu",
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

/** Runs a shell script of the test's own in a folder, with the tools on PATH. */
function shell(dir, script) {
  const options = { cwd: dir, encoding: "utf8", stdio: "pipe" };
  return execFileSync("bash", ["-euo", "pipefail", "-c", script], options);
}

/** The output folder of a study that tests/report/browser.bats has made. */
function outputOf(study) {
  return path.join(process.env.STUDIES, study, "export/_plots");
}

function readJson(...parts) {
  return JSON.parse(fs.readFileSync(path.join(...parts), "utf8"));
}

let browser;
before(async () => {
  const executablePath = shell(".", "command -v chromium").trim();
  browser = await chromium.launch({ executablePath, args: OFFLINE });
});
after(() => browser.close());

/** Gives use() the page, and fails if it logged an error, opened a dialog or made a request. */
async function withPage(file, options, use) {
  const context = await browser.newContext({ viewport: { width: 1360, height: 900 }, ...options });
  const page = await context.newPage();
  const url = pathToFileURL(file).href;
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("console", (message) => faults.push(message.text()));
  page.on("dialog", (dialog) => {
    faults.push(`dialog: ${dialog.message()}`);
    dialog.dismiss();
  });
  page.on("request", (request) => {
    if (request.url() !== url && !/^(data|blob):/.test(request.url())) faults.push(request.url());
  });
  try {
    await page.goto(url);
    await use(page);
    assert.deepEqual(faults, []);
  } finally {
    await context.close();
  }
}

/** Clicks a button and gives the bytes of the file that it saves. */
async function saved(page, root, name) {
  const pending = page.waitForEvent("download");
  await root.getByRole("button", { name, exact: true }).click();
  return fs.readFileSync(await (await pending).path());
}

/** Shows a chart through the report's index, and gives its article. */
async function showChart(page, traceType, title) {
  const group = page.locator(".index-group", { has: page.locator("h3", { hasText: traceType }) });
  const link = group.getByRole("link", { name: title, exact: true });
  const article = page.locator(await link.getAttribute("href"));
  await link.click();
  await article.locator(".chart-stage svg").waitFor();
  // A chart whose width has changed is drawn again a frame later, which replaces its elements.
  for (let frame = 0; frame < 3; frame++) await page.evaluate("new Promise(requestAnimationFrame)");
  return article;
}

function attributes(locator, name) {
  return locator.evaluateAll((all, key) => all.map((element) => element.getAttribute(key)), name);
}

/** Fails on any serious or critical finding of axe-core, in a page or frame as it is now. */
async function assertAccessible(page) {
  await page.evaluate(`${require("axe-core").source}; null`);
  const findings = await page.evaluate(async () => {
    const options = { iframes: false, resultTypes: ["violations"] };
    const { violations } = await window.axe.run(document, options);
    return violations.flatMap(({ id, nodes }) =>
      nodes
        .filter(({ impact }) => impact === "serious" || impact === "critical")
        .map(({ target, failureSummary }) => `${id} at ${target}: ${failureSummary}`),
    );
  });
  assert.deepEqual(findings, []);
}

module.exports = {
  assertAccessible,
  attributes,
  outputOf,
  readJson,
  saved,
  shell,
  showChart,
  withPage,
};
