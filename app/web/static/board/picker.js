// The dialog in which the player says which card one is.

import { Dialog } from "../parts/controls.js";
import { html, useState } from "../parts/html.js";
import { cardName, icon, inkOf, SIGNS, worded } from "../parts/words.js";
import { CloseUp } from "./picture.js";

/** @import {Label, Scene} from "../server/types.js" */
/** @typedef {{scene: Scene, labels: Label[], first: Label, title: string}} Picking the arrows lead to the `labels` */

const RANKS = [..."A23456789TJQK"];
const SAME_COLUMN = 0.55; // card widths to either side

/**
 * Returns a picking that starts at that card, or else at a doubtful one. A finger often lands on a neighbour.
 * @param {Scene | null} scene @param {Label} [label]
 * @returns {Picking}
 */
export function pickingIn(scene, label) {
  const first = label ?? scene?.labels.find(({ state }) => state !== "sure" && state !== "safe") ?? scene?.labels[0];
  if (!scene || !first) throw new Error("No card has been found yet, so there is none to correct.");
  return { scene, labels: [...new Set([...scene.labels, first])], first, title: "Which card is this?" };
}

/** Returns the label of a card that is in the game. @param {Scene | null} scene @param {string | null} card */
export const labelOf = (scene, card) =>
  scene?.labels.find((each) => card && each.card === card && each.state !== "stray");

/**
 * `onNamed` is given null for what is not a card.
 * @param {{picking: Picking, picture: import("./picture.js").Picture, onClose: () => void,
 *   onNamed: (label: Label, card: string | null) => void}} props
 */
export function Picker({ picking: { scene, labels, first, title }, picture, onNamed, onClose }) {
  const [subject, setSubject] = useState(first);
  const [rank, setRank] = useState(first.card?.[0] ?? "A");
  const columns = inColumns(labels);
  const show = (/** @type {Label} */ label) => {
    setSubject(label);
    setRank(label.card?.[0] ?? "A");
  };
  const showOtherCard = (/** @type {number} */ by) => {
    const all = columns.flat();
    show(all[(all.indexOf(subject) + by + all.length) % all.length]);
  };
  const showOtherColumn = (/** @type {number} */ by) => {
    const number = columns.findIndex((column) => column.includes(subject));
    const away = (/** @type {Label} */ { at }) => Math.abs(at[1] - subject.at[1]);
    show(columns[(number + by + columns.length) % columns.length].toSorted((a, b) => away(a) - away(b))[0]);
  };
  const settle = (/** @type {string | null} */ card) => {
    onClose();
    onNamed(subject, card);
  };
  const onKeyDown = (/** @type {KeyboardEvent} */ event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    event.stopPropagation(); // the dialog may close, and the table would then take the suit's letter for its own key
    const key = event.key.toUpperCase().replace(/^[01]$/, "T");
    if (RANKS.includes(key)) setRank(key);
    else if (key in SIGNS) settle(rank + key);
    else if (key === "X") settle(null);
    else if (key === "ARROWUP" || key === "ARROWDOWN") showOtherCard(key === "ARROWUP" ? -1 : 1);
    else if (key === "ARROWLEFT" || key === "ARROWRIGHT") showOtherColumn(key === "ARROWLEFT" ? -1 : 1);
    else return;
    event.preventDefault();
  };
  const arrow = (/** @type {number} */ by, /** @type {string} */ sign, /** @type {string} */ words) =>
    labels.length > 1 &&
    html`<button type="button" data-repeats aria-label=${words} title=${words} onClick=${() => showOtherCard(by)}>${icon(sign)}</button>`;
  const ranks = RANKS.map(
    (each) => html`
      <button type="button" autofocus=${each === rank} aria-pressed=${each === rank} onClick=${() => setRank(each)}>
        ${each.replace("T", "10")}
      </button>`,
  );
  const faces = Object.keys(SIGNS).map((suit) => cardButton(rank + suit, () => settle(rank + suit)));
  return html`
    <${Dialog} id="picker" title=${title} aria-describedby="picked" onClose=${onClose} onKeyDown=${onKeyDown}>
      <div class="subject">
        ${arrow(-1, "back", "Show the previous card")}
        <${CloseUp} id="close-up" picture=${picture} scene=${scene} at=${subject.at} across=${1.7} />
        ${arrow(1, "next", "Show the next card")}
        <p id="picked" class="quiet" aria-live="polite">${worded(described(subject))}</p>
      </div>
      <fieldset id="ranks"><legend class="caption">Choose its rank</legend>${ranks}</fieldset>
      <fieldset id="suits"><legend class="caption">Then its suit</legend>${faces}</fieldset>
      <div class="row"><button type="button" onClick=${() => settle(null)}>Not a card</button></div>
      <p class="quiet keys">Or type it, such as <kbd>7</kbd> <kbd>H</kbd>. The arrow keys show other cards.</p>
    <//>`;
}

/** @param {string} card @param {() => void} onClick */
export function cardButton(card, onClick) {
  return html`<button type="button" class="face ${inkOf(card)}" onClick=${onClick}>${worded(cardName(card))}</button>`;
}

/** @param {Label[]} all */
function inColumns(all) {
  /** @type {Label[][]} */
  const found = [];
  for (const label of all.toSorted((a, b) => a.at[1] - b.at[1])) {
    const column = found.find((each) => Math.abs(each[each.length - 1].at[0] - label.at[0]) < SAME_COLUMN);
    if (column) column.push(label);
    else found.push([label]);
  }
  return found.sort((a, b) => a[0].at[0] - b[0].at[0]);
}

/** @param {Label} label */
function described({ card, state }) {
  if (state === "stray") return "I am leaving this one out of the game.";
  if (!card) return "I could not read it.";
  const name = cardName(card);
  return state === "sure" || state === "safe" ? `I read it as the ${name}.` : `It may be the ${name}.`;
}
