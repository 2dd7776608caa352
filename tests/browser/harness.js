// What the browser tests share: a study made by the real tools, and pages that are watched.
"use strict";

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const { after } = require("node:test");
const { setTimeout: sleep } = require("node:timers/promises");
const { pathToFileURL } = require("node:url");

/** Debian's own Firefox, driven over WebDriver BiDi, takes Chromium's place if this is set. */
const IN_FIREFOX = process.env.TEST_BROWSER === "firefox";

const CHROMIUM_OFFLINE = [
  "--disable-gpu",
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

const FIREFOX_DOWNLOADS = path.resolve("firefox-downloads");
const SAVE_TIMEOUT_MS = 30_000;

const FIREFOX_PREFERENCES = {
  "app.normandy.enabled": false,
  "app.update.auto": false,
  "browser.region.network.url": "",
  "dom.push.connection.enabled": false,
  "extensions.systemAddon.update.enabled": false,
  "network.captive-portal-service.enabled": false,
  "toolkit.telemetry.enabled": false,
  // Spare processes only cost time here.
  "dom.ipc.processPrelaunch.enabled": false,
  // Whatever request is left finds no host.
  "network.dns.disabled": true,
  "network.proxy.type": 0,
  "network.trr.mode": 5,
  // Playwright lifts this, but readers have it.
  "security.fileuri.strict_origin_policy": true,
};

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

function launchChromium() {
  const executablePath = shell(".", "command -v chromium").trim();
  return require("playwright-core").chromium.launch({ executablePath, args: CHROMIUM_OFFLINE });
}

/** From 1.65 on, Playwright opens each context with a command that Firefox ESR 153 lacks. */
function launchFirefox(isDark) {
  fs.mkdirSync(FIREFOX_DOWNLOADS, { recursive: true });
  return require("playwright-core-for-firefox").firefox.launch({
    channel: "moz-firefox",
    executablePath: shell(".", "command -v firefox-esr").trim(),
    downloadsPath: FIREFOX_DOWNLOADS,
    firefoxUserPrefs: { ...FIREFOX_PREFERENCES, "ui.systemUsesDarkTheme": Number(isDark) },
  });
}

const browsers = new Map();
after(() => Promise.all([...browsers.values()].map((browser) => browser.close())));

/** Playwright ignores a page's colorScheme in Firefox, so dark pages get a Firefox of their own. */
async function browserFor({ colorScheme }) {
  const isDark = IN_FIREFOX && colorScheme === "dark";
  if (!browsers.has(isDark))
    browsers.set(isDark, await (IN_FIREFOX ? launchFirefox(isDark) : launchChromium()));
  return browsers.get(isDark);
}

/** Gives use() the page, and fails if it logged an error, opened a dialog or made a request. */
async function withPage(file, options, use) {
  const browser = await browserFor(options);
  const context = await browser.newContext({ viewport: { width: 1360, height: 900 }, ...options });
  const page = await context.newPage();
  const url = pathToFileURL(file).href;
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("console", (message) => faults.push(message.text()));
  page.on("dialog", (dialog) => {
    if (page.listenerCount("dialog") > 1) return; // the test expects it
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

/** Firefox names no download in its events, so Playwright drops them. This takes the file itself. */
async function takeFirefoxDownload() {
  for (const start = Date.now(); Date.now() - start < SAVE_TIMEOUT_MS; await sleep(20)) {
    const [name, ...others] = fs.readdirSync(FIREFOX_DOWNLOADS);
    if (!name || others.length || name.endsWith(".part")) continue;
    const file = path.join(FIREFOX_DOWNLOADS, name);
    const bytes = fs.readFileSync(file);
    if (!bytes.length) continue;
    fs.rmSync(file);
    return bytes;
  }
  assert.fail("Firefox saved no file");
}

/** Clicks a button and gives the bytes of the file that it saves. */
async function saved(page, root, name) {
  const pending = IN_FIREFOX || page.waitForEvent("download");
  await root.getByRole("button", { name, exact: true }).click();
  return IN_FIREFOX ? takeFirefoxDownload() : fs.readFileSync(await (await pending).path());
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
  IN_FIREFOX,
  assertAccessible,
  attributes,
  outputOf,
  readJson,
  saved,
  shell,
  showChart,
  withPage,
};
