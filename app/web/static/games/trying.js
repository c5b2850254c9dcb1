// Trying moves on a replay's diagram, and marking the moves that still win. The server judges them.

import { Diagram, verdictOf } from "../board/diagram.js";
import { revealDiagram } from "../board/slides.js";
import { Button } from "../parts/controls.js";
import { html, useLayoutEffect, useState } from "../parts/html.js";
import { useAnswer, useLatest, usePage } from "../parts/page.js";
import { fetchJson } from "../server/requests.js";

/** @import {Choice, Replay, ReplaySlide} from "../server/types.js" */

const TIP = "To try a move, tap a card and then its new place. Or type the two places, such as 3 and 5.";
const COUNTS = "This game is on the table, so trying a move or showing the winning moves counts as a hint.";

/** Returns the slide that shows, which is the game's own unless moves are tried, with its diagram and tools. @param {Replay} replay @param {number} index */
export function useTrying({ slides, summary, rules, in_play: isInPlay }, index) {
  const [{ ask, report }, latest] = [usePage(), useLatest()];
  const [tried, setTried] = useState(/** @type {ReplaySlide[]} */ ([]));
  const [picked, setPicked] = useState(/** @type {{card: string, place: string} | null} */ (null));
  const [isJudging, setJudging] = useState(false);
  const [showsMarks, setShowsMarks] = useState(false);
  const [hasAgreed, setAgreed] = useState(false);
  const slide = tried.at(-1) ?? slides[index];
  const question = { game: summary.game, board: slide.board, rules };
  /** @type {{value?: Choice[], hasFailed?: boolean}} */
  const { value: choices, hasFailed } = useAnswer(showsMarks ? "analysis" : null, question);

  /** Shows what those moves have made, and drops the answer to any that is still being judged. @param {ReplaySlide[]} moves */
  const show = (moves) => {
    latest();
    setTried(moves);
    setPicked(null);
    setJudging(false);
  };
  useLayoutEffect(() => show([]), [index]);
  const mayHelp = async () => {
    const isAllowed = !isInPlay || hasAgreed || (await ask("That counts as a hint. Go on?"));
    setAgreed(isInPlay && isAllowed);
    return isAllowed;
  };
  const tryMove = async (/** @type {string} */ card, /** @type {string} */ place) => {
    if (!(await mayHelp())) return setPicked(null);
    const signal = latest();
    setJudging(true);
    try {
      const next = await fetchJson("analysis", { message: { ...question, move: `${card}:${place}` }, signal });
      show([...tried.filter(({ banner }) => banner.tone !== "illegal"), next]);
      revealDiagram();
    } catch (error) {
      if (!signal.aborted) show(tried);
      report(error);
    }
  };
  /** @type {import("../board/diagram.js").OnTap} */
  const onTap = (card, place) => {
    if (picked && place !== picked.place) tryMove(picked.card, place);
    else setPicked(card && card !== picked?.card ? { card, place } : null);
  };

  const verdict = (/** @type {Choice} */ choice) =>
    html`<li><${Button} onPress=${() => tryMove(choice.card, choice.target)}>${verdictOf(choice)}<//></li>`;
  const verdicts = choices?.length
    ? choices.map(verdict)
    : html`<li>${choices ? "There is no move." : "Thinking…"}</li>`;
  const ways = html`
    <${Button} class="primary" onPress=${() => show([])}>Back to the game<//>
    <${Button} icon="undo" keys="U" repeats onPress=${() => show(tried.slice(0, -1))}>Undo<//>`;
  const toggleMarks = async () => setShowsMarks(!showsMarks && (await mayHelp()));
  return {
    slide,
    banner: isJudging ? { tone: "plain", text: "Trying that move…", detail: "" } : slide.banner,
    isTrying: tried.length > 0 || showsMarks,
    diagram: html`<${Diagram} diagram=${{ ...slide.diagram, choices }} picked=${picked?.card} onTap=${onTap} isPlayable />`,
    tip: html`<p class="quiet">${TIP} ${isInPlay && html`<strong>${COUNTS}</strong>`}</p>`,
    buttons: html`${tried.length > 0 && ways}<${Button} keys="W" aria-pressed=${showsMarks} onPress=${toggleMarks}>Winning moves<//>`,
    verdicts:
      showsMarks &&
      !hasFailed &&
      html`<ul id="verdicts" class="lines verdicts" aria-label="The legal moves">${verdicts}</ul>`,
  };
}
