// Shows a dialogue, with the long stretches folded.
/* global add */
/* exported setUpDialogue */
"use strict";

/**
 * A row as the page holds it: who spoke, the text, a remark, and whether this is the line that
 * failed. In a row of the kind `cut`, the text is the number of lines left out. A text in three
 * parts has the wrong word in the middle.
 * @typedef {[kind: string, text: string | string[], remark?: string, failed?: boolean]} DialogueRow
 */

/** Up to this many rows, nothing is folded. */
const LONGEST_UNFOLDED = 40;
const ROWS_AT_EACH_END = 3;
const ROWS_AROUND = 6;

/** Each row's line number, from 1, or 0 for a row that is no line. @param {DialogueRow[]} rows @returns {number[]} */
function numberLines(rows) {
  let count = 0;
  return rows.map(([kind, text]) => {
    if (kind === "cut") count += Number(text);
    return kind === "judge" || kind === "you" ? ++count : 0;
  });
}

/** @param {Element} box @param {DialogueRow} row @param {number} number @param {string} judgeName @returns {Element} */
function addDialogueRow(box, [kind, text, remark, failed], number, judgeName) {
  if (kind === "cut") return add(box, "div", { class: "cut" }, `${text} ${text === "1" ? "line is" : "lines are"} cut from this report`);
  if (kind === "note") return add(box, "div", { class: "cut" }, String(text));
  const speaker = { judge: judgeName, you: "You", "judge-stderr": "Judge's stderr", "your-stderr": "Your stderr" }[kind];
  const row = add(box, "div", { class: `line ${kind}${failed ? " failed" : ""}` });
  add(row, "span", { class: "number" }, number ? String(number) : "");
  add(row, "span", { class: "speaker" }, speaker);
  const said = add(row, "span", { class: "said" });
  const [before, word, after] = [text].flat();
  const code = add(said, "code", {}, before);
  if (word) add(code, "mark", {}, word).after(after);
  if (remark) add(said, "span", { class: "remark" }, remark);
  return row;
}

/** Scrolls the box, and never the page. @param {HTMLElement} box @param {Element | null | undefined} row */
function scrollToRow(box, row) {
  if (!(row instanceof HTMLElement)) return;
  const isInSight = row.offsetTop >= box.scrollTop && row.offsetTop + row.offsetHeight <= box.scrollTop + box.clientHeight;
  if (!isInSight) box.scrollTop = row.offsetTop - box.clientHeight / 2;
}

/**
 * @param {HTMLElement} box
 * @returns {(line: number | null) => void} Marks a line as the current one, and unfolds it.
 */
function setUpDialogue(box) {
  /** @type {DialogueRow[]} */
  const rows = JSON.parse(box.dataset.rows ?? "");
  const numbers = numberLines(rows);
  const failed = rows.findIndex((row) => row[3]);
  const focus = failed < 0 ? rows.length - 1 : failed;
  const isUnfolded = rows.map(([kind], index) => {
    const isAtAnEnd = index < ROWS_AT_EACH_END || index >= rows.length - ROWS_AT_EACH_END;
    return rows.length <= LONGEST_UNFOLDED || isAtAnEnd || kind === "cut" || Math.abs(index - focus) <= ROWS_AROUND;
  });
  /** @type {Map<number, Element>} */
  const elements = new Map();
  let current = -1;
  /** @param {number} index @returns {boolean} */
  const isShown = (index) => isUnfolded[index] || (current >= 0 && Math.abs(index - current) <= ROWS_AROUND);

  /** @param {number} start @param {number} end */
  const addFold = (start, end) => {
    const label = `Show ${end - start} more ${end - start === 1 ? "line" : "lines"}`;
    add(box, "button", { type: "button", class: "fold" }, label).addEventListener("click", () => {
      isUnfolded.fill(true, start, end);
      draw();
      // The button that had the focus is gone.
      box.focus({ preventScroll: true });
    });
  };
  const draw = () => {
    const { scrollTop } = box;
    box.replaceChildren();
    elements.clear();
    for (let index = 0; index < rows.length; ) {
      const start = index;
      while (index < rows.length && !isShown(index)) index++;
      if (index > start) addFold(start, index);
      else elements.set(index, addDialogueRow(box, rows[index], numbers[index++], box.dataset.judge ?? "Judge"));
    }
    elements.get(current)?.setAttribute("aria-current", "step");
    box.scrollTop = scrollTop;
  };
  draw();
  scrollToRow(box, box.querySelector("mark") ?? elements.get(focus));

  return (line) => {
    elements.get(current)?.removeAttribute("aria-current");
    current = line === null ? -1 : numbers.indexOf(line);
    if (current < 0) return;
    if (!elements.has(current)) draw();
    elements.get(current)?.setAttribute("aria-current", "step");
    scrollToRow(box, elements.get(current));
  };
}
