// Lists the tests of one submission.
/* global add */
/* exported revealTest, setUpTests */
"use strict";

/**
 * What one test gave: null if it was not run, only its time if it passed and there is no more to
 * say, or else the cells of its row and the id of its dialogue on this page.
 * @typedef {null | number | [verdict: string, ms: number, score: string, mib?: number, exchanges?: number | null, judgeMs?: number | null, message?: string, link?: string]} TestResult
 */

/**
 * @typedef {object} TestList
 * @property {string[]} [names] If absent, the tests are those of the problem's scoreboard.
 * @property {number} count
 * @property {TestResult[]} results It ends at the last test that was run.
 */

const TESTS_AT_A_TIME = 2000;
const TEST_HEADINGS = ["Test", "Verdict", "Time", "Score", "Memory", "Exchanges", "Judge's time", "Message"];

/** @param {number | null | undefined} value @param {string} unit @returns {string} */
function withUnit(value, unit) {
  return value === null || value === undefined ? "" : `${value}${unit}`;
}

/** The cells under TEST_HEADINGS, then the link. @param {string} name @param {TestResult} result @returns {string[]} */
function testCells(name, result) {
  if (result === null) return [name, "not run"];
  if (typeof result === "number") return [name, "AC", `${result} ms`];
  const [verdict, ms, score, mib, exchanges, judgeMs, message = "", link = ""] = result;
  return [name, verdict, `${ms} ms`, score, withUnit(mib, " MiB"), withUnit(exchanges, ""), withUnit(judgeMs, " ms"), message, link];
}

/** @param {Element} body @param {string[]} cells @param {number[]} columns */
function addTestRow(body, cells, columns) {
  const row = add(body, "tr", {});
  const link = cells[TEST_HEADINGS.length];
  for (const column of columns) {
    const text = cells[column] ?? "";
    if (column === 0 && link) add(add(row, "td", { class: "name" }), "a", { href: `#${link}` }, text);
    else if (column === 0) add(row, "td", { class: "name" }, text);
    else if (column === 1) add(row, "td", { class: text === "not run" ? "not-run" : `verdict ${text}` }, text);
    else if (column === TEST_HEADINGS.length - 1) add(row, "td", { class: "reason" }, text);
    else add(row, "td", { class: "number", "data-label": TEST_HEADINGS[column] }, text);
  }
}

/** @param {HTMLElement} details */
function setUpTests(details) {
  /** @type {TestList} */
  const list = JSON.parse(details.dataset.tests ?? "");
  /** @type {string[]} */
  const names = list.names ?? JSON.parse(document.getElementById(details.dataset.board ?? "")?.dataset.names ?? "[]");
  const rows = names.slice(0, list.count).map((name, index) => testCells(name, list.results[index] ?? null));
  const columns = [...TEST_HEADINGS.keys()].filter((column) => rows.some((cells) => cells[column]));
  const table = add(details, "table", { class: "cards" });
  const head = add(add(table, "thead", {}), "tr", {});
  for (const column of columns) {
    const isNumber = column > 1 && column < TEST_HEADINGS.length - 1;
    add(head, "th", isNumber ? { class: "number" } : {}, TEST_HEADINGS[column]);
  }
  const body = add(table, "tbody", {});
  const more = add(details, "button", { type: "button", class: "fold" });
  const showMore = () => {
    const shown = body.children.length;
    for (const cells of rows.slice(shown, shown + TESTS_AT_A_TIME)) addTestRow(body, cells, columns);
    more.textContent = `Show more of the other ${rows.length - body.children.length} tests`;
    if (body.children.length === rows.length) more.remove();
  };
  more.addEventListener("click", showMore);
  showMore();
}

/** Opens a list that is set up, and marks one of its tests. @param {HTMLDetailsElement} details @param {number} place */
function revealTest(details, place) {
  details.open = true;
  const rows = details.getElementsByTagName("tbody")[0].rows;
  const more = details.querySelector("button");
  while (place >= rows.length && more?.isConnected) more.click();
  details.querySelector("[aria-current]")?.removeAttribute("aria-current");
  rows[place]?.setAttribute("aria-current", "true");
  rows[place]?.scrollIntoView({ block: "center" });
}
