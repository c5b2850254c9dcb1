// A past game's replay, with its review and what can be done with the game. Its address is #games/NAME/SLIDE.

import { showBanner } from "./board.js";
import { ask, onPress } from "./controls.js";
import { badge, figureList, find, html, lineItem, redraw, worded } from "./dom.js";
import { dateInWords, deleteGame } from "./games.js";
import { request, send } from "./server.js";
import { showSlides } from "./slides.js";
import { prepareTrying, shownBoard, stopTrying, tryFrom } from "./trying.js";

/** @import {Figure, Line, Rules, Slide, State} from "./types.js" */
/**
 * @typedef {Slide & {board: string}} ReplaySlide
 * @typedef {Line & {slide: number | null}} LinkedLine
 * @typedef {{game: string, title: string, figures: Figure[], lines: LinkedLine[]}} ReplaySummary
 * @typedef {{summary: ReplaySummary, slides: ReplaySlide[], started: string, rules: Rules, rules_in_words: string,
 *   deal: number | null, from_the_deal: boolean}} Replay
 */

/** @type {{name: string, replay: Replay} | null} */
let shown = null;
let loading = new AbortController();

/** @param {() => State | null} latestState */
export function prepareReplay(latestState) {
  prepareTrying();
  onPress(find("#try-again"), () => layOut(shownBoard(), latestState()));
  onPress(find("#deal-past-game"), () => layOut(shown?.replay.slides[0].board, latestState()));
  onPress(find("#delete-game"), () => shown && deleteGame(shown.name));
}

/** Ends the replay's requests, so that the server stops searching for them. */
export function leaveReplay() {
  loading.abort();
  stopTrying();
  shown = null;
}

/** Shows the moves at once, and the review when it has been worked out. @param {string} name as in the address */
export async function showReplay(name) {
  loading = new AbortController();
  const { signal } = loading;
  showBanner({ tone: "plain", text: "Looking back over the game…", detail: "" });
  showSlides("", []);
  find("#study").hidden = find("#keeping").hidden = true;
  try {
    for (const path of [`games/${name}`, `games/${name}/review`]) {
      const replay = await (await request(path, { signal })).json();
      if (!signal.aborted) show(name, replay);
    }
  } catch (error) {
    if (signal.aborted) return;
    if (!shown) showBanner({ tone: "unsure", text: "I can't show this game.", detail: "" });
    throw error;
  }
}

/** @param {string} name @param {Replay} replay */
function show(name, replay) {
  shown = { name, replay };
  const { summary, slides, rules } = replay;
  find("#study").hidden = find("#keeping").hidden = false;
  find("#deal-past-game").hidden = !replay.from_the_deal;
  const download = find("#download-game", HTMLAnchorElement);
  download.href = `/page/games/${name}/notation`;
  download.download = `freecell-${summary.game}.txt`;
  redraw(find("#review"), summary, () => [
    html("h2", {}, summary.title, html("small", {}, `${dateInWords(replay.started)} · ${replay.rules_in_words}`)),
    figureList(summary.figures),
    html("ul", { class: "lines" }, ...summary.lines.map((line) => reviewLine(name, line))),
  ]);
  const onStep = (/** @type {number} */ index) => {
    notePlace(`#games/${name}/${index}`);
    tryFrom({ slide: slides[index], index, game: summary.game, rules });
  };
  showSlides("Move by move", slides, onStep, Number.parseInt(location.hash.split("/")[2], 10) || 0);
}

/** @param {string} name @param {LinkedLine} line */
function reviewLine(name, line) {
  if (line.slide === null) return lineItem(line);
  return html("li", {}, badge(line.tone), html("a", { href: `#games/${name}/${line.slide}` }, ...worded(line.text)));
}

/** @param {string} address */
function notePlace(address) {
  try {
    history.replaceState(null, "", address);
  } catch {
    // Safari refuses a hundred changes in quick succession, as when an arrow key is held down.
  }
}

/** Has the player guided to lay the cards out so. @param {string | undefined} board @param {State | null} state */
async function layOut(board, state) {
  if (!shown || !board || !state) return;
  const { rules, deal } = shown.replay;
  if (state.feed.kind === "demo" || state.feed.ended) await send("feed", { to: "none" });
  else if (state.view.offered.includes("give-up") && !(await ask("Give up the game on the table?"))) return;
  await send("command", { do: "lay-out", board, rules, deal });
  location.hash = "#table";
}
