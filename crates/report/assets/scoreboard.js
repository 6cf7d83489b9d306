// Sorts and filters the scoreboards.
/* global add */
/* exported setUpScoreboards, revealRow */
"use strict";

const byName = new Intl.Collator(undefined, { numeric: true });

/** @returns {HTMLTableRowElement[]} */
function scoreboardRows() {
  return Array.from(document.querySelectorAll(".board tbody tr"));
}

/** A number if the cell gives one, else its text. @param {HTMLTableCellElement | undefined} cell @returns {number | string} */
function sortKey(cell) {
  return cell?.dataset.sort === undefined ? (cell?.textContent ?? "") : Number(cell.dataset.sort);
}

/** @param {number | string} one @param {number | string} other @returns {number} */
function compareKeys(one, other) {
  if (typeof one === "number" && typeof other === "number") return one - other;
  if (typeof one === "string" && typeof other === "string") return byName.compare(one, other);
  return typeof one === "number" ? 1 : -1;
}

/** @param {HTMLTableElement} table @param {HTMLTableCellElement} heading */
function sortBy(table, heading) {
  const wasSorted = heading.getAttribute("aria-sort");
  // The first click puts the largest number first, or the first name.
  const descends = wasSorted ? wasSorted === "ascending" : heading.classList.contains("number");
  for (const other of Array.from(table.rows[0].cells)) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", descends ? "descending" : "ascending");
  const body = table.tBodies[0];
  const keyed = Array.from(body.rows, (row) => ({ row, key: sortKey(row.cells[heading.cellIndex]) }));
  keyed.sort((one, other) => (descends ? -1 : 1) * compareKeys(one.key, other.key));
  body.replaceChildren(...keyed.map(({ row }) => row));
}

/** @param {HTMLTableElement} table */
function makeSortable(table) {
  for (const heading of Array.from(table.rows[0].cells)) {
    const label = heading.textContent ?? "";
    heading.replaceChildren();
    add(heading, "button", { type: "button", title: `Sort by ${label}` }, label);
    heading.addEventListener("click", () => sortBy(table, heading));
  }
}

/** @returns {{ search: HTMLInputElement, kind: HTMLSelectElement }} */
function filterControls() {
  return {
    search: /** @type {HTMLInputElement} */ (document.getElementById("search")),
    kind: /** @type {HTMLSelectElement} */ (document.getElementById("kind")),
  };
}

/** A Mac stores Hangul file names decomposed, and a keyboard types them composed. @param {string} text @returns {string} */
function searchable(text) {
  return text.normalize().toLowerCase();
}

function applyFilter() {
  const { search, kind } = filterControls();
  const words = searchable(search.value).split(/\s+/);
  const rows = scoreboardRows();
  for (const row of rows) {
    const text = searchable(Array.from(row.cells, (cell) => cell.textContent).join(" "));
    const isOfKind = !kind.value || (row.dataset.kinds ?? "").split(" ").includes(kind.value);
    row.hidden = !isOfKind || !words.every((word) => text.includes(word));
  }
  const submissions = rows.filter((row) => row.id.startsWith("row-"));
  const shown = submissions.filter((row) => !row.hidden).length;
  const count = document.getElementById("shown");
  if (count) count.textContent = shown === submissions.length ? "" : `${shown} of ${submissions.length} submissions`;
}

/** Clears the filter if it hides the row that a link leads to. @param {HTMLElement} row */
function revealRow(row) {
  if (!row.hidden) return;
  const { search, kind } = filterControls();
  search.value = kind.value = "";
  applyFilter();
}

function setUpScoreboards() {
  document.querySelectorAll(".board table").forEach((table) => makeSortable(/** @type {HTMLTableElement} */ (table)));
  const filter = document.querySelector(".filter");
  if (!filter) return;
  filter.addEventListener("input", applyFilter);
  filter.addEventListener("change", applyFilter);
  // After Back, the browser restores the controls' values, and tells no listener of theirs.
  for (const event of ["pageshow", "popstate"]) window.addEventListener(event, () => setTimeout(applyFilter));
}
