// The table's buttons: those in the bar, and those under More. The menu is always there, since the keys press its buttons.

import { LensChoice, mayReplaceFeed } from "../camera/choosing.js";
import { Button, Dialog } from "../parts/controls.js";
import { html } from "../parts/html.js";
import { usePage } from "../parts/page.js";
import { press, send, set } from "../server/requests.js";

/** @import {Switches} from "../server/types.js" */

export const FORGET_DECK = "Forget what I have learned of this deck?";

/** @param {{onMore: () => void}} props */
export function ActionBar({ onMore }) {
  const { offered, switches } = usePage().state.view;
  // A press that can do nothing is sent all the same, and the server says why.
  const action = (/** @type {string} */ name) => ({
    "data-action": name,
    "aria-disabled": !offered.includes(name),
    onPress: () => press(name),
  });
  return html`
    <${Button} class="primary large" icon="bulb" keys="H Space" repeats ...${action("hint")}>Hint<//>
    <${Button} class="large" icon="compass" keys="N" repeats ...${action("nudge")}><span>Nudge</span><//>
    <${Button} class="large occasional" icon="steps" keys="B" hidden=${!offered.includes("card-by-card")}
      ...${action("card-by-card")}><span>Card by card</span><//>
    <${Button} class="large occasional warning" keys="Enter" hidden=${!offered.includes("overrule")}
      ...${action("overrule")}>Overrule<//>
    <${Button} class="large" data-action="speak" icon=${switches.speak ? "speech" : "silence"} aria-pressed=${switches.speak}
      onPress=${() => set({ speak: !switches.speak })}><span>${switches.speak ? "Speech" : "Speech off"}</span><//>
    <${Button} class="large square" icon=${switches.paused ? "play" : "pause"} aria-label="Pause" title="Pause"
      ...${action("pause")} aria-pressed=${switches.paused} onPress=${() => set({ paused: !switches.paused })} />
    <${Button} class="large square" icon="more" keys="?" aria-label="More" title="More" onPress=${onMore} />`;
}

/** @param {{isOpen: boolean, onClose: () => void, onNewGame: () => void, onCorrect: () => void}} props */
export function Menu({ isOpen, onClose, onNewGame, onCorrect }) {
  const page = usePage();
  const { state, camera, ask, go } = page;
  const { offered, switches } = state.view;
  /** @type {(words: string, key: string, onPress: () => unknown, more?: object) => unknown} */
  const button = (words, key, onPress, more) => html`
    <${Button} keys=${key} onPress=${onPress} ...${more}>${words}${key && html`<kbd aria-hidden="true">${key}</kbd>`}<//>`;
  /** @type {typeof button} */
  const item = (words, key, job, more) => {
    const closeAndDo = () => {
      onClose();
      return job();
    };
    return button(words, key, closeAndDo, more);
  };
  /** @type {(words: string, key: string, name: string, question?: string) => unknown} */
  const action = (words, key, name, question) => {
    const isIdle = !offered.includes(name); // then it is sent with no question, and the server says why
    const job = async () => (!question || isIdle || (await ask(question))) && press(name);
    return item(words, key, job, { "aria-disabled": isIdle });
  };
  /** @type {(words: string, key: string, name: keyof Switches) => unknown} */
  const toggle = (words, key, name) =>
    button(words, key, () => set({ [name]: !switches[name] }), { "aria-pressed": switches[name] });
  const warns = switches.level !== "referee";
  const stop = async () => {
    if (!(await mayReplaceFeed(page))) return;
    camera.stop(); // whether or not the server answers
    await send("feed", { to: "none" });
    go("start");
  };
  return html`
    <${Dialog} id="menu" title="More" isOpen=${isOpen} onClose=${onClose}>
      <div class="menu">
        <div>
          <h3 class="caption">The game</h3>
          ${item("New game", "D", onNewGame)}
          ${action("Start this deal again", "A", "deal-again", "Start this deal again?")}
          ${action("Give up", "G", "give-up", "Give this game up?")}
          ${toggle("Pause", "P", "paused")}
          ${item("How to play", "I", () => go("how-to-play"))}
          ${item("A first game", "T", () => go("how-to-play"))}
          <h3 class="caption">If I misread</h3>
          ${item("Correct a card", "K", onCorrect, { "aria-disabled": state.feed.ended })}
          ${action("Undo the correction", "U", "undo-correction")}
          ${action("Read the table anew", "R", "read-anew")}
          ${action("Save a snapshot", "S", "snapshot")}
          ${action("Forget this deck", "L", "forget-deck", FORGET_DECK)}
        </div>
        <div>
          <h3 class="caption">The coach</h3>
          ${toggle("Sounds", "M", "sounds")}
          ${toggle("Speech", "V", "speak")}
          ${button("Warn me", "O", () => set({ level: warns ? "referee" : "warn" }), { "aria-pressed": warns })}
          ${toggle("Winning moves", "W", "winning_moves")}
          ${toggle("Wave for a hint", "E", "waves")}
          <h3 class="caption">The camera</h3>
          ${item("Next camera", "C", () => (camera.isFilming ? camera.chooseNext() : press("next-camera")))}
          ${isOpen && camera.hasTorch && item("Light", "", () => camera.setTorch(!camera.torchIsOn), { "aria-pressed": camera.torchIsOn })}
          ${item("Full screen", "F", toggleFullScreen, { hidden: !document.fullscreenEnabled })}
          ${item("Choose another camera", "", () => go("start"))}
          ${item("Stop filming", "Q", stop)}
        </div>
      </div>
      <${LensChoice} />
      <ul class="quiet keys" aria-label="More keys">
        <li><kbd>H</kbd> or <kbd>Space</kbd> hint</li>
        <li><kbd>N</kbd> nudge</li>
        <li><kbd>B</kbd> card by card</li>
        <li><kbd>Enter</kbd> overrule</li>
        <li><kbd>?</kbd> this menu</li>
      </ul>
    <//>`;
}

function toggleFullScreen() {
  if (!document.fullscreenEnabled) throw new Error("This browser has no full screen.");
  return document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();
}
