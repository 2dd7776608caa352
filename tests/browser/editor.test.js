// chart_editor.html, and the ways back from it into the pipe.
"use strict";

const assert = require("node:assert/strict");
const fs = require("node:fs");
const { test } = require("node:test");
const {
  assertAccessible,
  attributes,
  outputOf,
  readJson,
  saved,
  shell,
  showChart,
  withPage,
} = require("./harness");

const SIDECAR = "General/cpu_time.editor.json";
const SHIPPED = fs.readFileSync(`${__dirname}/../../style.yaml`, "utf8");
const output = outputOf("plain");
const editor = `${output}/chart_editor.html`;
const original = readJson(output, SIDECAR);

async function open(page, file) {
  await page.locator("#open").setInputFiles(file);
  await page.locator("#preview svg").waitFor();
}

/** Types over a field key by key. In Firefox, Playwright's fill() would append to a number. */
async function enter(page, name, text) {
  await page.getByLabel(name, { exact: true }).first().press("ControlOrMeta+a");
  await page.keyboard.type(text);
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
    await enter(page, "title_size", "31");
    await page.getByLabel("title_color", { exact: true }).fill("rebeccapurple");
    await enter(page, "process_name_max_len", "12");
    const title = page.locator("#preview .title");
    assert.equal(await title.textContent(), "Ours & <theirs>");
    assert.equal(await title.getAttribute("font-size"), "31");
    const labels = await attributes(page.locator("#preview .label"), "data-label");
    assert.equal(new Set(labels).size, original.entities.length);
    assert.ok(labels.includes("SearchI\u2026.exe"));

    // Each begins as a good value.
    await enter(page, "title_size", "500");
    await enter(page, "grid_color", "reddish");
    assert.equal(await page.locator("[aria-invalid]").count(), 2);
    const yaml = SHIPPED.replace("title_size: 24", "title_size: 31")
      .replace('title_color: "#0f172a"', 'title_color: "#663399"')
      .replace("process_name_max_len: 32", "process_name_max_len: 12");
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

test("a sidecar of the first release opens, and etw-plot draws it with its edits", () =>
  withPage(editor, {}, async (page) => {
    await open(page, `${__dirname}/../released/1e9e0da/results/out/${SIDECAR}`);
    await enter(page, "title", "Old");
    fs.writeFileSync("old.json", await saved(page, page, "Save sidecar"));
    shell(".", "etw-plot -d old old.json");
    assert.match(fs.readFileSync("old/General/cpu_time.svg", "utf8"), /class="title".*>Old</);
  }));

test("a log scale says that it leaves values out only when it does", () =>
  withPage(editor, {}, async (page) => {
    for (const [values, marks, warns] of [
      [[10, -1], 1, true],
      [[0, -1], 2, false],
    ]) {
      const entities = values.map((value) => ({ name: `${value}`, cells: [{ value }, null] }));
      fs.writeFileSync("log.json", JSON.stringify({ ...original, entities, log: true }));
      await page.reload();
      await open(page, "log.json");
      assert.equal(await page.locator(".mark").count(), marks);
      assert.equal((await page.locator("#preview svg").textContent()).includes("log scale"), warns);
    }
  }));

test("a dropped file opens, however Windows saved it, and a wrong one says why", () =>
  withPage(editor, {}, async (page) => {
    const drop = async (bytes, name = "a.editor.json") => {
      const file = { name, base64: Buffer.from(bytes).toString("base64") };
      await page.evaluate(({ name, base64 }) => {
        const transfer = new DataTransfer();
        const content = Uint8Array.from(atob(base64), (c) => c.charCodeAt(0));
        transfer.items.add(new File([content], name));
        dispatchEvent(new DragEvent("drop", { dataTransfer: transfer }));
      }, file);
    };
    for (const encoding of ["utf8", "utf16le"]) {
      const title = `${encoding} \u00e9\u6f22`;
      await drop(Buffer.from(`\ufeff${JSON.stringify({ ...original, title })}`, encoding));
      await page.locator("#preview .title", { hasText: title }).waitFor();
    }
    const wrong = [
      ['{"data": [], "layout": {}}', /not a sidecar of etwpipe/],
      [JSON.stringify({ ...original, version: 2 }), /version 1, not 2/],
      [JSON.stringify({ ...original, version: "1" }), /version 1, not "1"/],
      [JSON.stringify({ ...original, entity_count: "n/a" }), /entity_count cannot be "n\/a"/],
      [JSON.stringify({ ...original, top: 0 }), /top must be a number of at least 1/],
      [`// Mine\n${JSON.stringify(original)}`, /It is damaged/],
      ["", /It is empty/],
      [JSON.stringify(original).slice(0, 500), /It is damaged or cut short(, at line 1)?\.$/],
      [JSON.stringify({ ...original, entities: [null] }), /has the wrong form/],
      ...["report.html", "chart_editor.html", "_records.ndjson"].map((name) => [
        fs.readFileSync(`${output}/${name}`),
        `Cannot open ${name}. It is not a chart's sidecar. Choose a file whose name ends in`,
        name,
      ]),
      ["null", /null.json. It is not a chart's sidecar/, "null.json"],
      ["base_dir: export", /none of the keys of a style/, "cfg.yaml"],
      ["# Mine\r{title_size: 9}", /Line 2 is not of the form/, "flow.yaml"],
      ["title_color: &ink red\ngrid_color: *ink", /Line 1 has an anchor/, "anchor.yaml"],
      [
        JSON.stringify({ ...original, scenarios: original.scenarios.slice(1) }),
        /one cell for each/,
      ],
      [JSON.stringify({ ...original, style: { svchost_wrap_per_line: 0 } }), /from 1 to 100/],
    ];
    for (const [text, cause, name] of wrong) {
      await drop(text, name);
      await page.getByRole("alert").filter({ hasText: cause }).waitFor();
    }
    assert.match(await page.locator("#preview .title").textContent(), /utf16le/);
  }));

test("top, the log scale and a hidden scenario are saved, and drawn in the image and the report", async () => {
  fs.cpSync(output, "viewed", { recursive: true });
  await withPage(editor, {}, async (page) => {
    await open(page, `${output}/${SIDECAR}`);
    await page.getByRole("slider").fill("3");
    await page.getByLabel("Log scale").check();
    for (const name of ["Stock", "Tuned"]) await page.getByRole("checkbox", { name }).click();
    await page.getByRole("button", { name: "Save sidecar" }).click();
    assert.match(await page.getByRole("alert").innerText(), /Every scenario is switched off/);
    await page.getByRole("checkbox", { name: "Tuned" }).click();
    fs.writeFileSync(`viewed/${SIDECAR}`, await saved(page, page, "Save sidecar"));
  });
  shell(".", "etw-run --report -d viewed");

  const top = original.entities.filter(({ rank }) => rank <= 3).map(({ short }) => short);
  const ticks = ["100", "1,000", "10,000"];
  const image = fs.readFileSync("viewed/General/cpu_time.svg", "utf8");
  const texts = (role) =>
    [...image.matchAll(new RegExp(`<text class="${role}"[^>]*>(.*)</text>`, "g"))].map((m) => m[1]);
  assert.deepEqual([texts("entity"), texts("legend"), texts("tick")], [top, ["Tuned"], ticks]);
  await withPage("viewed/report.html", {}, async (page) => {
    const chart = await showChart(page, "General", "CPU time");
    assert.deepEqual(await attributes(chart.locator(".label"), "data-label"), top);
    assert.deepEqual(await chart.locator(".tick").allTextContents(), ticks);
    const drawn = await attributes(chart.locator(".mark"), "data-name");
    assert.deepEqual(drawn, ["Tuned", "Tuned", "Tuned"]);
  });
});

test("the first margin fields are saved in style.yaml, also where the config has set one", () =>
  withPage(editor, {}, async (page) => {
    fs.writeFileSync("block.json", JSON.stringify({ ...original, margins: { left: 99 } }));
    await open(page, "block.json");
    const left = page.getByLabel("left", { exact: true }).first();
    assert.equal(await left.inputValue(), "99");
    await enter(page, "left", "300");
    const yaml = SHIPPED.replace("ranked: {left: null", "ranked: {left: 300");
    assert.equal(String(await saved(page, page, "Save style.yaml")), yaml);
    assert.equal(await page.locator("#preview .column").first().getAttribute("x"), "300");
  }));

test("the user's own style.yaml is saved whole, with its comments and other keys", () =>
  withPage(editor, {}, async (page) => {
    // Each line as it is given, and as it is expected if that differs. Null is no line.
    const lines = [
      ["# Our house style"],
      ["---"],
      ["title_size: 20   # as in our slides", "title_size: 31   # as in our slides"],
      ["chart_width: 900 # changed since the chart was drawn"],
      ["'title_color': '#111' # ink", 'title_color: "#008080" # ink'],
      ["chart_layouts:"],
      ["    ranked:"],
      ["        # room for long names"],
      ["        left: 10", "        left: 300"],
      [null, "        right: 50"],
      ["    bar_summary: {left: 7}"],
      [""],
      ["marker_sequence:", 'marker_sequence: ["star", "circle"]'],
      ["- square # ours", "# ours"],
      ["- diamond", null],
      ['ours: "a # b"'],
      [null, "labels_bold: true"],
    ];
    const textOf = (list) => list.flatMap((line) => (line === null ? [] : `${line}\r\n`)).join("");
    fs.writeFileSync("own.yaml", textOf(lines.map((line) => line[0])));
    await open(page, `${output}/${SIDECAR}`);
    await page.locator("#open-style").setInputFiles("own.yaml");
    await page.getByText("This is your own.yaml").waitFor();
    const entries = { title_size: "31", title_color: "teal", left: "300", right: "50" };
    for (const [name, value] of Object.entries(entries)) await enter(page, name, value);
    await page.getByLabel("Marker 1").selectOption("star");
    await page.getByLabel("labels_bold").check();
    fs.writeFileSync("own.yaml", await saved(page, page, "Save style.yaml"));
    assert.equal(fs.readFileSync("own.yaml", "utf8"), textOf(lines.map((line) => line.at(-1))));
    shell(".", `etw-plot --style own.yaml -d own ${output}/${SIDECAR}`);
    assert.equal(readJson("own", SIDECAR).style.chart_layouts.ranked.right, 50);
  }));

test("unsaved edits outlast a reload, and are not left or replaced without a question", () =>
  withPage(editor, {}, async (page) => {
    const asked = [];
    page.on("dialog", (dialog) => {
      asked.push(dialog.type());
      return dialog.type() === "confirm" ? dialog.dismiss() : dialog.accept();
    });
    await open(page, `${output}/${SIDECAR}`);
    await page.getByLabel("title", { exact: true }).fill("Mine");
    await page.getByLabel("Log scale").check();
    await saved(page, page, "Save style.yaml");
    await page.reload();
    await page.getByText("Your unsaved edits of cpu_time.editor.json are restored.").waitFor();
    const question = page.waitForEvent("dialog");
    await open(page, `${output}/Boot/cpu_time.editor.json`);
    await question;
    const { title, log, trace_type } = JSON.parse(await saved(page, page, "Save sidecar"));
    assert.deepEqual([title, log, trace_type], ["Mine", true, "General"]);

    await page.reload();
    assert.ok(await page.locator("#welcome").isVisible());
    assert.deepEqual(asked, ["beforeunload", "confirm"]);
  }));

test("a field shows its range and its fault, by keyboard, on a phone and in both themes", () =>
  withPage(editor, { viewport: { width: 390, height: 800 } }, async (page) => {
    await assertAccessible(page);
    await open(page, `${output}/${SIDECAR}`);
    const field = page.getByLabel("title_size", { exact: true });
    const row = page.locator(".field", { has: field });
    assert.match(await row.innerText(), /From 4 to 96\./);
    await page.getByLabel("subtitle_size").focus();
    await page.keyboard.press("Shift+Tab");
    await page.keyboard.type("500");
    assert.match(await row.innerText(), /Enter a number from 4 to 96\./);

    const parts = [page.locator("#chart"), field, row.locator(".wrong")];
    const [chart, box, fault] = await Promise.all(parts.map((part) => part.boundingBox()));
    assert.ok(chart.y === 0 && box.y >= chart.height && fault.y + fault.height <= 801);
    await page.getByText("Keeping your changes").press("Enter");
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= 390));
    await page.evaluate(() => scrollTo(0, 0));
    await assertAccessible(page);
    await page.getByRole("button", { name: "Dark" }).press("Enter");
    await page.setViewportSize({ width: 1360, height: 900 });
    await assertAccessible(page);

    await enter(page, "title_size", "24");
    assert.doesNotMatch(await row.innerText(), /Enter/);
  }));
