// The clean diagram of a position.

import { badge, cardName, html, inkOf, lineItem, spoken } from "./dom.js";

/** @import {Diagram, Pile, Tone} from "./types.js" */
/** @typedef {{card: string, target: string, verdict: "winnable" | "lost" | "unknown", text: string}} Choice */

const USUAL_LENGTH = 9; // cards; longer columns are drawn closer
/** @type {Record<Choice["verdict"], Tone>} */
const TONES = { winnable: "legal", lost: "lost", unknown: "unsure" };

/** @param {Diagram & {choices?: Choice[]}} diagram with its legal moves, the best first, if they are to be marked */
export function drawDiagram(diagram) {
  const { choices = [] } = diagram;
  const draw = (/** @type {Pile} */ pile) => drawPile(pile, diagram.moving, choices);
  const cells = html("div", { class: "cells" }, ...diagram.cells.map(draw));
  const foundations = html("div", { class: "foundations" }, ...diagram.foundations.map(draw));
  const element = html(
    "div",
    { class: `diagram ${diagram.tone}`, role: "group", "aria-label": "Diagram of the game" },
    ...(diagram.foundations_first ? [foundations, cells] : [cells, foundations]),
    html("div", { class: "columns" }, ...diagram.columns.map(draw)),
  );
  const longest = Math.max(USUAL_LENGTH, ...diagram.columns.map((pile) => pile.cards.length));
  const sheet = html("div", { class: "sheet" }, element);
  sheet.style.setProperty("--longest", String(longest));
  if (choices.length) sheet.append(html("ul", { class: "lines verdicts" }, ...choices.map(verdictLine)));
  return sheet;
}

/** @param {Choice} choice */
export function verdictLine({ verdict, text }) {
  return lineItem({ tone: TONES[verdict], text });
}

/** @param {Pile} pile @param {string[]} moving @param {Choice[]} choices */
function drawPile({ place, text, words, cards, target }, moving, choices) {
  const told = cards.map((card) => spoken(cardName(card))).join(", ") || "empty";
  const faces = cards.map((card) => {
    const kind = `card ${inkOf(card)} ${moving.includes(card) ? "moving" : ""}`;
    const best = choices.find((choice) => choice.card === card);
    return html("div", { class: kind, "data-card": card }, cardName(card), best ? badge(TONES[best.verdict]) : "");
  });
  return html(
    "div",
    { class: `pile ${target ? "target" : ""}`, "data-place": place, role: "img", "aria-label": `${words}: ${told}` },
    html("span", { class: "pile-name" }, text),
    ...(faces.length ? faces : [html("div", { class: "slot" })]),
  );
}
