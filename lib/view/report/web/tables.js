// Sorting and filtering. Both work on a table's last body, so a total in one before it stays put.
"use strict";

const LEAST_ROWS_TO_FILTER = 9;
const collator = new Intl.Collator("en", { numeric: true });

/** @param {HTMLTableElement} table */
function dataBody(table) {
  return table.tBodies[table.tBodies.length - 1];
}

/**
 * Null for a cell without a value, which goes last in either direction.
 * @param {HTMLTableCellElement | undefined} cell
 * @returns {number | string | null}
 */
function sortKey(cell) {
  const exact = cell?.dataset.sort;
  if (exact !== undefined) return exact ? Number(exact) : null;
  return cell?.textContent?.trim() || null;
}

/**
 * @param {HTMLTableElement} table
 * @param {HTMLTableCellElement} heading
 */
function sortBy(table, heading) {
  const before = heading.getAttribute("aria-sort");
  const descending = before ? before === "ascending" : heading.classList.contains("num");
  const body = dataBody(table);
  const rows = [...body.rows].map((row) => ({ row, key: sortKey(row.cells[heading.cellIndex]) }));
  rows.sort(({ key: a }, { key: b }) => {
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    const numeric = typeof a === "number" && typeof b === "number";
    const order = numeric ? a - b : collator.compare(String(a), String(b));
    return descending ? -order : order;
  });
  for (const { row } of rows) body.append(row);
  for (const other of findAll("[aria-sort]", table)) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
}

/** @param {HTMLTableElement} table */
function makeSortable(table) {
  for (const heading of table.tHead?.querySelectorAll("th") ?? []) {
    const control = button("", () => sortBy(table, heading));
    control.append(...heading.childNodes);
    heading.append(control);
  }
}

/**
 * The parts of a table that is split by scenario have the same rows, and share their filter. Paper
 * has no filter to look at, so there a caption says what is left out.
 * @param {HTMLTableElement[]} parts
 */
function makeFilterable(parts) {
  const bodies = parts.map((part) => [...dataBody(part).rows]);
  const rows = bodies[0].map((_, number) => bodies.map((body) => body[number]));
  if (rows.length < LEAST_ROWS_TO_FILTER) return;
  const input = html("input", {
    type: "search",
    placeholder: "Filter",
    "aria-label": "Filter rows",
  });
  const count = html("output");
  input.addEventListener("input", () => {
    const words = input.value.toLowerCase().split(/\s+/).filter(Boolean);
    for (const pieces of rows) {
      const cells = pieces.flatMap((piece) => [...piece.cells]);
      const text = cells.map((cell) => cell.textContent?.toLowerCase()).join(" ");
      for (const piece of pieces) piece.hidden = !words.every((word) => text.includes(word));
    }
    const shown = rows.filter(([piece]) => !piece.hidden).length;
    count.value = words.length ? `${shown} of ${rows.length} rows` : "";
    for (const part of parts) {
      const total = part.tBodies.length > 1 ? " The total is of all rows." : "";
      const caption = `Filtered by \u201c${input.value.trim()}\u201d: ${count.value}.${total}`;
      if (words.length) part.createCaption().textContent = caption;
      else part.deleteCaption();
    }
  });
  parts[0].parentElement?.before(html("div", { class: "filter" }, input, count));
}

function enhanceTables() {
  for (const table of document.querySelectorAll("table")) {
    const parts = [...(table.closest(".figures")?.querySelectorAll("table") ?? [table])];
    if (table.classList.contains("sortable")) makeSortable(table);
    if (table.classList.contains("filterable") && table === parts[0]) makeFilterable(parts);
  }
}
