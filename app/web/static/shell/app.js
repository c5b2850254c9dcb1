// The whole page: it follows the server, holds what outlasts any one page, and shows the page that the address names.

import { useAwake } from "../camera/awake.js";
import { Camera, filmedAs } from "../camera/camera.js";
import { Games } from "../games/games.js";
import { ReplayPage } from "../games/replay.js";
import { Alert, useSingleClicks } from "../parts/controls.js";
import { classes, html, useEffect, useLayoutEffect, useMemo, useRef, useState } from "../parts/html.js";
import { PageContext } from "../parts/page.js";
import { icon, worded } from "../parts/words.js";
import { useHeldPhoto } from "../photo/held-photo.js";
import { NewPhoto, PhotoPage } from "../photo/photo.js";
import { HowToPlay } from "../rules/rules.js";
import { follow } from "../server/connection.js";
import { isPhone, press, screenName, send, set } from "../server/requests.js";
import { Settings } from "../settings/settings.js";
import { Speaker } from "../sound/speaker.js";
import { usePairing } from "../start/pairing.js";
import { Start } from "../start/start.js";
import { Table } from "../table/table.js";
import { pageAt, useAddress } from "./address.js";
import { FileNotices, farewell, troubleStrip, useQuestion, useRemarks } from "./notices.js";

/** @import {Page} from "../parts/page.js" */
/** @import {Trouble} from "../server/connection.js" */
/** @import {State} from "../server/types.js" */

const TABS = [
  { name: "Play", sign: "cards", address: "table", pages: ["table", "start"] },
  { name: "Photo", sign: "photo", address: "photo", pages: ["photo", "new-photo"] },
  { name: "Games", sign: "chart", address: "games", pages: ["games", "replay"] },
  { name: "Rules", sign: "book", address: "how-to-play", pages: ["how-to-play"] },
  { name: "Settings", sign: "sliders", address: "settings", pages: ["settings"] },
];
const brand = html`<img src="/static/icon.svg" alt="" width="30" height="30" /><span>freecell-cam</span>`;

/** @param {{video: HTMLVideoElement}} props */
export function App({ video }) {
  const [state, setState] = useState(/** @type {State | null} */ (null));
  const [trouble, setTrouble] = useState(/** @type {Trouble | null} */ (null));
  const [alert, setAlert] = useState("");
  const [, redraw] = useState({});
  /** @type {Page["report"]} */
  const report = (cause = "") => {
    if (!(cause instanceof Error)) setAlert(String(cause));
    else if (cause.name !== "AbortError") setAlert(cause.message);
  };
  const camera = useMemo(() => new Camera(video, () => redraw({}), report), []);
  const speaker = useMemo(() => new Speaker(() => press("hint").catch(report)), []);
  const pairing = usePairing();
  useSingleClicks();
  useEffect(() => {
    const onState = (/** @type {State} */ next) => {
      setState(next);
      setTrouble(null);
      speaker.hear(next);
    };
    const onTrouble = (/** @type {Trouble} */ next) => {
      setTrouble(next);
      if (next.isFinal) for (const device of [camera, speaker]) device.stop();
    };
    follow(onState, onTrouble, async ({ feed }) => {
      if (camera.isFilming && feed.kind === "none") await send("feed", { to: "camera" });
    });
  }, []);
  useEffect(() => report(), [trouble === null]); // a failure to reach the server says nothing once that has changed

  const { text_size: size = "normal", four_colours: fourColours = false } = state?.view.switches ?? {};
  const idle = html`<header class="top"><span class="brand">${brand}</span></header>${trouble && farewell(trouble)}`;
  const pages = html`<${Pages} ...${{ state, trouble, alert, report, camera, speaker, pairing }} />`;
  return html`
    <div id="app" class=${classes({ [`${size}-text`]: true, "four-colours": fourColours })}>
      ${state && !trouble?.isFinal ? pages : idle}
    </div>`;
}

/** @param {Pick<Page, "state" | "trouble" | "alert" | "report" | "camera"> & {speaker: Speaker, pairing: unknown}} props */
function Pages({ speaker, pairing, ...given }) {
  const { state, trouble, report, camera } = given;
  const { view, feed, sound } = state;
  const [address, go] = useAddress(report);
  const { floating, lasting, toast } = useRemarks(view.notice);
  const { ask, question } = useQuestion();
  const photo = useHeldPhoto(state.rules, { go, report, toast });
  const page = { ...given, photo, go, toast, ask };
  const name = pageAt(address, feed.kind !== "none", photo.exists);
  useFeedChanges(page, address, name);
  useAwake(camera.isFilming || (name === "table" && !feed.ended));
  useEffect(() => void moveLabelsToServer().catch(report), []);

  const [main, hasTurned] = [useRef(/** @type {HTMLElement | null} */ (null)), useRef(false)];
  useLayoutEffect(() => {
    if (hasTurned.current) main.current?.querySelector("section")?.focus({ preventScroll: true });
    hasTurned.current = true;
    scrollTo(0, 0);
  }, [name]);

  const [, game, slide] = address.split("/");
  const content = {
    start: html`<${Start} pairing=${pairing} invites=${address === "phone"} />`,
    table: html`<${Table} lasting=${lasting} />`,
    photo: html`<${PhotoPage} />`,
    "new-photo": html`<${NewPhoto} />`,
    games: html`<${Games} />`,
    replay: html`<${ReplayPage} key=${game} name=${game} slide=${Number.parseInt(slide, 10) || 0} />`,
    "how-to-play": html`<${HowToPlay} />`,
    settings: html`<${Settings} voice=${speaker.voice} />`,
  }[name];
  const tabs = TABS.map(
    (tab) => html`
      <a href="#${tab.address}" aria-current=${tab.pages.includes(name) ? "page" : null}>
        ${icon(tab.sign)}<span>${tab.name}</span>
      </a>`,
  );
  const isUnheard = sound.notice && TABS[0].pages.includes(name) && feed.kind !== "none" && !feed.ended;
  return html`
    <${PageContext.Provider} value=${page}>
      <header class="top"><a class="brand" href="#start">${brand}</a><nav aria-label="Pages">${tabs}</nav></header>
      <main ref=${main}>
        <${FileNotices} texts=${state.file_notices} />
        ${isUnheard && html`<button type="button" id="sound-notice" class="warning">${sound.notice}</button>`}
        ${trouble && troubleStrip(trouble, name === "table")}
        <${Alert} />
        ${content}
        <p id="notice" aria-live="polite">${worded(floating)}</p>
        ${photo.input}
      </main>
      ${question}
    <//>`;
}

/** Takes this screen up where it left off, and then keeps it in step with the one camera. @param {Page} page @param {string} address @param {string} name */
function useFeedChanges({ state: { feed }, camera, go, report }, address, name) {
  const hasArrived = useRef(false);
  useLayoutEffect(() => {
    if (hasArrived.current) {
      if (feed.screen !== screenName) camera.stop();
      if (name === "start" && feed.kind !== "none") go("table");
    } else if (feed.screen && feed.screen === filmedAs()) camera.start(feed.screen).catch(report);
    // A phone that has just scanned the code has come to film, unless another does so already.
    else if (isPhone && !address && (feed.kind !== "phone" || feed.lost)) go("start", true);
    hasArrived.current = true;
  }, [feed.kind, feed.screen]);
}

/** Earlier releases kept "Label every card" in the browser. */
async function moveLabelsToServer() {
  if (localStorage.getItem("label-all") === "true") await set({ labels: true });
  localStorage.removeItem("label-all");
}
