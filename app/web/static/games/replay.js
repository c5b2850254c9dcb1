// A past game's replay, with its review and what can be done with the game. Its address is #games/NAME/SLIDE.

import { Board } from "../board/board.js";
import { revealDiagram, stepper } from "../board/slides.js";
import { Button } from "../parts/controls.js";
import { classes, html } from "../parts/html.js";
import { useAnswer, usePage } from "../parts/page.js";
import { badge, figureList, icon, signed, worded } from "../parts/words.js";
import { send } from "../server/requests.js";
import { beginGame } from "../table/new-game.js";
import { dateInWords, forgetPlaceInList } from "./games.js";
import { useTrying } from "./trying.js";

/** @import {Line, Replay} from "../server/types.js" */

const allGames = html`<a id="all-games" class="button large" href="#games">${icon("chart")}<span>All games</span></a>`;

/** Shows the moves at once, and the review when it has been worked out. @param {{name: string, slide: number}} props */
export function ReplayPage({ name, slide }) {
  const moves = useAnswer(`games/${name}`);
  const review = useAnswer(moves.value ? `games/${name}/review` : null);
  /** @type {Replay | undefined} */
  const replay = review.value ?? moves.value;
  if (!replay) {
    const [tone, text] = moves.hasFailed
      ? ["unsure", "I can't show this game."]
      : ["plain", "Looking back over the game…"];
    return html`<${Board} title="A replay" look="replay" banner=${{ tone, text, detail: "" }} actions=${allGames} />`;
  }
  // The first line says that the review is being worked out.
  const lines = review.hasFailed ? replay.summary.lines.slice(1) : replay.summary.lines;
  const index = Math.max(0, Math.min(slide, replay.slides.length - 1));
  return html`<${Study} name=${name} replay=${replay} lines=${lines} index=${index} />`;
}

/** @param {{name: string, replay: Replay, lines: Line[], index: number}} props */
function Study({ name, replay, lines, index }) {
  const page = usePage();
  const { summary, slides, rules, deal } = replay;
  const trying = useTrying(replay, index);
  const { keys, buttons, list } = stepper("Move by move", slides, index, (to) => page.go(`games/${name}/${to}`, true));
  const layOut = (/** @type {string} */ board) => () => beginGame(page, { do: "lay-out", board, rules, deal });
  const remove = async () => {
    if (replay.in_play && !(await page.ask("This game is on the table. End it, and delete it?"))) return;
    await send(`games/${name}`, undefined, "DELETE");
    forgetPlaceInList();
    page.go("games", true);
    page.toast("The game is deleted.");
  };
  const remark = (/** @type {Line} */ line) => {
    const link = html`<a href="#games/${name}/${line.slide}" onClick=${revealDiagram}>${worded(line.text)}</a>`;
    return html`<li>${typeof line.slide === "number" ? [badge(line.tone), link] : signed(line)}</li>`;
  };
  const side = html`
    ${trying.diagram}
    <div id="study">
      ${trying.tip}
      <div class="row">
        ${trying.buttons}
        ${trying.slide.can_retry && html`<${Button} onPress=${layOut(trying.slide.board)}>Try again from here<//>`}
      </div>
      ${trying.verdicts}
    </div>
    <div id="review" class="review">
      <h2>${summary.title}<small>${dateInWords(replay.started)} · ${replay.rules_in_words}</small></h2>
      ${figureList(summary.figures)}
      <ul class="lines">${lines.map(remark)}</ul>
    </div>
    ${list}
    <div id="keeping" class="row">
      ${replay.from_the_deal && html`<${Button} onPress=${layOut(slides[0].board)}>Deal it again<//>`}
      <a class="button" href="/page/games/${name}/notation" download="freecell-${summary.game}.txt">Download</a>
      <${Button} onPress=${remove}>Delete<//>
    </div>`;
  const look = classes({ replay: true, trying: trying.isTrying });
  return html`<${Board} title="A replay" look=${look} banner=${trying.banner} actions=${[buttons, allGames]} side=${side} keys=${keys} />`;
}
