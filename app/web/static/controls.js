// Buttons and dialogs.

import { alertOf, find, findAll, html, icon, placeAlert, redraw } from "./dom.js";
import { send } from "./server.js";

/** @import {View} from "./types.js" */

const SWITCHES = ["pause", "mute", "speak", "outlook", "winning-moves", "waves"];
const board = find("#board");
const buttons = /** @type {HTMLButtonElement[]} */ (findAll("button[data-action]"));

/** @param {Record<string, () => unknown>} jobs what the page does by itself, by each button's `data-page` */
export function prepareControls(jobs) {
  for (const element of findAll("[data-icon]")) element.prepend(icon(element.dataset.icon ?? ""));
  for (const dialog of document.querySelectorAll("dialog")) prepareDialog(dialog);
  for (const button of findAll("[data-action], [data-page]")) {
    const { action, page, ask: question } = button.dataset;
    onPress(button, async () => {
      if (!SWITCHES.includes(action ?? "")) find("#menu", HTMLDialogElement).close();
      // A press that can do nothing is sent all the same, with no question, and the server says why.
      const isIdle = button.hidden || button.ariaDisabled === "true";
      if (page) await jobs[page]();
      else if (!question || isIdle || (await ask(question))) await send("command", { do: "press", action });
    });
  }
}

/** Runs the job at a click, and tells the player of any failure. @param {Element} element @param {(event: MouseEvent) => unknown} job */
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
    else button.ariaDisabled = String(!offered.includes(action));
    if (SWITCHES.includes(action)) button.setAttribute("aria-pressed", String(on.includes(action)));
  }
  const sign = on.includes("pause") ? "play" : "pause";
  redraw(find("[data-action=pause]"), sign, () => [icon(sign)]);
  const [speaker, words] = on.includes("speak") ? ["speech", "Speech"] : ["silence", "Speech off"];
  redraw(find("#actions [data-action=speak]"), words, () => [icon(speaker), html("span", {}, words)]);
}

/** Shows a dialog, and returns whether the player said yes. @param {HTMLDialogElement} dialog @returns {Promise<boolean>} */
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
  dialog.addEventListener("close", placeAlert);
  dialog.addEventListener("click", ({ target, clientX: x, clientY: y }) => {
    const { left, right, top, bottom } = dialog.getBoundingClientRect();
    if (target === dialog && (x < left || x > right || y < top || y > bottom)) dialog.close();
  });
}
