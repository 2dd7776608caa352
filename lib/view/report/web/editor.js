// chart_editor.html: open a sidecar, change it with a live preview, and save it or its style.
"use strict";

/** @param {string} id */
function byId(id) {
  return findAll(`#${id}`)[0];
}

/** @type {StyleKey[]} */
const styleKeys = JSON.parse(byId("style-keys").textContent ?? "");
/** @type {string} */
const shippedStyle = JSON.parse(byId("shipped-style").textContent ?? "");
const yamlBox = /** @type {HTMLTextAreaElement} */ (byId("yaml"));

/** @type {Draft | null} */
let current = null;

/**
 * One message at a time.
 * @param {"message" | "status"} id The first is for what went wrong.
 * @param {string} text
 */
function say(id, text) {
  for (const line of findAll("#message, #status")) line.textContent = line.id === id ? text : "";
}

/**
 * The user's own file gets what has changed since the chart was drawn with it, and the shipped one
 * all that is not the default.
 * @param {Draft} draft
 */
function styleYaml({ original, sidecar, styleFile }) {
  const known = completeStyle(styleKeys, styleFile ? (original.base_style ?? original.style) : {});
  return mergeStyleYaml(styleFile?.text ?? shippedStyle, styleKeys, sidecar.style, known);
}

/** @param {Draft} draft */
function showDraftState(draft) {
  yamlBox.value = styleYaml(draft);
  byId("yaml-source").textContent = draft.styleFile
    ? `This is your ${draft.styleFile.name}, with the changes to the style merged in.`
    : "This is the shipped style.yaml with the chart's style merged in. If you have one of your " +
      "own, open it too, so that its comments and other keys are kept.";
  byId("file-state").textContent = draft.fileName + (isUnsaved(draft) ? ", not saved" : "");
}

/**
 * @param {string} name
 * @param {string} text
 */
function saveText(name, text) {
  download(name, new Blob([text], { type: "application/octet-stream" }));
}

/** @param {Draft} draft */
function saveSidecar(draft) {
  const { sidecar } = draft;
  if (sidecar.scenarios.every((scenario) => scenario.hidden)) {
    say("message", "Every scenario is switched off. Switch one on in the legend, then save.");
    return;
  }
  saveText(draft.fileName, `${JSON.stringify(sidecar, null, 1)}\n`);
  draft.saved = editsOf(sidecar);
  showDraftState(draft);
  const place = `${sidecar.trace_type}/${sidecar.metric}.editor.json`;
  say("status", `Move the saved file over ${place} beside this page, then run etw-run --report.`);
}

/** @param {Draft} draft */
function saveStyle(draft) {
  saveText("style.yaml", styleYaml(draft));
  draft.saved.style = editsOf(draft.sidecar).style;
  showDraftState(draft);
  const next = "Move the saved style.yaml beside your config, then run etw-run --report.";
  const rest = " The texts, top, log scale and hidden scenarios are only saved in the sidecar.";
  say("status", next + (isUnsaved(draft) ? rest : ""));
}

/** @param {Draft} draft */
function edit(draft) {
  const chart = new ChartView(draft.sidecar, false);
  const followStyle = styleFollower(draft.sidecar, styleKeys);
  const form = makeForm(styleKeys, draft.sidecar, () => {
    followStyle();
    chart.draw();
    showDraftState(draft);
  });
  chart.onChange = () => showDraftState(draft);

  // A sidecar that cannot be drawn throws here, while the page still shows the one before.
  chart.draw();
  showDraftState(draft);
  current = draft;
  byId("form").replaceChildren(...form);
  byId("preview").replaceChildren(chart.element);
  for (const part of findAll("#editor, #actions")) part.hidden = false;
  byId("welcome").hidden = true;
  say("status", "");
}

/** @param {Draft} draft */
function undoAll({ original, fileName, styleFile }) {
  edit(newDraft(original, fileName, styleFile));
}

/** @param {File} file */
async function openSidecar(file) {
  const sidecar = await readSidecar(file, styleKeys);
  if (isUnsaved(current) && !confirm(`Discard your unsaved edits of ${current?.fileName}?`)) return;
  edit(newDraft(sidecar, file.name, current?.styleFile ?? null));
}

/** @param {File} file */
async function openStyle(file) {
  if (!current) throw new Refusal("Open a chart's .editor.json first, and then your style.");
  const text = await readText(file, STYLE_MAX_MIB);
  checkStyleYaml(text, styleKeys);
  current.styleFile = { name: file.name, text };
  showDraftState(current);
  say("status", `Save style.yaml will keep the comments and other keys of ${file.name}.`);
}

/** @param {File | undefined} file */
async function openFile(file) {
  if (!file) return;
  try {
    await (/\.ya?ml$/i.test(file.name) ? openStyle(file) : openSidecar(file));
  } catch (error) {
    const damaged = "One of its fields has the wrong form. Give it to etw-plot, which says which.";
    say(
      "message",
      `Cannot open ${file.name}. ${error instanceof Refusal ? error.message : damaged}`,
    );
  }
}

/** @type {(label: string, act: (draft: Draft) => void) => HTMLElement} */
const action = (label, act) => button(label, () => current && act(current));

byId("actions").append(
  action("Undo all", undoAll),
  action("Save style.yaml", saveStyle),
  action("Save sidecar", saveSidecar),
);
byId("actions").after(themeSwitch());
// On a narrow screen, it would come between the chart and the fields.
byId("keeping").toggleAttribute("open", matchMedia("(min-width: 801px)").matches);

for (const input of /** @type {HTMLInputElement[]} */ (findAll("input[type=file]"))) {
  // So that choosing the same file again is a change too.
  input.addEventListener("click", () => (input.value = ""));
  input.addEventListener("change", () => openFile(input.files?.[0]));
}
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  openFile(event.dataTransfer?.files[0]);
});
addEventListener("beforeunload", (event) => {
  if (isUnsaved(current)) event.preventDefault();
});
addEventListener("pagehide", () => storeDraft(current));

const restored = storedDraft();
if (restored) {
  edit(restored);
  say("status", `Your unsaved edits of ${restored.fileName} are restored.`);
}
