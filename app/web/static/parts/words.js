// Cards, signs and lines of text, as every page shows them.

import { html } from "./html.js";

/** @import {Figure, Line} from "../server/types.js" */

/** @type {Record<string, string>} */
export const SIGNS = { C: "♣", D: "♦", H: "♥", S: "♠" };
/** @type {Record<string, string>} */
const NAMES = { "♣": "clubs", "♦": "diamonds", "♥": "hearts", "♠": "spades" };
/** @type {Record<string, string>} */
const RANK_NAMES = { A: "ace", J: "jack", Q: "queen", K: "king" };

/** Returns `10♥` for `TH`. @param {string} card */
export const cardName = (card) => card[0].replace("T", "10") + SIGNS[card[1]];

/** Returns the class that gives a card its colour. @param {string} card */
export const inkOf = (card) => NAMES[SIGNS[card[1]]];

/** Returns "queen of hearts" for `Q♥`. @param {string} name */
export function spoken(name) {
  const rank = name.slice(0, -1);
  return `${RANK_NAMES[rank] ?? rank} of ${NAMES[name.slice(-1)]}`;
}

/** Names the cards in a text for screen readers, which would call ♥ "black heart suit". @param {string} text */
export function worded(text) {
  const parts = text.split(/((?:10|[2-9AJQK])[♣♦♥♠])/);
  return parts.map((part, at) => (at % 2 ? html`<span role="img" aria-label=${spoken(part)}>${part}</span>` : part));
}

/** @param {string} name of a symbol in index.html */
export const icon = (name) => html`<svg class="icon" aria-hidden="true"><use href="#i-${name}" /></svg>`;

/** Returns the sign of a tone, so that nothing is told by colour alone. @param {string} tone */
export function badge(tone) {
  const name = { legal: "good", illegal: "illegal", lost: "warning" }[tone];
  return html`<span class="badge ${tone}" role=${name && "img"} aria-label=${name}>${icon(tone)}</span>`;
}

/** @param {Line} line */
export const signed = ({ tone, text }) => html`${badge(tone)}<span>${worded(text)}</span>`;

/** @param {Figure[]} figures */
export function figureList(figures) {
  const items = figures.map(({ name, value }) => html`<div><dt>${name}</dt><dd>${value}</dd></div>`);
  return html`<dl class="figures">${items}</dl>`;
}
