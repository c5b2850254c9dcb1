// The statistics, the list of past games, and a game's replay.

import { showBanner, showSummary } from "./board.js";
import { badge, figureList, find, html, icon } from "./dom.js";
import { request } from "./server.js";
import { showSlides } from "./slides.js";

/** @import {GameRecord, PastGame, Replay} from "./types.js" */

const AT_A_TIME = 50; // games
const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export async function showGames() {
  /** @type {GameRecord} */
  const { figures, games } = await (await request("games")).json();
  const [list, more] = [find("#past-games"), find("#more-games")];
  find("#statistics").replaceChildren(figureList(figures));
  find("#no-games").hidden = games.length > 0;
  list.hidden = !games.length;
  list.replaceChildren();
  const listMore = () => {
    list.append(...games.splice(0, AT_A_TIME).map(row));
    more.hidden = !games.length;
  };
  more.onclick = listMore;
  listMore();
}

/** @param {string} name */
export async function showReplay(name) {
  const address = location.hash;
  showBanner({ tone: "plain", text: "Looking back over the game…", detail: "" });
  showSlides("", []);
  /** @type {Replay} */
  const { summary, slides } = await (await request(`games/${name}`)).json();
  if (location.hash !== address) return;
  showSummary(find("#review"), summary);
  showSlides("Move by move", slides);
}

/** @param {PastGame} game */
function row({ name, started, tone, title, outcome }) {
  const date = new Date(started);
  const when = Number.isNaN(date.getTime()) ? started : DATE.format(date);
  const words = html("span", {}, outcome, html("small", {}, `${title} · ${when}`));
  return html("li", {}, html("a", { href: `#games/${encodeURIComponent(name)}` }, badge(tone), words, icon("next")));
}
