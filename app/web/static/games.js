// The statistics and the list of past games.

import { onPress } from "./controls.js";
import { badge, figureList, find, html, icon } from "./dom.js";
import { request } from "./server.js";

/** @import {Figure, Tone} from "./types.js" */
/**
 * @typedef {{name: string, started: string, tone: Tone, title: string, outcome: string}} PastGame
 * @typedef {{figures: Figure[], games: PastGame[], can_restore: boolean}} GameRecord
 */

const AT_A_TIME = 50; // games
const PLACE = "place in the list of games"; // its key in the tab's storage
const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const list = find("#past-games");
let isListed = false;
let hasJustDeleted = false;

export function prepareGames() {
  onPress(find("#restore-game"), async () => {
    await request("restore", { method: "POST" });
    await showGames();
  });
  addEventListener("scroll", () => {
    if (!isListed || document.body.dataset.showing !== "games") return;
    sessionStorage.setItem(PLACE, JSON.stringify({ listed: list.children.length, top: scrollY }));
  });
}

/** Shows the list, as far down as the player last was. */
export async function showGames() {
  isListed = false;
  /** @type {GameRecord} */
  const { figures, games, can_restore: canRestore } = await (await request("games")).json();
  const { listed = 0, top = 0 } = hasJustDeleted ? {} : JSON.parse(sessionStorage.getItem(PLACE) ?? "{}");
  find("#deleted").hidden = !canRestore;
  find("#just-deleted").hidden = !hasJustDeleted;
  hasJustDeleted = false;
  find("#statistics").replaceChildren(figureList(figures));
  find("#no-games").hidden = games.length > 0;
  list.hidden = !games.length;
  list.replaceChildren();
  const more = find("#more-games");
  const listMore = (/** @type {number} */ count) => {
    list.append(...games.splice(0, count).map(row));
    more.hidden = !games.length;
  };
  more.onclick = () => listMore(AT_A_TIME);
  listMore(Math.max(listed, AT_A_TIME));
  if (document.body.dataset.showing === "games") scrollTo(0, top);
  isListed = true;
}

/** Deletes a game and goes to the list, which offers to restore it. @param {string} name as it stands in an address */
export async function deleteGame(name) {
  await request(`games/${name}`, { method: "DELETE" });
  hasJustDeleted = true;
  location.replace("#games");
}

/** @param {string} started */
export function dateInWords(started) {
  const date = new Date(started);
  return Number.isNaN(date.getTime()) ? started : DATE.format(date);
}

/** @param {PastGame} game */
function row({ name, started, tone, title, outcome }) {
  const words = html("span", {}, outcome, html("small", {}, `${title} · ${dateInWords(started)}`));
  return html("li", {}, html("a", { href: `#games/${encodeURIComponent(name)}` }, badge(tone), words, icon("next")));
}
