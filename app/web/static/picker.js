// The dialog in which the player says which card one is.

import { cardName, find, html, inkOf, SIGNS, spoken } from "./dom.js";
import { drawCloseUp, labels } from "./stage.js";

/** @import {Label} from "./types.js" */

const RANKS = [..."A23456789TJQK"];
const dialog = find("#picker", HTMLDialogElement);
const subject = find("#picked", HTMLSelectElement);

/** @type {Label[]} */
let choices = [];
let rank = "A";
/** @type {(label: Label, card: string | null) => void} */
let correct = () => {};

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
subject.addEventListener("change", showSubject);
dialog.addEventListener("keydown", (event) => {
  if (event.target === subject || event.ctrlKey || event.metaKey || event.altKey) return;
  event.stopPropagation(); // the dialog may close, and the table would then take the suit's letter for its own key
  const key = event.key.toUpperCase().replace(/^[01]$/, "T");
  if (RANKS.includes(key)) chooseRank(key);
  else if (key in SIGNS) settle(rank + key);
  else if (key === "X") settle(null);
});

/**
 * @param {Label | undefined} label with none, the player chooses from a list that has the doubtful cards first
 * @param {(label: Label, card: string | null) => void} onCorrect null says that it is not a card
 */
export function openPicker(label, onCorrect) {
  const isSure = (/** @type {Label} */ { state }) => Number(state === "sure" || state === "safe");
  choices = [...labels()].sort((a, b) => isSure(a) - isSure(b) || a.at[0] - b.at[0]);
  if (label && !choices.includes(label)) choices.unshift(label);
  if (!choices.length) throw new Error("No card has been found yet, so there is none to correct.");
  correct = onCorrect;
  subject.replaceChildren(...choices.map((each) => html("option", {}, described(each))));
  subject.selectedIndex = label ? choices.indexOf(label) : 0;
  showSubject();
  dialog.showModal();
  (label ? rankButtons[RANKS.indexOf(rank)] : subject).focus();
}

/** @param {Label} label */
function described({ card, state }) {
  const note = { doubtful: ", doubtful", unseen: ", hidden", stray: ", ignored" }[/** @type {string} */ (state)];
  return (card ? spoken(cardName(card)) : "unread card") + (note ?? "");
}

function showSubject() {
  const { at, card } = choices[subject.selectedIndex];
  drawCloseUp(find("#close-up", HTMLCanvasElement), at);
  chooseRank(card?.[0] ?? "A");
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
  correct(choices[subject.selectedIndex], card);
}
