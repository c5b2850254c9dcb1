// Labels, outlines and arrows as vectors over the picture.

import { inkOf, svg } from "./dom.js";
import { CARD_HEIGHT, indexOf, RING, ringCentre } from "./geometry.js";

/** @import {Arrow, Label, Outline, Point, Scene} from "./types.js" */
/** @typedef {(point: Point) => Point} Projection from the table to the stage's pixels */

// All in card widths.
const LABEL_AT = [0.12, -0.56]; // from a card's centre: in the strip that shows, and clear of the index
const NAME_AT = -CARD_HEIGHT / 2 - 0.17; // from a place's centre: just beyond its far edge

/**
 * @param {Scene} scene
 * @param {Projection} project
 * @param {boolean} labelAll otherwise a card that is read surely goes without
 */
export function drawOverlay(scene, project, labelAll) {
  const [x, y] = scene.labels[0]?.at ?? [0, 0];
  const pen = new Pen(project, distance(project([x - 0.5, y]), project([x + 0.5, y])));
  // Cards are hidden by a hand at every move, which is worth a label only when something is amiss.
  const quiet = scene.rings.length ? ["sure"] : ["sure", "unseen"];
  return [
    ...scene.outlines.flatMap((outline) => pen.place(outline)),
    ...scene.destinations.map((at) => pen.frame(at, at, "destination", pen.line)),
    ...scene.destinations.map((at) => pen.tag("here", at, "legal")),
    ...scene.labels.flatMap((label) => (labelAll || !quiet.includes(label.state) ? pen.label(label) : [])),
    ...scene.rings.flatMap((at) => pen.ring(at)),
    ...(scene.arrow ? pen.arrow(scene.arrow) : []),
  ];
}

/** @param {Point} a @param {Point} b */
function distance(a, b) {
  return Math.hypot(a[0] - b[0], a[1] - b[1]);
}

class Pen {
  /** @param {Projection} project @param {number} cardWidth in the stage's pixels */
  constructor(project, cardWidth) {
    this.project = project;
    this.cardWidth = cardWidth;
    this.textSize = Math.min(Math.max(cardWidth * 0.19, 8.5), 20);
    this.line = Math.min(Math.max(cardWidth * 0.055, 2.5), 8);
  }

  /** @param {Outline} outline */
  place({ at, text, known, empty, lit }) {
    const kind = `place ${known ? "" : "proposed"} ${empty ? "empty" : ""} ${lit ? "lit" : ""}`;
    return [
      this.frame(at, at, kind, lit ? this.line : 1.25, !empty),
      this.tag(text, [at[0], at[1] + NAME_AT], lit ? "hint" : "name", lit ? 1.25 : 1),
    ];
  }

  /** @param {Label} label */
  label({ at, card, state, text }) {
    const kind = { sure: `read ${card && inkOf(card)}`, safe: "legal", stray: "name" }[/** @type {string} */ (state)];
    const tag = this.tag(text, [at[0] + LABEL_AT[0], at[1] + LABEL_AT[1]], kind ?? "unsure");
    if (state === "stray") return [this.frame(at, at, "stray", this.line / 2), tag];
    return state === "unread" ? [...this.ring(indexOf(at)), tag] : [tag];
  }

  /** @param {Point} index */
  ring(index) {
    const [cx, cy] = this.project(ringCentre(index));
    return this.haloed(
      svg("circle", { cx, cy, r: Math.max(RING * this.cardWidth, 11), class: "stroke unsure ring" }),
      Math.max(this.line * 0.8, 3.5),
    );
  }

  /** @param {Arrow} arrow */
  arrow({ tone, cards, to }) {
    const [first, last] = [cards[0], cards[cards.length - 1]];
    const shapes = this.haloed(this.frame(first, last, `stroke ${tone}`, this.line), this.line);
    if (to) {
      const middle = /** @type {Point} */ ([(first[0] + last[0]) / 2, (first[1] + last[1]) / 2]);
      shapes.unshift(this.frame(to, to, `landing ${tone}`, this.line * 0.6));
      shapes.push(...this.haloed(this.bow(this.project(middle), this.project(to), tone), this.line * 1.35));
    }
    if (tone !== "hint") {
      const [x, y] = this.project([last[0] + 0.5, last[1] + CARD_HEIGHT / 2]);
      const r = this.textSize * 1.15;
      const box = { x: x - r * 0.7, y: y - r * 0.7, width: r * 1.4, height: r * 1.4 };
      shapes.push(svg("circle", { cx: x, cy: y, r, class: `seal ${tone}` }));
      shapes.push(svg("use", { href: `#i-${tone}`, ...box, class: "sign" }));
    }
    return shapes;
  }

  /** Returns a curved arrow, which is easier to follow across rows of cards. @param {Point} from @param {Point} to @param {string} tone */
  bow([x0, y0], [x1, y1], tone) {
    const bend = x1 >= x0 ? -0.16 : 0.16;
    const [cx, cy] = [(x0 + x1) / 2 + (y1 - y0) * bend, (y0 + y1) / 2 - (x1 - x0) * bend];
    const back = Math.atan2(cy - y1, cx - x1);
    const barb = (/** @type {number} */ turn) =>
      `${x1 + Math.cos(back + turn) * this.line * 4.5} ${y1 + Math.sin(back + turn) * this.line * 4.5}`;
    const d = `M${x0} ${y0}Q${cx} ${cy} ${x1} ${y1}M${barb(0.55)}L${x1} ${y1}L${barb(-0.55)}`;
    return svg("path", { d, class: `stroke way ${tone}` });
  }

  /**
   * Returns a frame around the cards from one centre to another.
   * @param {Point} far @param {Point} near @param {string} kind @param {number} width
   * @param {boolean} open at the near edge, where a column's cards run on
   */
  frame(far, near, kind, width, open = false) {
    const [across, along] = [0.54, CARD_HEIGHT / 2 + 0.04];
    const foot = open ? far[1] - along + 0.3 : near[1] + along;
    /** @type {Point[]} */
    const corners = [
      [near[0] - across, foot],
      [far[0] - across, far[1] - along],
      [far[0] + across, far[1] - along],
      [near[0] + across, foot],
    ];
    const d = `M${corners.map((corner) => this.project(corner).join(" ")).join("L")}${open ? "" : "Z"}`;
    return svg("path", { d, class: kind, "stroke-width": width });
  }

  /** Gives a shape a white edge, so that it shows on any table. @param {SVGElement} shape @param {number} width */
  haloed(shape, width) {
    const halo = /** @type {SVGElement} */ (shape.cloneNode());
    halo.setAttribute("class", "halo");
    halo.setAttribute("stroke-width", String(width + 3));
    shape.setAttribute("stroke-width", String(width));
    return [halo, shape];
  }

  /** @param {string} text @param {Point} at @param {string} kind */
  tag(text, at, kind, scale = 1) {
    const [x, y] = this.project(at);
    const size = this.textSize * scale;
    const [width, height] = [size * (text.length * (/[♣♦♥♠]/.test(text) ? 0.7 : 0.56) + 0.66), size * 1.3];
    return svg(
      "g",
      { class: `tag ${kind}`, transform: `translate(${x} ${y})` },
      svg("rect", { x: -width / 2, y: -height / 2, width, height, rx: size * 0.4 }),
      svg("text", { y: size * 0.35, "font-size": size }, text),
    );
  }
}
