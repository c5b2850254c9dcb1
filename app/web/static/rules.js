// The page that tells how to play, and begins a first game.

import { ask, onPress } from "./controls.js";
import { cardName, find, findAll, html, inkOf, redraw } from "./dom.js";
import { request, send } from "./server.js";

/** @typedef {{title: string, text: string, picture: string[][]}} Topic */

/** @param {() => boolean} isInPlay whether a game would be given up @param {() => void} goToTable */
export function prepareRules(isInPlay, goToTable) {
  for (const button of findAll("[data-dealing]")) {
    onPress(button, async () => {
      if (isInPlay() && !(await ask("Give up the game on the table, and begin a first game?"))) return;
      await send("command", { do: "first-game", dealing: button.dataset.dealing });
      goToTable();
    });
  }
}

export async function showRules() {
  /** @type {Topic[]} */
  const topics = await (await request("rules")).json();
  redraw(find("#topics"), topics, () => topics.map(drawTopic));
}

/** @param {Topic} topic */
function drawTopic({ title, text, picture }) {
  const figure = html("div", { class: "example", "aria-hidden": "true" }, ...picture.map(drawPile));
  return html("article", { class: "panel" }, figure, html("h2", {}, title), html("p", {}, text));
}

/** @param {string[]} cards */
function drawPile(cards) {
  if (cards[0] === "→") return html("div", { class: "towards" }, cards[0]);
  const faces = cards.map((card) => html("span", { class: inkOf(card) }, cardName(card)));
  return html("div", {}, ...(faces.length ? faces : [html("span", { class: "space" })]));
}
