// Labels, outlines and arrows as vectors over the picture.

import { classes, html } from "../parts/html.js";
import { inkOf } from "../parts/words.js";
import { CARD_HEIGHT, indexOf, RING, ringCentre } from "./geometry.js";

/** @import {Arrow, Label, Outline, Point, Scene} from "../server/types.js" */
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
    ...scene.destinations.map((at) => stroked(pen.frame(at, at), "destination", pen.line)),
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
    const kind = classes({ place: true, proposed: !known, empty, lit });
    return [
      stroked(this.frame(at, at, !empty), kind, lit ? this.line : 1.25),
      this.tag(text, [at[0], at[1] + NAME_AT], lit ? "hint" : "name", lit ? 1.25 : 1),
    ];
  }

  /** @param {Label} label */
  label({ at, card, state, text }) {
    const kind = { sure: `read ${card && inkOf(card)}`, safe: "legal", stray: "name" }[/** @type {string} */ (state)];
    const tag = this.tag(text, [at[0] + LABEL_AT[0], at[1] + LABEL_AT[1]], kind ?? "unsure");
    if (state === "stray") return [stroked(this.frame(at, at), "stray", this.line / 2), tag];
    return state === "unread" ? [...this.ring(indexOf(at)), tag] : [tag];
  }

  /** @param {Point} index */
  ring(index) {
    const [[x, y], r] = [this.project(ringCentre(index)), Math.max(RING * this.cardWidth, 11)];
    const circle = `M${x - r} ${y}a${r} ${r} 0 0 0 ${2 * r} 0a${r} ${r} 0 0 0 ${-2 * r} 0`;
    return haloed(circle, "unsure ring", Math.max(this.line * 0.8, 3.5));
  }

  /** @param {Arrow} arrow */
  arrow({ tone, cards, to }) {
    const [first, last] = [cards[0], cards[cards.length - 1]];
    const middle = this.project([(first[0] + last[0]) / 2, (first[1] + last[1]) / 2]);
    const [[x, y], r] = [this.project([last[0] + 0.5, last[1] + CARD_HEIGHT / 2]), this.textSize * 1.15];
    const seal = html`
      <circle class="seal ${tone}" cx=${x} cy=${y} r=${r} />
      <use class="sign" href="#i-${tone}" x=${x - r * 0.7} y=${y - r * 0.7} width=${r * 1.4} height=${r * 1.4} />`;
    return [
      to && stroked(this.frame(to, to), `landing ${tone}`, this.line * 0.6),
      haloed(this.frame(first, last), tone, this.line),
      to && haloed(this.bow(middle, this.project(to)), `way ${tone}`, this.line * 1.35),
      tone !== "hint" && seal,
    ];
  }

  /** Returns the path of a curved arrow, which is easier to follow across rows of cards. @param {Point} from @param {Point} to */
  bow([x0, y0], [x1, y1]) {
    const bend = x1 >= x0 ? -0.16 : 0.16;
    const [cx, cy] = [(x0 + x1) / 2 + (y1 - y0) * bend, (y0 + y1) / 2 - (x1 - x0) * bend];
    const back = Math.atan2(cy - y1, cx - x1);
    const barb = (/** @type {number} */ turn) =>
      `${x1 + Math.cos(back + turn) * this.line * 4.5} ${y1 + Math.sin(back + turn) * this.line * 4.5}`;
    return `M${x0} ${y0}Q${cx} ${cy} ${x1} ${y1}M${barb(0.55)}L${x1} ${y1}L${barb(-0.55)}`;
  }

  /**
   * Returns the path of a frame around the cards from one centre to another.
   * @param {Point} far @param {Point} near
   * @param {boolean} open at the near edge, where a column's cards run on
   */
  frame(far, near, open = false) {
    const [across, along] = [0.54, CARD_HEIGHT / 2 + 0.04];
    const foot = open ? far[1] - along + 0.3 : near[1] + along;
    /** @type {Point[]} */
    const corners = [
      [near[0] - across, foot],
      [far[0] - across, far[1] - along],
      [far[0] + across, far[1] - along],
      [near[0] + across, foot],
    ];
    return `M${corners.map((corner) => this.project(corner).join(" ")).join("L")}${open ? "" : "Z"}`;
  }

  /** @param {string} text @param {Point} at @param {string} kind */
  tag(text, at, kind, scale = 1) {
    const [x, y] = this.project(at);
    const size = this.textSize * scale;
    const [width, height] = [size * (text.length * (/[♣♦♥♠]/.test(text) ? 0.7 : 0.56) + 0.66), size * 1.3];
    return html`
      <g class="tag ${kind}" transform="translate(${x} ${y})">
        <rect x=${-width / 2} y=${-height / 2} width=${width} height=${height} rx=${size * 0.4} />
        <text y=${size * 0.35} font-size=${size}>${text}</text>
      </g>`;
  }
}

/** @param {string} path @param {string} kind @param {number} width */
const stroked = (path, kind, width) => html`<path d=${path} class=${kind} stroke-width=${width} />`;

/** Gives a line a white edge, so that it shows on any table. @param {string} path @param {string} kind @param {number} width */
const haloed = (path, kind, width) => [stroked(path, "halo", width + 3), stroked(path, `stroke ${kind}`, width)];
