// Draws one frame of an egg game into an SVG of 400 by 400.
/* global add */
/* exported drawRing */
"use strict";

/** Above this, the ring is an overview and only the baskets that matter are drawn. */
const LARGEST_WHOLE_RING = 44;
const CENTRE = 200;

/** @typedef {(place: number, at: number[], radius: number, labelAt: number[]) => void} DrawBasket */

/** @param {number} turn The part of a whole turn, clockwise from the top. @param {number} radius @returns {number[]} */
function point(turn, radius) {
  return [CENTRE + radius * Math.sin(2 * Math.PI * turn), CENTRE - radius * Math.cos(2 * Math.PI * turn)];
}

/** @param {Element} svg @param {Frame} frame @param {(egg: number) => string} ownerOfEgg */
function drawRing(svg, frame, ownerOfEgg) {
  const n = frame.eggs.length;
  /** @type {DrawBasket} */
  const basket = (place, [x, y], radius, [labelX, labelY]) => {
    const egg = frame.eggs[place];
    const classes = `${egg ? ownerOfEgg(egg) : ""} ${frame.marks.get(place) ?? ""}`;
    add(svg, "circle", { cx: x, cy: y, r: radius, class: classes, "data-basket": place + 1 });
    add(svg, "text", { x, y, "font-size": Math.min(radius, (3 * radius) / String(n).length) }, egg ? String(egg) : "");
    add(svg, "text", { x: labelX, y: labelY, class: "place", "font-size": 12 }, String(place + 1));
  };
  svg.replaceChildren();
  if (n <= LARGEST_WHOLE_RING) {
    const radius = Math.min(26, 440 / n);
    add(svg, "circle", { cx: CENTRE, cy: CENTRE, r: 150, class: "track" });
    frame.eggs.forEach((_, place) => basket(place, point(place / n, 150), radius, point(place / n, 162 + radius)));
  } else {
    drawOverview(svg, frame);
    drawCloseUps(svg, frame, basket);
  }
  if (frame.word) {
    const size = Math.min(30, 300 / frame.word.length);
    add(svg, "text", { x: CENTRE, y: n <= LARGEST_WHOLE_RING ? CENTRE : 80, class: "word", "font-size": size }, frame.word);
  }
}

/** @param {Frame} frame @returns {number | undefined} */
function winningPlace({ marks }) {
  return [...marks.keys()].find((place) => marks.get(place) === "better");
}

/** How full each part of a large ring is, with pointers to the baskets that matter. @param {Element} svg @param {Frame} frame */
function drawOverview(svg, frame) {
  const n = frame.eggs.length;
  /** @type {(turn: number, inner: number, outer: number, attributes: Record<string, string | number>) => void} */
  const spoke = (turn, inner, outer, attributes) => {
    const [[x1, y1], [x2, y2]] = [point(turn, inner), point(turn, outer)];
    add(svg, "line", { x1, y1, x2, y2, ...attributes });
  };
  const sectors = Math.min(n, 240);
  for (let sector = 0; sector < sectors; sector++) {
    const part = frame.eggs.slice(Math.floor((sector * n) / sectors), Math.floor(((sector + 1) * n) / sectors));
    spoke(sector / sectors, 176, 190, { class: "filled", opacity: 0.12 + (0.88 * part.filter(Boolean).length) / part.length });
  }
  spoke(frame.focus / n, 160, 198, { class: `pointer ${frame.marks.get(frame.focus) ?? ""}` });
  const winning = winningPlace(frame);
  if (winning !== undefined) spoke(winning / n, 160, 198, { class: "pointer better" });
}

/**
 * The baskets around the focus and, if it is not among them, those around the winning basket.
 * @param {Element} svg @param {Frame} frame @param {DrawBasket} basket
 */
function drawCloseUps(svg, frame, basket) {
  const n = frame.eggs.length;
  const reach = 3;
  /** @type {(middle: number, y: number, title: string) => void} */
  const strip = (middle, y, title) => {
    add(svg, "text", { x: CENTRE, y: y - 34, class: "place", "font-size": 13 }, title);
    for (let offset = -reach; offset <= reach; offset++) {
      const x = CENTRE + 43 * offset;
      basket((middle + offset + n) % n, [x, y], 19, [x, y + 31]);
    }
  };
  const winning = winningPlace(frame) ?? frame.focus;
  const distance = Math.abs(winning - frame.focus);
  const isFar = Math.min(distance, n - distance) > reach;
  strip(frame.focus, isFar ? 152 : CENTRE, `around basket ${frame.focus + 1} of ${n}`);
  if (isFar) strip(winning, 248, `basket ${winning + 1} would have won`);
}
