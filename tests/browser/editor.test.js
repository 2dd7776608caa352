// chart_editor.html, and the ways back from it into the pipe.
"use strict";

const assert = require("node:assert/strict");
const fs = require("node:fs");
const { test } = require("node:test");
const { attributes, outputOf, readJson, saved, shell, withPage } = require("./harness");

const SIDECAR = "General/cpu_time.editor.json";
const output = outputOf("plain");
const editor = `${output}/chart_editor.html`;
const original = readJson(output, SIDECAR);

async function open(page, file) {
  await page.locator("#open").setInputFiles(file);
  await page.locator("#preview svg").waitFor();
}

/** Runs in the page. Gives every field of the style another value, and counts the fields. */
function changeEveryField() {
  const fields = [...document.querySelectorAll(".control [id^='style-']")];
  for (const field of fields) {
    if (field.type === "checkbox") field.checked = !field.checked;
    else if (field.type === "number") field.value = Math.min(Number(field.value) + 1, field.max);
    else if (field.type === "color") field.value = "#112233";
    else if (field.tagName === "SELECT") field.selectedIndex = 1;
    else field.value = field.id.endsWith("family") ? `"A: b", 'c #d', serif` : "rgba(9, 8, 7, 0.5)";
    field.dispatchEvent(new Event("input"));
  }
  return fields.length;
}

function leaves(style) {
  const nested = (value) => value && typeof value === "object" && !Array.isArray(value);
  return Object.values(style).flatMap((value) => (nested(value) ? leaves(value) : [value]));
}

test("every style key goes through style.yaml and etw-plot, and comes back the same", () =>
  withPage(editor, {}, async (page) => {
    await open(page, `${output}/${SIDECAR}`);
    assert.equal(await page.evaluate(changeEveryField), leaves(original.style).length);
    const edited = JSON.parse(await saved(page, page, "Save sidecar"));
    leaves(edited.style).forEach((value, i) =>
      assert.notDeepEqual(value, leaves(original.style)[i]),
    );

    fs.writeFileSync("style.yaml", await saved(page, page, "Save style.yaml"));
    fs.copyFileSync(`${output}/_records.ndjson`, "records");
    const pipe = "etw-rank --metric cpu_time records | etw-plot --style style.yaml -d styled";
    assert.equal(shell(".", `${pipe} 2>&1 >/dev/null`), "");
    const replotted = readJson("styled", SIDECAR);
    const looks = ({ scenarios }) => scenarios.map(({ color, marker }) => [color, marker]);
    assert.deepEqual(replotted.style, edited.style);
    assert.deepEqual(looks(replotted), looks(edited));
  }));

test("the preview is live, and an edited sidecar comes back with nothing else lost", () =>
  withPage(editor, {}, async (page) => {
    await open(page, `${output}/${SIDECAR}`);
    await page.getByLabel("title", { exact: true }).fill("Ours & <theirs>");
    await page.getByLabel("title_size", { exact: true }).fill("31");
    await page.getByLabel("title_color", { exact: true }).fill("rebeccapurple");
    await page.getByLabel("process_name_max_len").fill("12");
    const title = page.locator("#preview .title");
    assert.equal(await title.textContent(), "Ours & <theirs>");
    assert.equal(await title.getAttribute("font-size"), "31");
    const labels = await attributes(page.locator("#preview .label"), "data-label");
    assert.equal(new Set(labels).size, original.entities.length);
    assert.ok(labels.includes("SearchI\u2026.exe"));

    await page.getByLabel("title_size", { exact: true }).fill("5000");
    await page.getByLabel("grid_color", { exact: true }).fill("no such colour");
    assert.equal(await page.locator("[aria-invalid]").count(), 2);
    const yaml = 'title_size: 31\ntitle_color: "#663399"\nprocess_name_max_len: 12\n';
    assert.equal(await page.locator("#yaml").inputValue(), yaml);

    fs.cpSync(output, "copy", { recursive: true });
    fs.writeFileSync(`copy/${SIDECAR}`, await saved(page, page, "Save sidecar"));
    shell(".", "etw-run --report -d copy");
    assert.match(fs.readFileSync("copy/General/cpu_time.svg", "utf8"), /Ours &amp; &lt;theirs/);
    const [before, after] = [output, "copy"].map((dir) =>
      fs.readFileSync(`${dir}/report.html`, "utf8"),
    );
    const withoutCharts = (html) => html.replace(/^<(script type|noscript).*$/gm, "");
    assert.ok(after.includes("Ours & \\u003ctheirs>"));
    assert.ok(withoutCharts(after) === withoutCharts(before));

    await page.getByRole("button", { name: "Undo all" }).click();
    assert.equal(await title.textContent(), original.title);
  }));

test("a change of style leaves the hand-made colours and labels that it does not bear on", () =>
  withPage(editor, {}, async (page) => {
    const mine = structuredClone(original);
    mine.scenarios[0].color = "teal";
    mine.entities[0].short = "Mine";
    fs.writeFileSync("mine.json", JSON.stringify(mine));
    await open(page, "mine.json");
    await page.getByLabel("axis_line_color", { exact: true }).fill("black");
    await page.getByLabel("Color 2", { exact: true }).fill("#ff0000");
    const { scenarios, entities } = JSON.parse(await saved(page, page, "Save sidecar"));
    const got = [scenarios[0].color, scenarios[1].color, entities[0].short];
    assert.deepEqual(got, ["teal", "#ff0000", "Mine"]);
  }));

test("a log scale says that it leaves values out only when it does", () =>
  withPage(editor, {}, async (page) => {
    for (const [values, marks, warns] of [
      [[10, -1], 1, true],
      [[0, -1], 2, false],
    ]) {
      const entities = values.map((value) => ({ name: `${value}`, cells: [{ value }, null] }));
      fs.writeFileSync("log.json", JSON.stringify({ ...original, entities }));
      await page.reload();
      await open(page, "log.json");
      await page.getByLabel("Log scale").check();
      assert.equal(await page.locator(".mark").count(), marks);
      assert.equal((await page.locator("#preview svg").textContent()).includes("log scale"), warns);
    }
  }));

test("a dropped file opens, however Windows saved it, and a wrong one says why", () =>
  withPage(editor, {}, async (page) => {
    const drop = async (bytes) => {
      const dataTransfer = await page.evaluateHandle((base64) => {
        const transfer = new DataTransfer();
        const content = Uint8Array.from(atob(base64), (c) => c.charCodeAt(0));
        transfer.items.add(new File([content], "a.editor.json"));
        return transfer;
      }, Buffer.from(bytes).toString("base64"));
      await page.dispatchEvent("body", "drop", { dataTransfer });
    };
    for (const encoding of ["utf8", "utf16le"]) {
      const title = `${encoding} \u00e9\u6f22`;
      await drop(Buffer.from(`\ufeff${JSON.stringify({ ...original, title })}`, encoding));
      await page.locator("#preview .title", { hasText: title }).waitFor();
    }
    const wrong = [
      ['{"data": [], "layout": {}}', /not a sidecar of etwpipe/],
      [JSON.stringify({ ...original, version: 2 }), /version 1, not 2/],
      [JSON.stringify(original).slice(0, 500), /JSON/],
      [
        JSON.stringify({ ...original, scenarios: original.scenarios.slice(1) }),
        /one cell for each/,
      ],
      [JSON.stringify({ ...original, style: { svchost_wrap_per_line: 0 } }), /from 1 to 100/],
    ];
    for (const [text, cause] of wrong) {
      await drop(text);
      await page.getByRole("alert").filter({ hasText: cause }).waitFor();
    }
    assert.match(await page.locator("#preview .title").textContent(), /utf16le/);
  }));
