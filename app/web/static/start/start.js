// The first page, where the player chooses where the picture comes from.

import { LensChoice, mayReplaceFeed } from "../camera/choosing.js";
import { Button } from "../parts/controls.js";
import { html, useEffect, useState } from "../parts/html.js";
import { usePage } from "../parts/page.js";
import { cardName, icon, inkOf, SIGNS, worded } from "../parts/words.js";
import { isPhone, send } from "../server/requests.js";
import { QuitButton } from "../settings/devices.js";
import { PhoneInvitation } from "./phone.js";
import { LAPTOP_SET_UP, PHONE_SET_UP } from "./placing.js";

/** @import {Markup} from "../parts/html.js" */
/** @import {Network} from "../server/types.js" */

const PICTURED = ["KS 4D QC 9H", "8C JD", "5H TC", "AS 7D 2S"].flatMap((column, x) =>
  column.split(" ").map(
    (card, y) => html`
      <g class=${inkOf(card)} transform="translate(${42 + x * 72} ${38 + y * 26})">
        <rect width="60" height="84" rx="6" />
        <text x="6" y="18">${cardName(card)}</text>
        <text class="pip" x="30" y="62">${SIGNS[card[1]]}</text>
      </g>`,
  ),
);
const HERO = html`
  <div class="hero">
    <div>
      <h1 id="title">Real cards, with a referee at the table.</h1>
      <p class="lead">Point a camera at your game of FreeCell. It checks each move and gives a hint when you ask.
        No picture leaves your home.</p>
    </div>
    <svg class="art" viewBox="0 0 360 240" aria-hidden="true">
      <rect class="felt" width="360" height="240" rx="22" />
      <path class="sight" d="M18 46V28a10 10 0 0 1 10-10h18M314 18h18a10 10 0 0 1 10 10v18M342 194v18a10 10 0 0 1-10 10h-18M46 222H28a10 10 0 0 1-10-10v-18" />
      ${PICTURED}
      <rect class="ring" x="38" y="112" width="68" height="92" rx="9" />
      <path class="way" d="M106 180q74 12 106-42m-17 5 17-5 4 17" />
    </svg>
  </div>`;

/** If it `invites`, the phone's code shows at once. @param {{pairing: Markup, invites: boolean}} props */
export function Start({ pairing, invites }) {
  const page = usePage();
  const { state, camera, photo, go } = page;
  const { feed, source, view } = state;
  const [isInviting, setInviting] = useState(invites);
  useEffect(() => void (invites && go("start", true)), []); // or a reload would open the network again
  const feedFrom = (/** @type {string} */ to) => async () => {
    if (!(await mayReplaceFeed(page))) return;
    await send("feed", { to });
    go("table");
  };
  const film = async () => {
    await camera.start();
    if (location.hash === "#start") go("table");
  };
  /** @type {(sign: string, kind: string, name: string, note: string, onPress: () => unknown) => Markup} */
  const choice = (sign, kind, name, note, onPress) => html`
    <div class="choice ${kind}">
      ${icon(sign)}<${Button} aria-description=${note} onPress=${onPress}>${name}<//><span>${note}</span>
    </div>`;
  const isLive = feed.kind !== "none" && !feed.ended;
  const offersSource = source && !(isLive && feed.kind === "source");
  const news = [view.waiting, !isPhone && newsOf(state.network)];
  return html`
    <section id="start" class="page" tabindex="-1" aria-labelledby="title">
      ${HERO}
      <div id="news" aria-live="polite">${news.map((text) => text && html`<p class="lesson">${worded(text)}</p>`)}</div>
      ${isPhone && pairing}
      <div class="choices">
        ${isLive && choice("screen", "slim", "Back to the table", "A game is being filmed. Follow it on this screen.", () => go("table"))}
        ${offersSource && choice("screen", "slim", `Use ${source}`, "It was named when freecell-cam was started.", feedFrom("source"))}
        ${!isPhone && choice("phone", "first", "Use a phone", "Scan a code once, and lay it on a shelf. It needs no app.", () => setInviting(true))}
        ${!camera.isFilming && choice("camera", isPhone ? "first" : "", "Use this camera", "This device films the table and shows the game.", film)}
        ${choice("photo", "", "Hint from a photo", "Nowhere to prop a camera? One picture is enough.", () => photo.askFor(true))}
        ${choice("play", "", "Watch the demo", "A rendered game, refereed as it plays.", feedFrom("demo"))}
      </div>
      <${LensChoice} />
      <div class="set-ups">${PHONE_SET_UP}${!isPhone && LAPTOP_SET_UP}</div>
      <div class="last-row">
        <p class="quiet" aria-live="polite">${state.solver_notice}</p>
        ${!isPhone && html`<${QuitButton} />`}
      </div>
      ${isInviting && html`<${PhoneInvitation} onClose=${() => setInviting(false)} />`}
    </section>`;
}

/** Says whether a paired phone can join, and what to do next. @param {Network} network */
function newsOf({ is_open: isOpen, trouble, devices }) {
  if (!devices.length) return "";
  if (!isOpen) return trouble || "The local network is closed. Press “Use a phone” to let your paired phone in.";
  const names = [...new Set(devices.filter((device) => device.can_join).map(({ name }) => name))];
  if (!names.length)
    return "This computer has a new address, which your phone does not know. Press “Use a phone”, and scan the code again.";
  return `The local network is open for your ${names.join(" or ")}. Tap freecell-cam on its home screen.`;
}
