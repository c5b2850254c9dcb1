// The live table.

import { Board, count, facts, Lines } from "../board/board.js";
import { Diagram } from "../board/diagram.js";
import { labelOf, Picker, pickingIn } from "../board/picker.js";
import { usePicture } from "../board/picture.js";
import { Stage } from "../board/stage.js";
import { watchPictures } from "../camera/viewer.js";
import { Button } from "../parts/controls.js";
import { classes, html, useEffect, useState } from "../parts/html.js";
import { usePage } from "../parts/page.js";
import { figureList, signed, worded } from "../parts/words.js";
import { isPhone, press, send } from "../server/requests.js";
import { LAPTOP_SET_UP, PHONE_SET_UP } from "../start/placing.js";
import { ActionBar, Menu } from "./menu.js";
import { NewGame } from "./new-game.js";

/** @import {Picking} from "../board/picker.js" */
/** @import {Page} from "../parts/page.js" */
/** @import {Banner, Feed, Label, Summary} from "../server/types.js" */

const CLICKER_KEYS = ["PageDown", "PageUp", "ArrowRight", "ArrowLeft", "MediaPlayPause"];

/** @param {{lasting: string}} props a notice that has outlived its toast */
export function Table({ lasting }) {
  const page = usePage();
  const { state, trouble, camera, report, toast } = page;
  const { view, feed } = state;
  const { scene, panel, summary } = view;
  const [dialog, setDialog] = useState(/** @type {"menu" | "new-game" | Picking | null} */ (null));
  const picture = usePicture();
  useEffect(picture.clear, [feed.kind, feed.screen]);
  useEffect(() => {
    camera.frames.show = picture.show;
    return camera.isFilming ? undefined : watchPictures(picture.show);
  }, [camera.isFilming, feed.kind, feed.screen]);

  const isDealing = view.phase === "dealing";
  const close = () => setDialog(null);
  const correct = (/** @type {Label=} */ label) =>
    feed.ended ? toast("The video has ended, so there is no card to correct.") : setDialog(pickingIn(scene, label));
  const correctFound = (/** @type {Label=} */ label) => label && scene?.labels.includes(label) && correct(label);
  const onNamed = (/** @type {Label} */ { track_id }, /** @type {string | null} */ card) =>
    send("command", { do: "correct", track_id, card }).catch(report);
  const onClicker = (/** @type {KeyboardEvent} */ event) => {
    if (event.target instanceof Element && event.target.matches("[tabindex='0']")) return; // a list scrolls instead
    event.preventDefault();
    if (!event.repeat) press("hint").catch(report);
  };

  const newGame = () => setDialog("new-game");
  const stage = html`
    <${Stage} picture=${picture} scene=${scene} isStraight=${!isDealing} labelAll=${isDealing || view.switches.labels}
      onTap=${correctFound} waiting="Waiting for the picture…">
      ${summary && summaryOf(summary, feed, view.offered.includes("deal-again"), newGame)}
    <//>`;
  const under = html`
    ${isDealing && !feed.ended && view.total > 0 && count(view)}
    <div id="lessons" aria-live="polite">
      ${[view.waiting, view.lesson].map((text) => text && html`<p class="lesson">${worded(text)}</p>`)}
    </div>
    ${lasting && html`<p id="lasting-notice">${worded(lasting)}</p>`}
    ${!trouble && wayOn(page)}`;
  const { moves = [], plan = [], diagram = null } = panel ?? {};
  const list = plan.length
    ? html`<${Lines} title="The plan" lines=${plan} present=${plan.findIndex(({ tone }) => tone === "hint")} leads />`
    : !isDealing && html`<${Lines} title="Moves" lines=${moves} present=${moves.length - 1} />`;
  const side = html`
    ${panel && !(feed.ended && isDealing) && facts(panel)}
    ${diagram && html`<${Diagram} diagram=${diagram} onTap=${(/** @type {string} */ card) => correctFound(labelOf(scene, card))} />`}
    ${!diagram && isDealing && !feed.ended && feed.kind !== "demo" && tips(feed, newGame)}
    ${list}`;
  const banner = trouble ? { tone: "unsure", ...trouble } : feed.ended ? afterTheEnd(view.banner, feed) : view.banner;
  return html`
    <${Board} title="The table" look=${classes({ planning: plan.length, summed: summary, stale: trouble || feed.lost })} banner=${banner}
      stage=${stage} under=${under} side=${side} actions=${html`<${ActionBar} onMore=${() => setDialog("menu")} />`}
      keys=${Object.fromEntries(CLICKER_KEYS.map((key) => [key, onClicker]))}>
      <${Menu} isOpen=${dialog === "menu"} onClose=${close} onNewGame=${newGame} onCorrect=${correct} />
      ${dialog === "new-game" && html`<${NewGame} onClose=${close} />`}
      ${dialog instanceof Object && html`<${Picker} picking=${dialog} picture=${picture} onNamed=${onNamed} onClose=${close} />`}
    <//>`;
}

/** @param {Summary} summary @param {Feed} feed @param {boolean} canDealAgain @param {() => void} newGame */
function summaryOf({ game, title, figures, lines }, feed, canDealAgain, newGame) {
  return html`
    <section id="summary" class="panel" aria-label="Summary of the game">
      <div class="review">
        <h2>${title}</h2>
        ${figureList(figures)}
        <ul class="lines">${lines.map((line) => html`<li>${signed(line)}</li>`)}</ul>
      </div>
      <div class="row">
        ${feed.ended && html`<a class="button primary" href="#start">Choose a camera</a>`}
        ${!feed.ended && html`<${Button} class="primary" onPress=${newGame}>New game<//>`}
        ${canDealAgain && html`<${Button} onPress=${() => press("deal-again")}>Same deal again<//>`}
        <a class="button" href="#games/${encodeURIComponent(game)}">Replay</a>
      </div>
    </section>`;
}

/** @param {Feed} feed @param {() => void} newGame */
function tips(feed, newGame) {
  return html`
    <div id="tips">
      ${feed.kind === "phone" ? PHONE_SET_UP : LAPTOP_SET_UP}
      <ol class="steps">
        <li>Put the camera where it looks down on the whole table.</li>
        <li>Deal eight columns, face up. Let each card’s corner show.</li>
        <li>Leave room for four free cells and four foundations, wherever you like.</li>
      </ol>
      <p class="quiet">The game begins by itself. Tap a card that is misread to correct it.</p>
      <${Button} onPress=${newGame}>Lay out a numbered deal<//>
      <a class="button" href="#how-to-play">How to play</a>
    </div>`;
}

/** Returns a banner that asks nothing more of the table. @param {Banner} last @param {Feed} feed @returns {Banner} */
function afterTheEnd(last, { kind }) {
  const ended = `The ${kind === "demo" ? "demo" : "video"} has ended.`;
  if (last.tone === "plain" || last.tone === "unsure") return { tone: "plain", text: ended, detail: "" };
  return { ...last, detail: last.tone === "hint" ? `${last.detail} ${ended}` : ended };
}

/** Returns the buttons that lead on when no more pictures will come by themselves. @param {Page} page */
function wayOn({ state: { feed }, camera }) {
  const wasThisKind = feed.lost && !camera.isFilming && (feed.kind === "phone") === isPhone;
  if (!feed.ended && !wasThisKind) return null;
  const again = feed.kind === "demo" ? "Watch the demo again" : "Play the video again";
  const onPress = () => (feed.ended ? send("feed", { to: feed.kind }) : camera.start());
  return html`
    <div class="tools">
      <${Button} class="primary" onPress=${onPress}>${feed.ended ? again : "Use this camera"}<//>
      <a class="button" href="#start">Choose a camera</a>
    </div>`;
}
