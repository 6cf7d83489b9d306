// Steps through an egg game: each word of stage 2, the adjuster's filling, then the swaps of stage 3.
/* global add, drawRing */
/* exported setUpViewer, handleViewerKey */
"use strict";

/**
 * @typedef {object} Game
 * @property {number} n
 * @property {string} words What both sides said after n, in turn.
 * @property {number | null} losing_step The word that lost, from 0.
 * @property {string | null} winning_move Null if the losing word broke a rule.
 * @property {number | null} unsafe_egg
 * @property {number[] | null} ring The egg in each basket after the filling.
 * @property {number[] | null} triple The eggs in order at which stage 3 stops.
 * @property {string} fault Why the game was rejected, or nothing if it was accepted.
 */

/**
 * One word of the dialogue.
 * @typedef {object} Turn
 * @property {string} word
 * @property {"you" | "jooyoung"} player
 * @property {"opening" | "egg" | "shout" | "offence"} kind
 * @property {number} eggsPlaced How many eggs lie in the ring after it.
 */

/** @typedef {Game & { turns: Turn[], baskets: number[], youStarted: boolean }} Match */

/**
 * One picture of the game.
 * @typedef {object} Frame
 * @property {number[]} eggs The egg at each place, from 0; 0 if there is none.
 * @property {Map<number, string>} marks Classes by place.
 * @property {number} focus The place to look at.
 * @property {string} word What to write in the middle of the ring.
 * @property {string} caption
 */

const PLAYER_NAMES = { you: "you", jooyoung: "Jooyoung" };
const LEGEND = [
  ["you", "your egg"],
  ["jooyoung", "Jooyoung's egg"],
  ["adjuster", "filled in by the adjuster"],
  ["current", "this step"],
  ["swapped", "swapped"],
  ["wrong", "losing move, or eggs in order"],
  ["better", "would have won"],
];

/** What each viewer does for a key. @type {Map<Element, Map<string, () => void>>} */
const viewerKeys = new Map();

/** @param {Game} game @returns {Match} */
function readMatch(game) {
  /** @type {number[]} */
  const baskets = [];
  const turns = game.words.split(" ").map((word, step) => {
    /** @type {Turn["kind"]} */
    let kind = "egg";
    if (step === game.losing_step && !game.winning_move) kind = "offence";
    else if (step === 0) kind = "opening";
    else if (word === "orakGo") kind = "shout";
    if (kind === "egg") baskets.push(Number(word));
    if (kind === "opening" && word === "late") baskets.push(1);
    /** @type {Turn["player"]} */
    const player = kind === "offence" || step === 0 || step % 2 === 1 ? "you" : "jooyoung";
    return { word, player, kind, eggsPlaced: baskets.length };
  });
  return { ...game, turns, baskets, youStarted: turns[0].word === "first" };
}

/** @param {Match} match @param {number} egg @returns {"you" | "jooyoung" | "adjuster"} */
function ownerOf(match, egg) {
  if (egg > match.baskets.length) return "adjuster";
  return (egg % 2 === 1) === match.youStarted ? "you" : "jooyoung";
}

/** Whoever shouted or, if nobody did, whoever did not place the last egg. @param {Match} match @returns {Turn["player"]} */
function seekerOf(match) {
  const shout = match.turns.find((turn) => turn.kind === "shout");
  return shout ? shout.player : opponentOf(ownerOf(match, match.n));
}

/** @param {string} player @returns {Turn["player"]} */
function opponentOf(player) {
  return player === "you" ? "jooyoung" : "you";
}

/** "you put", "Jooyoung puts". @param {Turn["player"]} player @param {string} verb @returns {string} */
function does(player, verb) {
  return `${PLAYER_NAMES[player]} ${verb}${player === "you" ? "" : "s"}`;
}

/** @param {string} text @returns {string} */
function sentence(text) {
  return `${text[0].toUpperCase()}${text.slice(1)}.`;
}

/** @param {Match} match @param {Turn} turn @returns {string} */
function describeTurn(match, { word, player, kind, eggsPlaced }) {
  if (kind === "offence") return `You print “${word}”, which breaks a rule. ${sentence(match.fault || "it is not a move")} Jooyoung wins.`;
  if (kind === "shout") return `Stage 2: ${does(player, "shout")} orakGo and ${player === "you" ? "become" : "becomes"} the seeker.`;
  if (word === "first") return "You say first, so egg 1 is yours to place.";
  const placer = kind === "opening" ? "jooyoung" : player;
  const unsafe = eggsPlaced === match.unsafe_egg ? " The position is now unsafe." : "";
  return `Stage 2: ${does(placer, "put")} egg ${eggsPlaced} into basket ${match.baskets[eggsPlaced - 1]}.${unsafe}`;
}

/** @param {Match} match @param {number} step @returns {Frame} */
function turnFrame(match, step) {
  const turn = match.turns[step];
  const eggs = new Array(match.n).fill(0);
  match.baskets.slice(0, turn.eggsPlaced).forEach((basket, index) => (eggs[basket - 1] = index + 1));
  let focus = (match.baskets[turn.eggsPlaced - 1] ?? 1) - 1;
  let caption = describeTurn(match, turn);
  /** @type {Map<number, string>} */
  const marks = new Map();
  const placesEgg = turn.kind === "egg" || (turn.kind === "opening" && turn.word === "late");
  if (placesEgg) marks.set(focus, step === match.losing_step ? "wrong" : "current");
  if (turn.kind === "offence" && /^[1-9]\d*$/.test(turn.word) && Number(turn.word) <= match.n) {
    focus = Number(turn.word) - 1;
    marks.set(focus, "wrong");
  }
  if (step === match.losing_step && match.winning_move) {
    const basket = Number(match.winning_move);
    caption += ` This loses; ${basket ? `basket ${basket}` : match.winning_move} would have won.`;
    if (basket) marks.set(basket - 1, "better");
  }
  if (step === match.turns.length - 1 && !match.ring && turn.kind !== "offence" && match.fault) {
    caption += ` The game stops here. ${sentence(match.fault)}`;
  }
  return { eggs, marks, focus, word: placesEgg ? "" : turn.word, caption };
}

/** @param {Match} match @param {"seeker" | "adjuster"} role @returns {string} */
function nameWinner(match, role) {
  const winner = role === "seeker" ? seekerOf(match) : opponentOf(seekerOf(match));
  if (winner === "you" && match.fault) return `You would have won as the ${role}, but were rejected: ${match.fault}.`;
  return sentence(`${does(winner, "win")} as the ${role}`);
}

/** @param {Match} match @param {number[]} ring @returns {Frame} */
function fillingFrame(match, ring) {
  const adjuster = opponentOf(seekerOf(match));
  const caption =
    match.baskets.length < match.n
      ? `As the adjuster, ${does(adjuster, "fill")} the other baskets as well as they can be filled.`
      : `The ring is full. ${adjuster === "you" ? "You" : "Jooyoung"} placed the last egg, and so became the adjuster.`;
  return { eggs: ring, marks: new Map(), focus: match.baskets[match.baskets.length - 1] - 1, word: "", caption };
}

/** @param {Match} match @param {number[]} ring @param {number} checkedEgg @returns {Frame} */
function checkingFrame(match, ring, checkedEgg) {
  const { n } = match;
  const eggs = ring.slice();
  const placeOf = new Array(n + 1);
  eggs.forEach((egg, place) => (placeOf[egg] = place));
  for (let egg = 1; ; egg++) {
    const focus = placeOf[egg];
    const [before, after] = [(focus + n - 1) % n, (focus + 1) % n];
    const [left, right] = [eggs[before], eggs[after]];
    if (egg === match.triple?.[1]) {
      const marks = new Map([before, focus, after].map((place) => [place, "wrong"]));
      const caption = `Stage 3, egg ${egg}: ${left}, ${egg}, ${right} are in order. ${nameWinner(match, "seeker")}`;
      return { eggs, marks, focus, word: "", caption };
    }
    [eggs[before], eggs[after], placeOf[left], placeOf[right]] = [right, left, after, before];
    if (egg === checkedEgg) {
      const marks = new Map([[before, "swapped"], [focus, "current"], [after, "swapped"]]);
      const end = egg === n ? ` Every step has passed. ${nameWinner(match, "adjuster")}` : "";
      return { eggs, marks, focus, word: "", caption: `Stage 3, egg ${egg}: its neighbours ${left} and ${right} change places.${end}` };
    }
  }
}

/** @param {Match} match @param {number} step @returns {Frame} */
function frameAt(match, step) {
  if (!match.ring || step < match.turns.length) return turnFrame(match, step);
  if (step === match.turns.length) return fillingFrame(match, match.ring);
  return checkingFrame(match, match.ring, step - match.turns.length);
}

/** Whether enough of a viewer's ring is on screen to follow a step. @param {Element} viewer @returns {boolean} */
function isInSight(viewer) {
  const { top, bottom, height } = viewer.children[0].getBoundingClientRect();
  const windowHeight = document.documentElement.clientHeight;
  return Math.min(bottom, windowHeight) - Math.max(top, 0) >= Math.min(height, windowHeight) / 2;
}

/** @param {Element} viewer */
function addLegend(viewer) {
  const legend = add(viewer, "ul", { class: "legend" });
  for (const [name, meaning] of LEGEND) add(legend, "li", { class: name }, meaning);
  add(viewer, "p", { class: "keys" }, "Small numbers are baskets. Keys: ← → PageUp PageDown Home End, and L for the losing move.");
}

/**
 * @param {HTMLElement} viewer
 * @param {(line: number | null) => void} markLine Is told the current line of the dialogue, from 1.
 */
function setUpViewer(viewer, markLine) {
  const match = readMatch(JSON.parse(viewer.dataset.game ?? ""));
  const lastTurn = match.turns.length - 1;
  const last = match.ring ? lastTurn + 1 + (match.triple?.[1] ?? match.n) : lastTurn;
  const losing = match.losing_step ?? lastTurn;
  viewer.insertAdjacentHTML("beforeend", '<svg viewBox="0 0 400 400" aria-hidden="true"></svg>');
  const svg = viewer.children[0];
  const slider = /** @type {HTMLInputElement} */ (add(viewer, "input", { type: "range", min: 0, max: last, "aria-label": "Step" }));
  const controls = add(viewer, "div", { class: "controls" });
  const counter = add(controls, "span", { class: "counter" });
  // Below the buttons, so that they stay in place as it grows.
  const caption = add(viewer, "p", { class: "caption", "aria-live": "polite" });
  let step = losing;
  /** @param {number} wanted */
  const go = (wanted) => {
    step = Math.max(0, Math.min(last, wanted));
    const frame = frameAt(match, step);
    slider.value = String(step);
    caption.textContent = frame.caption;
    counter.textContent = `Step ${step + 1} of ${last + 1}`;
    drawRing(svg, frame, (egg) => ownerOf(match, egg));
    // Line 1 is n.
    markLine(step <= lastTurn ? step + 2 : null);
  };
  const leap = Math.max(2, Math.round(last / 20));
  /** @type {[string, string, () => void][]} The key, the button's label, and what they do. */
  const actions = [
    ["Home", "Start", () => go(0)],
    ["ArrowLeft", "Back", () => go(step - 1)],
    ["ArrowRight", "Next", () => go(step + 1)],
    ["l", match.losing_step === null ? "Last move" : "Losing move", () => go(losing)],
    ["End", "End", () => go(last)],
    ["PageUp", "", () => go(step - leap)],
    ["PageDown", "", () => go(step + leap)],
  ];
  for (const [, label, act] of actions) {
    if (label) add(controls, "button", { type: "button" }, label).addEventListener("click", act);
  }
  viewerKeys.set(viewer, new Map(actions.map(([key, , act]) => [key, act])));
  slider.addEventListener("input", () => go(slider.valueAsNumber));
  addLegend(viewer);
  viewer.tabIndex = 0;
  go(losing);
}

/** Under an input method such as the Korean one, the L key types no Latin letter. @param {KeyboardEvent} event @returns {string} */
function keyOf({ key, code }) {
  if (/^[a-z]$/i.test(key)) return key.toLowerCase();
  return code === "KeyL" ? "l" : key;
}

/**
 * Keys go to the game whose viewer or dialogue has the focus. With the focus nowhere, the keys that
 * do not scroll the page go to the viewer in sight.
 * @param {KeyboardEvent} event
 */
function handleViewerKey(event) {
  const { target } = event;
  if (event.altKey || event.ctrlKey || event.metaKey || !(target instanceof HTMLElement)) return;
  const key = keyOf(event);
  let viewer = target.closest(".evidence")?.querySelector(".viewer");
  if (target === document.body && ["ArrowLeft", "ArrowRight", "l"].includes(key)) {
    viewer = [...viewerKeys.keys()].find((other) => other.checkVisibility() && isInSight(other));
  }
  if (!viewer || !viewerKeys.has(viewer)) return;
  if (!isInSight(viewer)) {
    // A slider that has the focus would move by the browser's own keys.
    if (target instanceof HTMLInputElement && key !== "Tab") {
      event.preventDefault();
      target.blur();
    }
    return;
  }
  const act = viewerKeys.get(viewer)?.get(key);
  if (!act) return;
  event.preventDefault();
  act();
}
