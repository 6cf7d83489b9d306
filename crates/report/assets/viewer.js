// Steps through a game: the eggs of stage 2, the adjuster's filling, then the swaps of stage 3.
"use strict";

/**
 * @typedef {object} Game
 * @property {number} n
 * @property {number[]} baskets The baskets of eggs 1, 2, ...
 * @property {boolean} hyeonje_started
 * @property {boolean} ended_by_shout
 * @property {number | null} unsafe_egg
 * @property {number | null} losing_egg
 * @property {string | null} winning_move
 * @property {number[] | null} ring The egg in each basket after the filling.
 * @property {number[] | null} triple
 */

/**
 * @typedef {object} Frame
 * @property {number[]} eggs The egg at each place, from 0; 0 if there is none.
 * @property {Map<number, string>} marks Classes by place.
 * @property {number} focus
 * @property {string} caption
 */

/** Above this, the ring is an overview and only the places around the focus are drawn. */
const LARGEST_WHOLE_RING = 44;
const CENTRE = 200;

/** @param {Game} game @param {number} egg @returns {string} */
function ownerOf(game, egg) {
  if (egg > game.baskets.length) return "adjuster";
  return (egg % 2 === 1) === game.hyeonje_started ? "hyeonje" : "jooyoung";
}

/** @param {Game} game @param {number} placed @returns {Frame} */
function placing(game, placed) {
  const eggs = new Array(game.n).fill(0);
  game.baskets.slice(0, placed).forEach((basket, index) => (eggs[basket - 1] = index + 1));
  const focus = game.baskets[placed - 1] - 1;
  const marks = new Map([[focus, "current"]]);
  const who = ownerOf(game, placed) === "hyeonje" ? "Hyeonje" : "Jooyoung";
  let caption = `Stage 2: ${who} puts egg ${placed} into basket ${focus + 1}.`;
  if (placed === game.unsafe_egg) caption += " The position is now unsafe.";
  const last = placed === game.baskets.length;
  if (last && game.ended_by_shout) caption += ` ${who === "Hyeonje" ? "Jooyoung" : "Hyeonje"} shouts.`;
  if (game.winning_move && placed === Math.min(game.losing_egg ?? 0, game.baskets.length)) {
    caption += ` Hyeonje has lost; ${game.winning_move} would have won.`;
    if (placed === game.losing_egg) marks.set(focus, "wrong");
    if (Number(game.winning_move)) marks.set(Number(game.winning_move) - 1, "better");
  }
  return { eggs, marks, focus, caption };
}

/** @param {Game} game @param {number[]} ring @param {number} step 0 for the filling. @returns {Frame} */
function checking(game, ring, step) {
  const { n } = game;
  const eggs = ring.slice();
  const placeOf = new Array(n + 1);
  eggs.forEach((egg, place) => (placeOf[egg] = place));
  if (step === 0) {
    const caption = game.ended_by_shout ? "The adjuster fills the other baskets as well as they can be filled." : "The ring is full.";
    return { eggs, marks: new Map(), focus: game.baskets[game.baskets.length - 1] - 1, caption };
  }
  for (let egg = 1; ; egg++) {
    const focus = placeOf[egg];
    const [before, after] = [(focus + n - 1) % n, (focus + 1) % n];
    const [left, right] = [eggs[before], eggs[after]];
    if (egg === game.triple?.[1]) {
      const marks = new Map([before, focus, after].map((place) => [place, "wrong"]));
      return { eggs, marks, focus, caption: `Stage 3, egg ${egg}: ${left}, ${egg}, ${right} are in order. The seeker wins.` };
    }
    [eggs[before], eggs[after], placeOf[left], placeOf[right]] = [right, left, after, before];
    if (egg === step) {
      const marks = new Map([[before, "swapped"], [focus, "current"], [after, "swapped"]]);
      const end = egg === n ? " Every step has passed. The adjuster wins." : "";
      return { eggs, marks, focus, caption: `Stage 3, egg ${egg}: its neighbours ${left} and ${right} change places.${end}` };
    }
  }
}

/** @param {Element} parent @param {string} name @param {Record<string, string | number>} attributes @param {string} [text] @returns {Element} */
function add(parent, name, attributes, text = "") {
  // The parser gives an SVG element its namespace, and its children take it from there.
  const element = document.createElementNS(parent.namespaceURI, name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
  element.textContent = text;
  return parent.appendChild(element);
}

/** @param {number} turn The part of a whole turn, clockwise from the top. @param {number} radius @returns {number[]} */
function point(turn, radius) {
  return [CENTRE + radius * Math.sin(2 * Math.PI * turn), CENTRE - radius * Math.cos(2 * Math.PI * turn)];
}

/** @param {Element} svg @param {Game} game @param {Frame} frame */
function draw(svg, game, { eggs, marks, focus }) {
  const { n } = game;
  /** @type {(place: number, at: number[], radius: number, label: number[]) => void} */
  const basket = (place, [x, y], radius, [labelX, labelY]) => {
    const egg = eggs[place];
    add(svg, "circle", { cx: x, cy: y, r: radius, class: `${egg ? ownerOf(game, egg) : ""} ${marks.get(place) ?? ""}` });
    add(svg, "text", { x, y, "font-size": Math.min(radius, (3 * radius) / String(n).length) }, egg ? String(egg) : "");
    add(svg, "text", { x: labelX, y: labelY, class: "place", "font-size": 12 }, String(place + 1));
  };
  svg.replaceChildren();
  if (n <= LARGEST_WHOLE_RING) {
    const radius = Math.min(26, 440 / n);
    add(svg, "circle", { cx: CENTRE, cy: CENTRE, r: 150, class: "track" });
    eggs.forEach((_, place) => basket(place, point(place / n, 150), radius, point(place / n, 162 + radius)));
    return;
  }
  /** @type {(turn: number, inner: number, outer: number, attributes: Record<string, string | number>) => void} */
  const spoke = (turn, inner, outer, attributes) => {
    const [[x1, y1], [x2, y2]] = [point(turn, inner), point(turn, outer)];
    add(svg, "line", { x1, y1, x2, y2, ...attributes });
  };
  const sectors = Math.min(n, 240);
  for (let sector = 0; sector < sectors; sector++) {
    const part = eggs.slice(Math.floor((sector * n) / sectors), Math.floor(((sector + 1) * n) / sectors));
    spoke(sector / sectors, 176, 190, { class: "filled", opacity: 0.12 + (0.88 * part.filter(Boolean).length) / part.length });
  }
  spoke(focus / n, 160, 198, { class: "pointer" });
  add(svg, "text", { x: CENTRE, y: 140, class: "place", "font-size": 13 }, `around place ${focus + 1} of ${n}`);
  for (let offset = -3; offset <= 3; offset++) {
    basket((focus + offset + n) % n, [CENTRE + 44 * offset, CENTRE], 19.5, [CENTRE + 44 * offset, CENTRE + 34]);
  }
}

/** @param {HTMLElement} viewer */
function setUp(viewer) {
  /** @type {Game} */
  const game = JSON.parse(viewer.dataset.game ?? "");
  const placed = game.baskets.length;
  const last = game.ring ? placed + 1 + (game.triple?.[1] ?? game.n) : placed;
  const losing = Math.min(game.losing_egg ?? placed, placed);
  viewer.insertAdjacentHTML("beforeend", '<svg viewBox="0 0 400 400" aria-hidden="true"></svg>');
  const svg = viewer.children[0];
  const caption = add(viewer, "p", { class: "caption", "aria-live": "polite" });
  const slider = /** @type {HTMLInputElement} */ (add(viewer, "input", { type: "range", min: 1, max: last, "aria-label": "Step" }));
  /** @param {number} wanted */
  const go = (wanted) => {
    const step = Math.max(1, Math.min(last, wanted));
    const frame = game.ring && step > placed ? checking(game, game.ring, step - placed - 1) : placing(game, step);
    slider.value = String(step);
    caption.textContent = frame.caption;
    draw(svg, game, frame);
  };
  const leap = Math.max(2, Math.round(last / 20));
  /** @type {[string[], string, () => number][]} Keys, the button's label, and the step to go to. */
  const actions = [
    [["Home"], "Start", () => 1],
    [["ArrowLeft"], "Back", () => slider.valueAsNumber - 1],
    [["ArrowRight"], "Next", () => slider.valueAsNumber + 1],
    [["l", "L"], game.losing_egg ? "Losing move" : "Last move", () => losing],
    [["End"], "End", () => last],
    [["PageUp"], "", () => slider.valueAsNumber - leap],
    [["PageDown"], "", () => slider.valueAsNumber + leap],
  ];
  for (const [, label, step] of actions.filter(([, label]) => label)) {
    add(viewer, "button", { type: "button" }, label).addEventListener("click", () => go(step()));
  }
  add(viewer, "p", { class: "keys" }, "Keys: ← → PageUp PageDown Home End L. Blue eggs are Hyeonje's, orange Jooyoung's.");
  slider.addEventListener("input", () => go(slider.valueAsNumber));
  viewer.addEventListener("keydown", (event) => {
    const action = actions.find(([keys]) => keys.includes(event.key));
    if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    go(action[2]());
  });
  viewer.tabIndex = 0;
  go(losing);
}

/** @type {HTMLElement[]} */
const viewers = Array.from(document.querySelectorAll(".viewer"));
// The first ones are ready at once. In a long report the rest follow without blocking the page.
viewers.forEach((viewer, index) => (index < 10 ? setUp(viewer) : setTimeout(() => setUp(viewer))));
viewers[0]?.focus({ preventScroll: true });
