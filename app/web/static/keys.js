// The keyboard. A key only ever presses the button that names it in `aria-keyshortcuts`, or says why it cannot.

import { find, findAll, html } from "./dom.js";
import { toast } from "./notices.js";
import { step } from "./slides.js";

/** @type {Record<string, number>} */
const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1, Home: -Infinity, End: Infinity };
const board = find("#board");

export function prepareKeys() {
  for (const button of findAll(".menu [aria-keyshortcuts]")) {
    button.append(html("kbd", { "aria-hidden": "true" }, button.getAttribute("aria-keyshortcuts") ?? ""));
  }
  addEventListener("keydown", onKey);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { key, target } = event;
  if (board.hidden || event.ctrlKey || event.metaKey || event.altKey) return;
  if (!(target instanceof Element) || document.querySelector("dialog[open]:not(#menu)")) return;
  if (target.matches("input, select") || (["Enter", " "].includes(key) && target.matches("button, a, summary"))) return;
  const { mode = "" } = board.dataset;
  const name = { " ": "Space", "/": "?" }[key] ?? (key.length === 1 ? key.toUpperCase() : key);
  const named = findAll("[aria-keyshortcuts]").filter((each) =>
    each.getAttribute("aria-keyshortcuts")?.split(" ").includes(name),
  );
  // A button outside the parts that are marked for a mode belongs to the live table.
  const button = named.find((each) => (each.closest("[data-for]")?.getAttribute("data-for") ?? "table").includes(mode));
  if (mode !== "table" && key in STEPS) step(STEPS[key]);
  else if (button) {
    if (!event.repeat) button.click();
  } else if (mode !== "table" && named.length) toast("That key works only on the Play page, with a camera.");
  else return;
  event.preventDefault();
}
