// Zoom and search for a flame graph. The boxes are drawn already; this only moves and marks them.
"use strict";

(() => {
  const SVG = "http://www.w3.org/2000/svg";
  const HTML = "http://www.w3.org/1999/xhtml";
  const HINT = "Click a frame to zoom in. Press / to search and Esc to go back.";
  const DRAWN_PIXELS = 1200; // for a graph that is not laid out yet
  const MIN_LABELLED_PIXELS = 20;
  const LETTER_PIXELS = 6.5;

  /**
   * @typedef {object} Box
   * @property {Element} element
   * @property {string} name
   * @property {string} figures
   * @property {number} left in percent of the whole graph
   * @property {number} width likewise
   * @property {number} top in pixels
   */

  const frames = /** @type {Element} */ (document.querySelector("#frames"));

  /**
   * @param {Element} element
   * @returns {Box}
   */
  function readBox(element) {
    const [name = "", figures = ""] = (element.firstChild?.textContent ?? "").split("\n");
    const number = (/** @type {string} */ key) => parseFloat(element.getAttribute(key) ?? "0");
    return { element, name, figures, left: number("x"), width: number("width"), top: number("y") };
  }

  /** In the order of a walk from the root: each box is followed by all that it calls. */
  const boxes = Array.from(frames.children, readBox);
  const boxOfElement = new Map(boxes.map((box) => [box.element, box]));

  /**
   * @template {keyof HTMLElementTagNameMap} Tag
   * @param {Element} parent
   * @param {Tag} tag
   * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
   * @returns {HTMLElementTagNameMap[Tag]}
   */
  function addControl(parent, tag, properties) {
    const control = /** @type {HTMLElementTagNameMap[Tag]} */ (document.createElementNS(HTML, tag));
    return parent.appendChild(Object.assign(control, properties));
  }

  /** Made here, so that a viewer without scripts shows no dead controls. */
  function addControlBar() {
    const holder = document.createElementNS(SVG, "foreignObject");
    holder.setAttribute("y", "67");
    holder.setAttribute("width", "100%");
    holder.setAttribute("height", "24");
    document.querySelector("#head")?.append(holder);
    return addControl(holder, "div", { className: "controls" });
  }

  const bar = addControlBar();
  const field = addControl(bar, "input", {
    id: "search",
    type: "search",
    placeholder: "Search",
    ariaLabel: "Search the frames",
  });
  const reset = addControl(bar, "button", { id: "reset", textContent: "Reset zoom" });
  const matched = addControl(bar, "output", { id: "matched" });
  const details = addControl(bar, "output", { id: "details", value: HINT });

  /**
   * Where the whole name does not fit, its end says more than its module and namespace.
   * @param {string} name
   * @param {number} pixels
   */
  function labelFor(name, pixels) {
    if (pixels < MIN_LABELLED_PIXELS) return "";
    const functionName = /!([^(?][^(]*)/.exec(name)?.[1];
    if (!functionName) return name;
    const lastPart = functionName.split(/::|\.+/).pop() || functionName;
    return [name, functionName].find((text) => text.length * LETTER_PIXELS <= pixels) ?? lastPart;
  }

  /**
   * @param {Box} box
   * @param {number} left in percent of the view
   * @param {number} width likewise
   * @param {number} viewPixels
   */
  function place(box, left, width, viewPixels) {
    box.element.setAttribute("x", `${left}%`);
    box.element.setAttribute("width", `${width}%`);
    const label = box.element.lastChild;
    if (label) label.textContent = labelFor(box.name, (width / 100) * viewPixels);
  }

  /**
   * A box with its callers and all that it calls.
   * @param {Box} target
   * @returns {Set<Box>}
   */
  function family(target) {
    const index = boxes.indexOf(target);
    const members = new Set([target]);
    let top = target.top;
    for (const box of boxes.slice(0, index).reverse()) {
      if (box.top < top) {
        members.add(box);
        top = box.top;
      }
    }
    for (const box of boxes.slice(index + 1)) {
      if (box.top <= target.top) break;
      members.add(box);
    }
    return members;
  }

  /** @param {Box | undefined} target */
  function zoom(target) {
    if (!target) return;
    const shown = family(target);
    const scale = 100 / target.width;
    const pixels = document.documentElement.clientWidth || DRAWN_PIXELS;
    for (const box of boxes) {
      const above = box.top < target.top;
      box.element.classList.toggle("outside", !shown.has(box));
      box.element.classList.toggle("above", above);
      if (!shown.has(box)) continue;
      if (above) place(box, 0, 100, pixels);
      else place(box, (box.left - target.left) * scale, box.width * scale, pixels);
    }
    reset.disabled = target === boxes[0];
  }

  /** A match inside another adds nothing to the share. */
  function search() {
    const wanted = field.value.toLowerCase();
    let share = 0;
    let countedTop = Infinity;
    for (const box of boxes) {
      const found = wanted !== "" && box.name.toLowerCase().includes(wanted);
      box.element.classList.toggle("found", found);
      if (box.top > countedTop) continue;
      countedTop = found ? box.top : Infinity;
      if (found) share += box.width;
    }
    matched.value = wanted ? `Found in ${share.toFixed(1)}% of the whole graph` : "";
  }

  /** @param {Event} event */
  function boxAt(event) {
    const element = /** @type {Element} */ (event.target).closest("svg");
    return element ? boxOfElement.get(element) : undefined;
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    if (event.key === "Escape") {
      field.value = "";
      search();
      zoom(boxes[0]);
    } else if (event.key === "/" && event.target !== field) {
      event.preventDefault();
      field.focus();
    }
  }

  frames.addEventListener("click", (event) => zoom(boxAt(event)));
  frames.addEventListener("mouseover", (event) => {
    const box = boxAt(event);
    details.value = box ? `${box.figures}: ${box.name}` : HINT;
  });
  frames.addEventListener("mouseleave", () => (details.value = HINT));
  field.addEventListener("input", search);
  reset.addEventListener("click", () => zoom(boxes[0]));
  document.addEventListener("keydown", onKey);
  zoom(boxes[0]);
})();
