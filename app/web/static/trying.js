// Trying moves on a replay's diagram, and marking the moves that still win. The server judges them.

import { showBanner, showDiagram } from "./board.js";
import { onPress } from "./controls.js";
import { verdictLine } from "./diagram.js";
import { alertOf, find, findAll, html } from "./dom.js";
import { request } from "./server.js";

/** @import {Choice} from "./diagram.js" */
/** @import {ReplaySlide} from "./replay.js" */
/** @import {Rules} from "./types.js" */

/** @type {{slide: ReplaySlide, index: number, game: string, rules: Rules} | null} */
let origin = null; // the game's own slide
/** @type {ReplaySlide | null} */
let tried = null; // what the moves that were tried have made of it
/** @type {HTMLElement | null} */
let picked = null; // the card that is to move
let asking = new AbortController();
const marksSwitch = find("#mark-moves");
const verdicts = find("#verdicts");

export function prepareTrying() {
  onPress(find("#diagram"), ({ target }) => origin && target instanceof Element && tap(target));
  onPress(find("#stop-trying"), () => {
    tried = null;
    return draw();
  });
  onPress(marksSwitch, () => {
    marksSwitch.ariaPressed = String(marksSwitch.ariaPressed !== "true");
    return draw();
  });
}

/** Takes a slide as the start of any moves that are tried. @param {NonNullable<typeof origin>} start */
export function tryFrom(start) {
  if (start.index !== origin?.index) tried = null; // the review's arrival renews the slide, but ends no trial
  origin = start;
  draw().catch(alertOf);
}

export function stopTrying() {
  asking.abort();
  origin = tried = null;
  marksSwitch.ariaPressed = "false"; // or merely opening the game in play would count as a hint
}

export function shownBoard() {
  return (tried ?? origin?.slide)?.board;
}

/** @param {Element} target */
async function tap(target) {
  const [card, pile] = [target.closest("[data-card]"), target.closest("[data-place]")];
  const place = pile?.getAttribute("data-place");
  if (picked && place && place !== picked.closest("[data-place]")?.getAttribute("data-place")) {
    await tryMove(`${picked.dataset.card}:${place}`);
  } else pick(card instanceof HTMLElement && card !== picked ? card : null);
}

/** @param {HTMLElement | null} card */
function pick(card) {
  for (const each of findAll("#diagram .picked")) each.classList.remove("picked");
  card?.classList.add("picked");
  picked = card;
}

/** @param {string} move */
async function tryMove(move) {
  const slide = await answerTo(move);
  if (!slide) return;
  tried = slide;
  await draw();
}

async function draw() {
  const slide = tried ?? origin?.slide;
  if (!slide) return;
  asking.abort();
  pick(null);
  showBanner(slide.banner);
  showDiagram(slide.diagram);
  find("#stop-trying").hidden = !tried;
  verdicts.hidden = marksSwitch.ariaPressed !== "true";
  if (verdicts.hidden) return;
  verdicts.replaceChildren(html("li", { class: "quiet" }, "Thinking…"));
  /** @type {Choice[] | null} */
  const choices = await answerTo(null);
  if (!choices) return;
  const marked = { ...slide.diagram, choices };
  showDiagram(marked);
  verdicts.replaceChildren(...(choices.length ? choices.map(choiceButton) : [html("li", {}, "There is no move.")]));
}

/** @param {Choice} choice */
function choiceButton(choice) {
  const button = html("button", { type: "button" }, ...verdictLine(choice).childNodes);
  onPress(button, () => tryMove(`${choice.card}:${choice.target}`));
  return html("li", {}, button);
}

/**
 * Returns the server's answer about the shown position, or null if that has changed meanwhile.
 * @param {string | null} move null to ask about every move
 */
async function answerTo(move) {
  asking.abort();
  asking = new AbortController();
  const { signal } = asking;
  const body = JSON.stringify({ game: origin?.game, board: shownBoard(), rules: origin?.rules, move });
  try {
    return await (await request("analysis", { method: "POST", body, signal })).json();
  } catch (error) {
    if (signal.aborted) return null;
    throw error;
  }
}
