// The page of settings and house rules.

import { alertOf, find, findAll, redraw } from "./dom.js";
import { request, sleep } from "./server.js";

/** @import {State} from "./types.js" */

// In milliseconds.
const PATIENCE = 8000;
const STATE_DELAY = 1000; // by which the new state may follow the answer to a command

const switches = /** @type {HTMLInputElement[]} */ (findAll("[data-switch]"));
const cells = find("[name=cells]", HTMLSelectElement);
const [relaxed, fromFoundation] = ["relaxed", "from_foundation"].map((name) =>
  find(`[name=${name}]`, HTMLInputElement),
);
/** @type {State | null} */
let newest = null;
let unanswered = 0; // changes that are on their way; a state from before one must not undo the tap

export function prepareSettings() {
  for (const box of switches) box.addEventListener("change", () => save({ do: "press", action: box.dataset.switch }));
  find("#rules").addEventListener("change", () => {
    const rules = { cells: Number(cells.value), relaxed: relaxed.checked, from_foundation: fromFoundation.checked };
    save({ do: "set-rules", rules });
  });
  const labelAll = find("#label-all", HTMLInputElement);
  labelAll.checked = localStorage.getItem("label-all") === "true";
  labelAll.addEventListener("change", () => localStorage.setItem("label-all", String(labelAll.checked)));
  find("#shut-phones").addEventListener("click", () => request("phones", { method: "DELETE" }).catch(alertOf));
}

/** Sends a change, and then shows what is really in force, whether or not the change arrived. @param {object} command */
async function save(command) {
  unanswered += 1;
  alertOf();
  try {
    await request("command", { method: "POST", body: JSON.stringify(command), signal: AbortSignal.timeout(PATIENCE) });
    await sleep(STATE_DELAY);
  } catch (error) {
    alertOf(`I could not change that. ${error instanceof Error ? error.message : error}`);
  }
  unanswered -= 1;
  if (newest) showSettings(newest);
}

/** @param {State} state */
export function showSettings(state) {
  const {
    view,
    rules,
    network: { is_open: welcome },
  } = state;
  newest = state;
  if (unanswered) return;
  for (const box of switches) {
    box.checked = view.switched_on.includes(box.dataset.switch ?? "") !== "inverted" in box.dataset;
  }
  if (cells.value !== String(rules.cells)) cells.value = String(rules.cells); // or an open list would jump
  relaxed.checked = rules.relaxed;
  fromFoundation.checked = rules.from_foundation;
  find("#shut-phones").hidden = !welcome;
  const note = welcome ? "Paired devices can join, and any that scans the code." : "Nothing is open to the network.";
  redraw(find("#phones-note"), note, () => [note]);
}
