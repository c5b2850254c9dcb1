// The page of settings and house rules.

import { alertOf, find, findAll, redraw } from "./dom.js";
import { request, send } from "./server.js";

/** @import {State} from "./types.js" */

const switches = /** @type {HTMLInputElement[]} */ (findAll("[data-switch]"));
const cells = find("[name=cells]", HTMLSelectElement);
const [relaxed, fromFoundation] = ["relaxed", "from_foundation"].map((name) =>
  find(`[name=${name}]`, HTMLInputElement),
);
let lastShown = "";

export function prepareSettings() {
  for (const box of switches) {
    box.addEventListener("change", () => send("command", { do: "press", action: box.dataset.switch }).catch(alertOf));
  }
  find("#rules").addEventListener("change", () => {
    const rules = { cells: Number(cells.value), relaxed: relaxed.checked, from_foundation: fromFoundation.checked };
    send("command", { do: "set-rules", rules }).catch(alertOf);
  });
  const labelAll = find("#label-all", HTMLInputElement);
  labelAll.checked = localStorage.getItem("label-all") === "true";
  labelAll.addEventListener("change", () => localStorage.setItem("label-all", String(labelAll.checked)));
  find("#shut-phones").addEventListener("click", () => request("phones", { method: "DELETE" }).catch(alertOf));
}

/** @param {State} state */
export function showSettings({ view, rules, phones_welcome: welcome }) {
  // States keep coming while a game is filmed, and one that was on its way must not undo a tap.
  const shown = JSON.stringify([view.switched_on, rules, welcome]);
  if (shown === lastShown) return;
  lastShown = shown;
  for (const box of switches) {
    box.checked = view.switched_on.includes(box.dataset.switch ?? "") !== "inverted" in box.dataset;
  }
  cells.value = String(rules.cells);
  relaxed.checked = rules.relaxed;
  fromFoundation.checked = rules.from_foundation;
  find("#shut-phones").hidden = !welcome;
  const note = welcome ? "One that has scanned the code can join." : "Nothing is open to the network.";
  redraw(find("#phones-note"), note, () => [note]);
}
