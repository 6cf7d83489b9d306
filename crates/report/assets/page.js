// Brings the page to life. All the scripts share one scope, and this one runs last.
/* global handleViewerKey, revealRow, revealTest, setUpDialogue, setUpScoreboards, setUpTests, setUpViewer */
/* exported add */
"use strict";

/** So many submissions are ready at once. The rest follow as they come into sight. */
const READY_AT_ONCE = 50;

/** @type {WeakSet<Element>} */
const ready = new WeakSet();

/**
 * Appends a new element. Its text is never read as markup.
 * @param {Element} parent @param {string} name @param {Record<string, string | number>} attributes @param {string} [text] @returns {Element}
 */
function add(parent, name, attributes, text = "") {
  // The parser gives an SVG element its namespace, and its children take it from there.
  const element = document.createElementNS(parent.namespaceURI, name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
  element.textContent = text;
  return parent.appendChild(element);
}

/** Fills in a submission's section, or a fold in it, the first time that it is needed. @param {Element} part */
function setUpPart(part) {
  if (ready.has(part)) return;
  ready.add(part);
  if (part instanceof HTMLElement && part.dataset.tests) setUpTests(part);
  const dialogue = part.querySelector(":scope > .evidence .dialogue");
  const viewer = part.querySelector(":scope > .evidence .viewer");
  const markLine = dialogue instanceof HTMLElement ? setUpDialogue(dialogue) : () => {};
  if (viewer instanceof HTMLElement) setUpViewer(viewer, markLine);
  part.querySelectorAll(":scope > details[open]").forEach(setUpPart);
}

/** Shows what the address points at, and gives the keys to its game. @param {string} id */
function followLink(id) {
  const [sectionId, test] = id.split("-test-");
  const target = document.getElementById(sectionId);
  if (!target) return;
  const list = target.querySelector(".tests");
  if (test && list instanceof HTMLDetailsElement) {
    setUpPart(target);
    setUpPart(list);
    revealTest(list, Number(test));
    return;
  }
  const section = target.closest("section");
  if (section) {
    setUpPart(section);
    if (target instanceof HTMLDetailsElement) target.open = true;
    setUpPart(target);
  } else {
    revealRow(target);
  }
  target.scrollIntoView({ block: section ? "start" : "center" });
  const next = target.querySelector(":scope > .evidence .viewer") ?? target.querySelector("a, summary");
  if (next instanceof HTMLElement) next.focus({ preventScroll: true });
}

function setUpPage() {
  setUpScoreboards();
  const sections = Array.from(document.querySelectorAll("section"));
  sections.slice(0, READY_AT_ONCE).forEach(setUpPart);
  const watcher = new IntersectionObserver(
    (entries) => entries.filter((entry) => entry.isIntersecting).forEach((entry) => setUpPart(entry.target)),
    { rootMargin: "0px 0px 100% 0px" },
  );
  sections.slice(READY_AT_ONCE).forEach((section) => watcher.observe(section));

  // Toggling does not bubble, so it is caught on its way down.
  document.addEventListener("toggle", ({ target }) => target instanceof HTMLDetailsElement && target.open && setUpPart(target), true);
  document.addEventListener("keydown", handleViewerKey, true);
  window.addEventListener("hashchange", () => followLink(location.hash.slice(1)));
  // A link to where the address already points changes no hash.
  document.addEventListener("click", (event) => {
    const link = event.target instanceof Element ? event.target.closest("a") : null;
    if (!link || link.hash !== location.hash) return;
    event.preventDefault();
    followLink(link.hash.slice(1));
  });
  // The browser moves the focus to the address's target until the page has loaded.
  window.addEventListener("load", () => followLink(location.hash.slice(1)));
}

setUpPage();
