// A flame graph's search. It reads the lists that flame_search.h describes, which also have the
// frames that are too thin to draw.
"use strict";

/**
 * @typedef {object} Finding
 * @property {number} share in percent of the whole graph
 * @property {number} thinShare the part of it in frames that are not drawn
 * @property {boolean} isLeast the thinnest frames are not listed, so the share can be larger
 * @property {Set<number>} found the drawn frames that match, by their number
 * @property {Set<number>} holders the drawn frames that call a thin match
 */

/** @param {string} id */
function listedLines(id) {
  return (document.getElementById(id)?.textContent ?? "").split("\n").slice(0, -1);
}

/**
 * @param {string[]} drawnNames
 * @returns {(text: string) => Finding}
 */
function makeSearch(drawnNames) {
  const names = [...drawnNames, ...listedLines("names")].map((name) => name.toLowerCase());
  const totals = listedLines("totals").map((line) => ({
    width: parseFloat(line),
    text: line.slice(line.indexOf(" ") + 1).toLowerCase(),
  }));
  /** @type {number[]} by depth, the innermost drawn frame of the present stack */
  const drawnAt = [];
  let drawnCount = 0;
  const calls = listedLines("calls").map((line) => {
    const [depth, width, thinName] = line.split(" ").map(Number);
    const isThin = thinName !== undefined;
    const box = (drawnAt[depth] = isThin ? drawnAt[depth - 1] : drawnCount++);
    return { depth, width, isThin, box, name: isThin ? drawnNames.length + thinName : box };
  });
  const percent = 100 / (calls[0]?.width ?? 1);

  return (text) => {
    const wanted = text.toLowerCase();
    const matches = names.map((name) => wanted !== "" && name.includes(wanted));
    const found = new Set();
    const holders = new Set();
    let width = 0;
    let drawnWidth = 0;
    let countedDepth = Infinity;
    for (const call of calls) {
      const isMatch = matches[call.name];
      if (isMatch && !call.isThin) found.add(call.box);
      // A match inside another adds nothing to the share.
      if (call.depth > countedDepth) continue;
      countedDepth = isMatch ? call.depth : Infinity;
      if (!isMatch) continue;
      width += call.width;
      if (call.isThin) holders.add(call.box);
      else drawnWidth += call.width;
    }
    width = Math.max(width, totals.find((total) => total.text.includes(wanted))?.width ?? 0);
    const thinShare = (width - drawnWidth) * percent;
    return { share: width * percent, thinShare, isLeast: totals.length > 0, found, holders };
  };
}

/** @param {Finding} finding */
function findingText({ share, thinShare, isLeast, holders }) {
  const percent = (/** @type {number} */ part) =>
    `${part < 0.1 ? part.toPrecision(1) : part.toFixed(1)}%`;
  const limit = isLeast ? "; the thinnest frames are too many to search" : "";
  if (!share) return `Not found${limit}`;
  const thin = holders.size ? `, ${percent(thinShare)} in thin frames below the dashed ones` : "";
  return `Found in ${isLeast ? "at least " : ""}${percent(share)} of the whole graph${thin}${limit}`;
}
