// chart_editor.html: open a sidecar, change it with a live preview, and save it or its style.
"use strict";

/** @param {string} id */
function byId(id) {
  return findAll(`#${id}`)[0];
}

/** @type {StyleKey[]} */
const styleKeys = JSON.parse(byId("style-keys").textContent ?? "");

/**
 * @param {Sidecar} original
 * @param {string} fileName
 */
function edit(original, fileName) {
  const sidecar = structuredClone(original);
  const chart = new ChartView(sidecar, false);
  const yaml = /** @type {HTMLTextAreaElement} */ (byId("yaml"));
  const followStyle = styleFollower(sidecar, styleKeys);
  const update = () => {
    followStyle();
    chart.draw();
    yaml.value = styleYaml(styleKeys, sidecar.style);
  };
  /** @type {(name: string, text: string) => void} */
  const save = (name, text) =>
    download(name, new Blob([text], { type: "application/octet-stream" }));
  const form = makeForm(styleKeys, sidecar, update);

  // A sidecar that cannot be drawn throws here, while the page still shows the one before.
  update();
  byId("form").replaceChildren(...form);
  byId("preview").replaceChildren(chart.element);
  byId("actions").replaceChildren(
    button("Undo all", () => edit(original, fileName)),
    button("Save style.yaml", () => save("style.yaml", yaml.value)),
    button("Save sidecar", () => save(fileName, `${JSON.stringify(sidecar, null, 1)}\n`)),
  );
  for (const part of findAll("main, #actions")) part.hidden = false;
  byId("welcome").hidden = true;
}

/** @param {File | undefined} file */
async function openFile(file) {
  if (!file) return;
  try {
    edit(await readSidecar(file, styleKeys), file.name);
    byId("message").textContent = "";
  } catch (error) {
    const cause = error instanceof Error ? error.message : String(error);
    byId("message").textContent = `Cannot open ${file.name}: ${cause}`;
  }
}

const fileInput = /** @type {HTMLInputElement} */ (byId("open"));
fileInput.addEventListener("change", () => openFile(fileInput.files?.[0]));
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  openFile(event.dataTransfer?.files[0]);
});
