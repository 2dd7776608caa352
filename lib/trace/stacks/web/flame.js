// Zoom, search and the keyboard for a flame graph. The boxes are drawn already; this only moves and
// marks them.
"use strict";

(() => {
  const HINT = matchMedia("(pointer: coarse)").matches
    ? "Tap a frame to zoom in and see its figures."
    : "Click or Enter zooms, arrows move, / searches, Esc goes back.";
  const DRAWN_PIXELS = 1200; // for a graph that is not laid out yet
  const NARROW_PIXELS = 700; // the line in the head is then too short for a frame's figures
  const MIN_LABELLED_PIXELS = 20;
  const LETTER_PIXELS = 6.5;

  /**
   * @typedef {object} Box
   * @property {SVGElement} element
   * @property {string} name
   * @property {string} figures
   * @property {number} left in percent of the whole graph
   * @property {number} width likewise
   * @property {number} top in pixels
   */

  /**
   * @param {Element} child
   * @returns {Box}
   */
  function readBox(child) {
    const element = /** @type {SVGElement} */ (child);
    const [name = "", figures = ""] = (element.firstChild?.textContent ?? "").split("\n");
    const number = (/** @type {string} */ key) => parseFloat(element.getAttribute(key) ?? "0");
    return { element, name, figures, left: number("x"), width: number("width"), top: number("y") };
  }

  /** In the order of a walk from the root: each box is followed by all that it calls. */
  const boxes = Array.from(frameArea.children, readBox);
  if (!boxes.length) return;
  const root = boxes[0];
  /** @type {Map<Element | null, Box>} */
  const boxOfElement = new Map(boxes.map((box) => [box.element, box]));
  const { field, reset, matched, details } = addHead();
  const showTip = addTip();
  /** @type {ReturnType<typeof makeSearch> | undefined} made for the first search */
  let find;
  let zoomed = root;
  /** The one box that Tab stops at. */
  let current = root;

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
   * The nearest first.
   * @param {Box} target
   */
  function callers(target) {
    const found = [target];
    for (const box of boxes.slice(0, boxes.indexOf(target)).reverse())
      if (box.top < found[found.length - 1].top) found.push(box);
    return found.slice(1);
  }

  /**
   * All that it calls, directly or not.
   * @param {Box} target
   */
  function callees(target) {
    const after = boxes.slice(boxes.indexOf(target) + 1);
    const end = after.findIndex((box) => box.top <= target.top);
    return end < 0 ? after : after.slice(0, end);
  }

  /** @param {Box} box */
  function isShown(box) {
    return !box.element.classList.contains("outside");
  }

  /**
   * The first of those that are shown. A caller is never narrower than what it calls.
   * @param {Box[]} some
   * @returns {Box | undefined}
   */
  function widest(some) {
    return some.filter(isShown).sort((a, b) => b.width - a.width)[0];
  }

  /** @param {Box} box */
  function makeCurrent(box) {
    current.element.removeAttribute("tabindex");
    current.element.removeAttribute("role");
    current = box;
    box.element.setAttribute("tabindex", "0");
    box.element.setAttribute("role", "button");
  }

  /**
   * The box that has the focus stays focusable until the other has taken it.
   * @param {Box | undefined} box
   */
  function moveTo(box) {
    if (!box) return;
    box.element.setAttribute("tabindex", "0");
    box.element.focus();
    makeCurrent(box);
  }

  /** @param {Box} target */
  function zoom(target) {
    const shown = new Set([...callers(target), target, ...callees(target)]);
    const scale = 100 / target.width;
    const pixels = graph.clientWidth || DRAWN_PIXELS;
    for (const box of boxes) {
      const above = box.top < target.top;
      box.element.classList.toggle("outside", !shown.has(box));
      box.element.classList.toggle("above", above);
      if (!shown.has(box)) continue;
      if (above) place(box, 0, 100, pixels);
      else place(box, (box.left - target.left) * scale, box.width * scale, pixels);
    }
    zoomed = target;
    reset.disabled = target === root;
  }

  function search() {
    find ??= makeSearch(boxes.map((box) => box.name));
    const finding = find(field.value);
    boxes.forEach(({ element }, number) => {
      element.classList.toggle("found", finding.found.has(number));
      element.classList.toggle("holder", finding.holders.has(number));
    });
    matched.value = field.value ? findingText(finding) : "";
  }

  /**
   * @param {Box | undefined} box
   * @param {boolean} withTip
   */
  function describe(box, withTip) {
    details.textContent = box ? `${box.figures}: ${box.name}` : HINT;
    showTip(box && withTip ? `${box.name}\n${box.figures}` : "", box?.top ?? 0);
  }

  /** @param {EventTarget | null} target */
  function boxAt(target) {
    return target instanceof Element ? boxOfElement.get(target.closest("svg")) : undefined;
  }

  /** @param {number} step */
  function neighbour(step) {
    const row = boxes.filter((box) => box.top === current.top && isShown(box));
    return row[row.indexOf(current) + step];
  }

  /** @type {Record<string, () => void>} */
  const frameKeys = {
    ArrowUp: () => moveTo(callers(current)[0]),
    ArrowDown: () => moveTo(widest(callees(current))),
    ArrowLeft: () => moveTo(neighbour(-1)),
    ArrowRight: () => moveTo(neighbour(1)),
    Home: () => moveTo(root),
    Enter: () => zoom(current),
    " ": () => zoom(current),
  };

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    if (event.ctrlKey || event.metaKey || (event.altKey && event.key !== "/")) return;
    if (event.key === "Escape") {
      field.value = "";
      if (find) search();
      zoom(root);
      describe(undefined, false);
    } else if (event.target === field) {
      if (event.key !== "Enter") return;
      zoom(root);
      moveTo(widest(boxes.filter((box) => box.element.matches(".found, .holder"))));
    } else if (event.key === "/") {
      field.focus();
    } else if (boxAt(event.target) && event.key in frameKeys) {
      frameKeys[event.key]();
    } else {
      return;
    }
    event.preventDefault();
  }

  /** @param {PointerEvent} event */
  function onPoint(event) {
    const box = boxAt(event.target);
    const isNarrow = graph.clientWidth < NARROW_PIXELS;
    if (event.type === "click" && box) {
      zoom(box);
      moveTo(box);
    }
    describe(box, isNarrow || matchMedia("(hover: none)").matches);
  }

  /**
   * A report that shows the graph passes on its theme, and the key that starts a search.
   * @param {MessageEvent} message
   */
  function onMessage({ source, data }) {
    if (source !== parent) return;
    if (data.theme) graph.style.colorScheme = data.theme;
    if (data.search) field.focus();
  }

  // In Chromium a listener for the focus makes an SVG element a stop for Tab, so the document has it.
  document.addEventListener("focusin", (event) => describe(boxAt(event.target), true));
  document.addEventListener("keydown", onKey);
  for (const type of /** @type {const} */ (["click", "pointerover"]))
    graph.addEventListener(type, (event) => onPoint(/** @type {PointerEvent} */ (event)));
  graph.addEventListener("mouseleave", () => describe(undefined, false));
  field.addEventListener("input", search);
  reset.addEventListener("click", () => {
    zoom(root);
    moveTo(root);
  });
  addEventListener("blur", () => describe(undefined, false));
  addEventListener("message", onMessage);
  addEventListener("resize", () => zoom(zoomed));
  makeCurrent(root);
  describe(undefined, false);
  zoom(root);
})();
