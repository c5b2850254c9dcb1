// The statistics and the list of past games.

import { Button, TextPage } from "../parts/controls.js";
import { html, useLayoutEffect, useState } from "../parts/html.js";
import { useAnswer, usePage, useWindowEvent } from "../parts/page.js";
import { badge, figureList, icon } from "../parts/words.js";
import { fetchJson } from "../server/requests.js";

/** @import {GameRecord, PastGame} from "../server/types.js" */

const AT_A_TIME = 50; // games
const PLACE = "place in the list of games"; // its key in the tab's storage
const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const NONE = "No game has been saved yet. Each one that you play with a camera is listed here, and can be replayed.";

/** Has the list open at its top, where a deleted game can be restored. */
export const forgetPlaceInList = () => sessionStorage.removeItem(PLACE);

/** The list opens as far down as the player last was. */
export function Games() {
  const { toast } = usePage();
  const [place] = useState(() => JSON.parse(sessionStorage.getItem(PLACE) ?? "{}"));
  const [listed, setListed] = useState(place.listed ?? AT_A_TIME);
  const [restored, setRestored] = useState(/** @type {{game: PastGame | null, record: GameRecord} | null} */ (null));
  const first = useAnswer("games").value;
  /** @type {GameRecord | undefined} */
  const record = restored?.record ?? first;
  useLayoutEffect(() => void (first && scrollTo(0, place.top ?? 0)), [first]);
  useWindowEvent("scroll", () => record && sessionStorage.setItem(PLACE, JSON.stringify({ listed, top: scrollY })));
  const restore = async () => {
    toast(""); // it may still say that the game is deleted
    setRestored({ game: await fetchJson("restore", { method: "POST" }), record: await fetchJson("games") });
  };
  const { figures = [], games = [] } = record ?? {};
  return html`
    <${TextPage} id="games" title="Your games">
      ${record?.can_restore && html`<${Button} icon="undo" onPress=${restore}>Restore the last deleted game<//>`}
      <div id="restored" aria-live="polite">
        ${restored?.game && html`<h2 class="caption">This game is back</h2><ul class="panel rows">${row(restored.game)}</ul>`}
      </div>
      <div id="statistics">${figureList(figures)}</div>
      ${games.length > 0 && html`<ul id="past-games" class="panel rows">${games.slice(0, listed).map(row)}</ul>`}
      ${record && !games.length && html`<p class="quiet">${NONE}</p>`}
      ${games.length > listed && html`<${Button} onPress=${() => setListed(listed + AT_A_TIME)}>Show earlier games<//>`}
    <//>`;
}

/** @param {string} started */
export function dateInWords(started) {
  const date = new Date(started);
  return Number.isNaN(date.getTime()) ? started : DATE.format(date);
}

/** @param {PastGame} game */
function row({ name, started, tone, title, outcome }) {
  const words = html`<span>${outcome}<small>${title} · ${dateInWords(started)}</small></span>`;
  return html`<li><a href="#games/${encodeURIComponent(name)}">${badge(tone)}${words}${icon("next")}</a></li>`;
}
