// The dialog that begins a game: shuffled, or a Microsoft deal by its level or its number.

import { answerTo } from "./controls.js";
import { find } from "./dom.js";
import { request, send } from "./server.js";

/** @import {View} from "./types.js" */

const level = find("#deal-level", HTMLSelectElement);
const number = find("#deal-number", HTMLInputElement);

/** @param {View | undefined} view */
export async function newGame(view) {
  level.value = number.value = "";
  // A deal is chosen in one way only, so each field clears the other.
  level.onchange = () => {
    number.value = "";
  };
  number.oninput = () => {
    level.value = "";
  };
  find("#gives-up").hidden = !view?.offered.includes("give-up");
  if (await answerTo(find("#new-game", HTMLDialogElement))) {
    await send("command", { do: "new-game", deal: await chosenDeal() });
  }
}

/** Returns the deal's number, or null for a shuffled deal. @returns {Promise<number | null>} */
async function chosenDeal() {
  if (level.value) return (await request(`deal?level=${encodeURIComponent(level.value)}`)).json();
  return number.value ? number.valueAsNumber : null;
}
