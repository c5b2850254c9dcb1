// The clean diagram of a position.

import { cardName, html, inkOf, spoken } from "./dom.js";

/** @import {Diagram, Pile} from "./types.js" */

const USUAL_LENGTH = 9; // cards; longer columns are drawn closer

/** @param {Diagram} diagram */
export function drawDiagram(diagram) {
  const draw = (/** @type {Pile} */ pile) => drawPile(pile, diagram.moving);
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
  return sheet;
}

/** @param {Pile} pile @param {string[]} moving */
function drawPile({ text, words, cards, target }, moving) {
  const told = cards.map((card) => spoken(cardName(card))).join(", ") || "empty";
  const faces = cards.map((card) => {
    const kind = `card ${inkOf(card)} ${moving.includes(card) ? "moving" : ""}`;
    return html("div", { class: kind, "data-card": card }, cardName(card));
  });
  return html(
    "div",
    { class: `pile ${target ? "target" : ""}`, role: "img", "aria-label": `${words}: ${told}` },
    html("span", { class: "pile-name" }, text),
    ...(faces.length ? faces : [html("div", { class: "slot" })]),
  );
}
