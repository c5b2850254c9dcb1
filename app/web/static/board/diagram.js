// The clean diagram of a position.

import { classes, html } from "../parts/html.js";
import { badge, cardName, inkOf, signed, spoken, worded } from "../parts/words.js";

/** @import {Choice, Diagram as Position, Pile, Tone} from "../server/types.js" */
/** @typedef {(card: string | null, place: string) => void} OnTap is given no card for an empty place */

const USUAL_LENGTH = 9; // cards; longer columns are drawn closer
/** @type {Record<Choice["verdict"], Tone>} */
const TONES = { winnable: "legal", lost: "lost", unknown: "unsure" };

/** @param {Choice} choice */
export const verdictOf = ({ verdict, text }) => signed({ tone: TONES[verdict], text });

/**
 * If it `isPlayable`, each card and empty place is a button, and a place's own letter or number presses its last card.
 * @param {{diagram: Position, onTap: OnTap, isPlayable?: boolean, picked?: string}} props
 */
export function Diagram({ diagram, onTap, isPlayable, picked }) {
  const { choices = [], moving } = diagram;
  const drawPile = (/** @type {Pile} */ { place, text, words, cards, target }) => {
    const Face = isPlayable ? "button" : "div";
    const faces = (cards.length ? cards : [null]).map((card, index) => {
      const isLast = index >= cards.length - 1;
      const asButton = isPlayable && {
        type: "button",
        tabindex: picked && !isLast && card !== picked ? -1 : 0,
        "aria-label": card ? null : `${words}, empty`,
        "aria-pressed": card && card === picked,
        "aria-keyshortcuts": isLast ? place.toUpperCase() : null,
      };
      if (!card) return html`<${Face} class="slot" ...${asButton} />`;
      const best = choices.find((choice) => choice.card === card);
      const kind = classes({ card, [inkOf(card)]: true, moving: moving.includes(card), picked: card === picked });
      const name = isPlayable ? worded(cardName(card)) : cardName(card);
      return html`<${Face} class=${kind} data-card=${card} ...${asButton}>${name}${best && badge(TONES[best.verdict])}<//>`;
    });
    const told = cards.map((card) => spoken(cardName(card))).join(", ") || "empty";
    const onClick = (/** @type {{target: HTMLElement}} */ { target }) => onTap(target.dataset.card ?? null, place);
    return html`
      <div class=${classes({ pile: true, target })} data-place=${place} onClick=${onClick}
        role=${isPlayable ? "group" : "img"} aria-label=${isPlayable ? words : `${words}: ${told}`}>
        <span class="pile-name">${text}</span>${faces}
      </div>`;
  };
  const top = [
    html`<div class="cells">${diagram.cells.map(drawPile)}</div>`,
    html`<div class="foundations">${diagram.foundations.map(drawPile)}</div>`,
  ];
  const longest = Math.max(USUAL_LENGTH, ...diagram.columns.map((pile) => pile.cards.length));
  const verdicts = isPlayable ? [] : choices.map((choice) => html`<li>${verdictOf(choice)}</li>`);
  return html`
    <div id="diagram" data-repeats>
      <div class="sheet" style=${{ "--longest": longest }}>
        <div class="diagram ${diagram.tone}" role="group" aria-label="Diagram of the game">
          ${diagram.foundations_first ? top.reverse() : top}
          <div class="columns">${diagram.columns.map(drawPile)}</div>
        </div>
        ${verdicts.length > 0 && html`<ul class="lines verdicts">${verdicts}</ul>`}
      </div>
    </div>`;
}
