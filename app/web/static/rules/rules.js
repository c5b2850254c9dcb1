// The page that tells how to play, and begins a first game.

import { Button, TextPage } from "../parts/controls.js";
import { html } from "../parts/html.js";
import { useAnswer, usePage } from "../parts/page.js";
import { cardName, inkOf } from "../parts/words.js";
import { beginGame } from "../table/new-game.js";

export function HowToPlay() {
  const page = usePage();
  const { value: topics = [] } = useAnswer("rules");
  const begin = (/** @type {string} */ dealing) => () => beginGame(page, { do: "first-game", dealing });
  return html`
    <${TextPage} id="how-to-play" title="How to play" isWide>
      <div class="first-game panel">
        <p><strong>Never played?</strong> I will guide the dealing, and explain each rule aloud when it first matters.</p>
        <${Button} class="primary" onPress=${begin("shuffled")}>First game: I shuffle<//>
        <${Button} onPress=${begin("easy")}>First game: an easy deal<//>
      </div>
      <div id="topics">${topics.map(drawTopic)}</div>
    <//>`;
}

/** @param {{title: string, text: string, picture: string[][]}} topic */
function drawTopic({ title, text, picture }) {
  return html`
    <article class="panel">
      <div class="example" aria-hidden="true">${picture.map(drawPile)}</div>
      <h2>${title}</h2>
      <p>${text}</p>
    </article>`;
}

/** @param {string[]} cards */
function drawPile(cards) {
  if (cards[0] === "→") return html`<div class="towards">→</div>`;
  const faces = cards.map((card) => html`<span class=${inkOf(card)}>${cardName(card)}</span>`);
  return html`<div>${faces.length ? faces : html`<span class="space" />`}</div>`;
}
