// Which page shows, and how the parts are wired. Nothing in these scripts knows the rules of FreeCell.

import { hear, prepareSound } from "./audio.js";
import { prepareAwake, stayAwake } from "./awake.js";
import { setMode } from "./board.js";
import * as camera from "./camera.js";
import { onPress, prepareControls, showControls } from "./controls.js";
import { correct, prepareCorrecting } from "./correcting.js";
import { showDevices } from "./devices.js";
import { alertOf, find, findAll } from "./dom.js";
import { prepareGames, showGames } from "./games.js";
import { hasPhoto } from "./held-photo.js";
import { prepareKeys } from "./keys.js";
import { newGame } from "./new-game.js";
import { showFileNotices, showNotice } from "./notices.js";
import { invitePhone } from "./phone.js";
import { askForPhoto, openPhoto, preparePhoto, undoPhoto, updatePhoto } from "./photo.js";
import { prepareRemote } from "./remote.js";
import { leaveReplay, prepareReplay, showReplay } from "./replay.js";
import { prepareRules, showRules } from "./rules.js";
import { follow, screenName, send } from "./server.js";
import { prepareSettings, showSettings } from "./settings.js";
import { prepareSlides } from "./slides.js";
import { clearPicture, showPicture, showScene } from "./stage.js";
import { mayReplace, prepareStart, showStart } from "./start.js";
import { showTable } from "./table.js";
import { fetchAfresh, watchPictures } from "./viewer.js";

/** @import {Banner, State} from "./types.js" */

/** @type {State | null} */
let state = null;
/** @type {Banner | null} */
let trouble = null; // with the connection
let page = "";

/** @param {string} name */
function go(name) {
  if (location.hash !== `#${name}`) history.pushState(null, "", `#${name}`);
  turnPage();
}

function wantedPage() {
  const [name, part] = location.hash.slice(1).split("/");
  if (name === "games" && part) return "replay";
  if (name === "photo") return hasPhoto() && part !== "new" ? "photo" : "no-photo";
  if (["games", "how-to-play", "settings", "start"].includes(name)) return name;
  return state && state.feed.kind !== "none" ? "table" : "start";
}

function turnPage() {
  const isFirst = !page;
  page = wantedPage();
  const mode = /** @type {const} */ (["table", "photo", "replay"]).find((each) => each === page);
  const section = find(mode ? "#board" : `#${page.replace("no-", "")}`);
  for (const each of findAll("main > section")) each.hidden = each !== section;
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  const tab = { start: "table", replay: "games", "no-photo": "photo" }[page] ?? page;
  for (const link of findAll("nav a")) link.ariaCurrent = link.getAttribute("href") === `#${tab}` ? "page" : null;
  document.body.dataset.showing = page;
  alertOf();
  leaveReplay();
  clearPicture();
  fetchAfresh();
  showScene(null, false, false);
  find("#board").classList.remove("ahead", "checking", "planning");
  find("#stage").classList.remove("stale");
  if (mode) setMode(mode);
  if (!isFirst) section.focus({ preventScroll: true });
  scrollTo(0, 0);
  if (page === "games") showGames().catch(alertOf);
  if (page === "how-to-play") showRules().catch(alertOf);
  if (page === "replay") showReplay(location.hash.split("/")[1]).catch(alertOf);
  if (page === "photo") openPhoto();
  find("#last-photo").hidden = !hasPhoto();
  render();
}

function render() {
  if (trouble && (page !== "table" || !state)) alertOf(`${trouble.text} ${trouble.detail}`);
  if (!state) return;
  if (page === "table") showTable(state, trouble);
  if (page === "start") showStart(state);
  showNotice(state.view.notice);
  showFileNotices(state.file_notices);
  updatePhoto(state);
  showSettings(state);
  showDevices(state.network);
  showControls(state.view);
  find("#torch").hidden = !find("#menu", HTMLDialogElement).open || !camera.hasTorch();
  stayAwake(camera.isFilming() || (page === "table" && !state.feed.ended));
}

/** @param {State} next */
function onState(next) {
  const [before, { feed }] = [state, next];
  state = next;
  if (trouble) alertOf();
  trouble = null;
  hear(next);
  if (!before) return arrive(next);
  if (feed.kind === before.feed.kind && feed.screen === before.feed.screen) return render();
  if (feed.screen !== screenName) camera.stopFilming(); // there is one camera at a time
  if (page === "start" && feed.kind !== "none") go("table");
  else if (page === "table") turnPage();
  else render();
}

/** @param {State} first */
function arrive({ feed }) {
  const invites = location.hash === "#phone";
  const resumes = Boolean(feed.screen) && feed.screen === camera.filmedAs();
  // A phone that has just scanned the code has come to film, unless another does so already.
  const cameToFilm = location.protocol === "https:" && !location.hash && (feed.kind !== "phone" || feed.lost);
  if (invites || (cameToFilm && !resumes)) history.replaceState(null, "", "#start");
  turnPage();
  if (resumes) camera.startFilming(feed.screen).catch(alertOf);
  if (invites) invitePhone().catch(alertOf);
}

/** @param {"source" | "demo" | "none"} to */
async function feedFrom(to) {
  await send("feed", { to });
  if (to === "none") go("start");
}

async function stop() {
  if (!(await mayReplace(state?.feed))) return;
  camera.stopFilming(); // whether or not the server answers
  await feedFrom("none");
}

function toggleFullScreen() {
  if (!document.fullscreenEnabled) throw new Error("This browser has no full screen.");
  return document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();
}

prepareControls({
  menu: () => {
    find("#menu", HTMLDialogElement).showModal();
    render();
  },
  correct: () => correct(),
  "new-game": () => newGame(state?.view),
  "take-photo": () => askForPhoto(true),
  "choose-photo": () => askForPhoto(false),
  "undo-photo": undoPhoto,
  "next-camera": () =>
    camera.isFilming() ? camera.nextCamera() : send("command", { do: "press", action: "next-camera" }),
  torch: camera.toggleTorch,
  "full-screen": toggleFullScreen,
  stop,
});
onPress(find("#use-camera"), async () => {
  await camera.startFilming();
  if (page === "start") go("table");
});
onPress(find("#use-phone"), invitePhone);
onPress(find("#use-source"), async () => (await mayReplace(state?.feed)) && feedFrom("source"));
onPress(find("#use-demo"), async () => {
  if (!(await mayReplace(state?.feed))) return;
  await feedFrom("demo");
  go("table");
});
onPress(find("#watch"), () => go("table"));
onPress(find("#stage-button"), () => {
  const kind = state?.feed.kind;
  return kind === "demo" || kind === "source" ? feedFrom(kind) : camera.startFilming();
});
find("#full-screen").hidden = !document.fullscreenEnabled;

prepareStart();
prepareSettings();
prepareSlides();
prepareGames();
prepareReplay(() => state);
prepareSound();
prepareAwake();
prepareRemote();
prepareRules(
  () => Boolean(state?.view.offered.includes("give-up") && state.view.panel?.moves.length),
  () => go("table"),
);
prepareKeys();
prepareCorrecting();
preparePhoto(go);
camera.prepareCamera((bitmap) => (page === "table" ? showPicture(bitmap) : bitmap.close()));
addEventListener("hashchange", turnPage);
watchPictures(() => page === "table" && !camera.isFilming(), showPicture);
follow(onState, (banner) => {
  trouble = banner;
  if (page === "table") alertOf(); // the banner says it
  render();
});
