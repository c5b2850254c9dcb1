// The dialog in which the player says which card one is.

import { cardName, find, html, inkOf, SIGNS, spoken, worded } from "./dom.js";
import { drawCloseUp, labels } from "./stage.js";

/** @import {Label} from "./types.js" */
/** @typedef {(label: Label, card: string | null) => void} OnNamed null says that it is not a card */

const RANKS = [..."A23456789TJQK"];
const SAME_COLUMN = 0.55; // card widths to either side
const dialog = find("#picker", HTMLDialogElement);
const [previous, next] = [find("#pick-previous"), find("#pick-next")];

/** @type {Label[][]} */
let columns = []; // the cards that the arrows lead to, from left to right
/** @type {Label} */
let subject;
let rank = "A";
/** @type {OnNamed} */
let onNamed = () => {};

const rankButtons = RANKS.map((each) => {
  const button = html("button", { type: "button" }, each.replace("T", "10"));
  button.addEventListener("click", () => chooseRank(each));
  return button;
});
const suitButtons = Object.keys(SIGNS).map((suit) => {
  const button = html("button", { type: "button", class: `face ${inkOf(`A${suit}`)}`, "data-suit": suit });
  button.addEventListener("click", () => settle(rank + suit));
  return button;
});
find("#ranks").append(...rankButtons);
find("#suits").append(...suitButtons);
find("#not-a-card").addEventListener("click", () => settle(null));
previous.addEventListener("click", () => showOtherCard(-1));
next.addEventListener("click", () => showOtherCard(1));
dialog.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  event.stopPropagation(); // the dialog may close, and the table would then take the suit's letter for its own key
  const key = event.key.toUpperCase().replace(/^[01]$/, "T");
  if (RANKS.includes(key)) chooseRank(key);
  else if (key in SIGNS) settle(rank + key);
  else if (key === "X") settle(null);
  else if (key === "ARROWUP" || key === "ARROWDOWN") showOtherCard(key === "ARROWUP" ? -1 : 1);
  else if (key === "ARROWLEFT" || key === "ARROWRIGHT") showOtherColumn(key === "ARROWLEFT" ? -1 : 1);
  else return;
  event.preventDefault();
});

/**
 * Asks for the name of a card on the picture. A finger often lands on a neighbour, so the player can move on from it.
 * @param {Label | undefined} label with none, the dialog starts at a doubtful card
 * @param {OnNamed} then
 */
export function openPicker(label, then) {
  columns = inColumns(label && !labels().includes(label) ? [...labels(), label] : labels());
  const all = columns.flat();
  if (!all.length) throw new Error("No card has been found yet, so there is none to correct.");
  open("Which card is this?", label ?? all.find(({ state }) => state !== "sure" && state !== "safe") ?? all[0], then);
}

/**
 * Asks for the name of one card, and of no other.
 * @param {string} words such as "the card on the K♣"
 * @param {Label} label
 * @param {OnNamed} then
 */
export function openPickerFor(words, label, then) {
  columns = [[label]];
  open(`Which is ${words}?`, label, then);
}

/** @param {string} title @param {Label} label @param {OnNamed} then */
function open(title, label, then) {
  onNamed = then;
  find("#picker-title").replaceChildren(...worded(title));
  previous.hidden = next.hidden = columns.flat().length < 2;
  show(label);
  dialog.showModal();
  rankButtons[RANKS.indexOf(rank)].focus();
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

/** @param {number} by */
function showOtherCard(by) {
  const all = columns.flat();
  show(all[(all.indexOf(subject) + by + all.length) % all.length]);
}

/** @param {number} by */
function showOtherColumn(by) {
  const number = columns.findIndex((column) => column.includes(subject));
  const away = (/** @type {Label} */ { at }) => Math.abs(at[1] - subject.at[1]);
  show(columns[(number + by + columns.length) % columns.length].toSorted((a, b) => away(a) - away(b))[0]);
}

/** @param {Label} label */
function show(label) {
  subject = label;
  drawCloseUp(find("#close-up", HTMLCanvasElement), label.at);
  find("#picked").replaceChildren(...worded(described(label)));
  chooseRank(label.card?.[0] ?? "A");
}

/** @param {Label} label */
function described({ card, state }) {
  if (state === "stray") return "I am leaving this one out of the game.";
  if (!card) return "I could not read it.";
  const name = cardName(card);
  return state === "sure" || state === "safe" ? `I read it as the ${name}.` : `It may be the ${name}.`;
}

/** @param {string} chosen */
function chooseRank(chosen) {
  rank = chosen;
  for (const [index, button] of rankButtons.entries())
    button.setAttribute("aria-pressed", String(RANKS[index] === rank));
  for (const button of suitButtons) {
    button.textContent = cardName(rank + button.dataset.suit);
    button.setAttribute("aria-label", spoken(button.textContent));
  }
}

/** @param {string | null} card */
function settle(card) {
  dialog.close();
  onNamed(subject, card);
}
