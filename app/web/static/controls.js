// Buttons, their keys and the dialogs. A key only ever presses the button that names it in `aria-keyshortcuts`.

import { alertOf, find, findAll, html, icon, redraw } from "./dom.js";
import { send } from "./server.js";
import { step } from "./slides.js";

/** @import {View} from "./types.js" */

const SWITCHES = ["pause", "mute", "speak", "outlook"];
/** @type {Record<string, number>} */
const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1, Home: -Infinity, End: Infinity };
const board = find("#board");
const buttons = /** @type {HTMLButtonElement[]} */ (findAll("button[data-action]"));

/** @param {Record<string, () => unknown>} jobs what the page does by itself, by each button's `data-page` */
export function prepareControls(jobs) {
  for (const element of findAll("[data-icon]")) element.prepend(icon(element.dataset.icon ?? ""));
  for (const button of findAll(".menu [aria-keyshortcuts]")) {
    button.append(html("kbd", { "aria-hidden": "true" }, button.getAttribute("aria-keyshortcuts") ?? ""));
  }
  for (const dialog of document.querySelectorAll("dialog")) prepareDialog(dialog);
  for (const button of findAll("[data-action], [data-page]")) {
    const { action, page, ask: question } = button.dataset;
    onPress(button, async () => {
      if (!SWITCHES.includes(action ?? "")) find("#menu", HTMLDialogElement).close();
      if (page) await jobs[page]();
      else if (!question || (await ask(question))) await send("command", { do: "press", action });
    });
  }
  addEventListener("keydown", onKey);
}

/** Whatever goes wrong is told to the player. @param {Element} element @param {(event: MouseEvent) => unknown} job */
export function onPress(element, job) {
  element.addEventListener("click", async (event) => {
    const click = /** @type {MouseEvent} */ (event);
    // After a tap, Space and Enter go back to being the table's keys.
    if (click.detail && element.closest("#actions")) board.focus({ preventScroll: true });
    alertOf();
    try {
      await job(click);
    } catch (error) {
      alertOf(error);
    }
  });
}

/** @param {View} view */
export function showControls({ offered, switched_on: on }) {
  for (const button of buttons) {
    const action = button.dataset.action ?? "";
    if ("onlyOffered" in button.dataset) button.hidden = !offered.includes(action);
    else button.disabled = !offered.includes(action);
    if (SWITCHES.includes(action)) button.setAttribute("aria-pressed", String(on.includes(action)));
  }
  const sign = on.includes("pause") ? "play" : "pause";
  redraw(find("[data-action=pause]"), sign, () => [icon(sign)]);
}

/** Whether the player said yes. @param {HTMLDialogElement} dialog @returns {Promise<boolean>} */
export function answerTo(dialog) {
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true });
  });
}

/** @param {string} question */
export function ask(question) {
  find("#question-title").textContent = question;
  return answerTo(find("#question", HTMLDialogElement));
}

/** @param {HTMLDialogElement} dialog */
function prepareDialog(dialog) {
  const close = html("button", { type: "button", class: "close", "aria-label": "Close" }, icon("illegal"));
  close.addEventListener("click", () => dialog.close());
  dialog.append(close);
  dialog.addEventListener("click", ({ target, clientX: x, clientY: y }) => {
    const { left, right, top, bottom } = dialog.getBoundingClientRect();
    if (target === dialog && (x < left || x > right || y < top || y > bottom)) dialog.close();
  });
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { key, target } = event;
  if (board.hidden || event.ctrlKey || event.metaKey || event.altKey) return;
  if (!(target instanceof Element) || document.querySelector("dialog[open]:not(#menu)")) return;
  if (target.matches("input, select") || (["Enter", " "].includes(key) && target.matches("button, a"))) return;
  if (board.dataset.mode !== "table") {
    if (key in STEPS) step(STEPS[key]);
    else if (key.toUpperCase() === "K" && board.dataset.mode === "photo") find("[data-page=correct]").click();
    else return;
  } else {
    const name = { " ": "Space", "/": "?" }[key] ?? (key.length === 1 ? key.toUpperCase() : key);
    const named = (/** @type {Element} */ each) => each.getAttribute("aria-keyshortcuts")?.split(" ").includes(name);
    const button = findAll("[aria-keyshortcuts]").find(named);
    if (!button) return;
    if (!button.hidden && !event.repeat) button.click();
  }
  event.preventDefault();
}
