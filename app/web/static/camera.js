// This device as the camera: starting, stopping, and getting the camera back when the system has taken it away.

import { alertOf, find, findAll, html } from "./dom.js";
import { offerFrame } from "./frames.js";
import { cameraAfter, cameras, openCamera, preferred, release, rememberCamera } from "./lenses.js";
import { screenName, send, sleep, whenRestarted, whenTurnedAway } from "./server.js";

// In milliseconds.
const RETRY = 700;
const MUTE_PATIENCE = 2000; // an iPhone may leave the track muted for good after a call
const ALLOW = "Allow it in the site's settings, beside the address bar, and try again.";
/** @type {Record<string, string>} */
const REFUSALS = {
  NotAllowedError: `The browser was not allowed to use the camera. ${ALLOW}`,
  NotFoundError: "This device has no camera. Plug one in, use a phone, or get a hint from a photo.",
  NotReadableError: "The camera is busy. Close other programs that use it, and try again.",
};

const video = find("#viewfinder", HTMLVideoElement);
/** @type {MediaStream | null} */
let stream = null;
let filming = Promise.resolve();
let torchIsOn = false; // WebKit's own account of it has been stale, and a reopened camera starts dark
/** @type {(bitmap: ImageBitmap) => void} */
let show = (bitmap) => bitmap.close();

const track = () => stream?.getVideoTracks()[0];

export const isFilming = () => stream !== null;

/** Returns the name under which this tab was filming before it was reloaded, if it was. */
export const filmedAs = () => sessionStorage.getItem("filming") ?? "";

/** @param {(bitmap: ImageBitmap) => void} onPicture is given frames that have been judged, and owns them */
export function prepareCamera(onPicture) {
  show = onPicture;
  noteTorch(false);
  listCameras();
  navigator.mediaDevices?.addEventListener("devicechange", listCameras);
  for (const picker of findAll(".cameras select")) {
    picker.addEventListener("change", () => choose(/** @type {HTMLSelectElement} */ (picker).value));
  }
  document.addEventListener("visibilitychange", () => {
    if (stream && document.hidden) send("feed", { to: "hidden" }).catch(() => {});
  });
  whenRestarted(async ({ feed }) => {
    if (stream && feed.kind === "none") await send("feed", { to: "camera" });
  });
  whenTurnedAway(stopFilming);
}

/**
 * @param {string} resumes the name of the screen whose camera this is, if the game is to go on unbroken
 * @throws {Error} with a message for the player
 */
export async function startFilming(resumes = "") {
  stopFilming();
  const opened = await open();
  try {
    await send("feed", { to: "camera", resumes });
  } catch (refusal) {
    release(opened);
    throw refusal;
  }
  stopFilming(); // the button may have been pressed twice
  stream = opened;
  sessionStorage.setItem("filming", screenName);
  filming = filming.then(film).catch(alertOf);
  listCameras();
}

export function stopFilming() {
  if (!stream) return;
  release(stream);
  stream = null;
  noteTorch(false);
  sessionStorage.removeItem("filming");
}

export async function nextCamera() {
  await choose(await cameraAfter(track()?.label ?? ""));
}

export function hasTorch() {
  return Boolean(/** @type {{torch?: boolean} | undefined} */ (track()?.getCapabilities?.())?.torch);
}

export function toggleTorch() {
  return setTorch(!torchIsOn);
}

/** @param {boolean} torch */
async function setTorch(torch) {
  const lens = track();
  await lens?.applyConstraints({ ...lens.getConstraints(), advanced: [/** @type {object} */ ({ torch })] });
  noteTorch(torch);
}

/** @param {boolean} isOn */
function noteTorch(isOn) {
  torchIsOn = isOn;
  find("#torch").ariaPressed = String(isOn);
}

/** @param {string} label */
async function choose(label) {
  rememberCamera(label);
  if (stream) await startFilming().catch(alertOf);
}

async function open() {
  if (!navigator.mediaDevices || typeof OffscreenCanvas === "undefined") {
    throw new Error("This browser is too old to film. Update it, or get a hint from a photo.");
  }
  try {
    const opened = await openCamera();
    video.srcObject = opened;
    video.play().catch(() => {}); // it is tried again before each frame
    return opened;
  } catch (error) {
    const name = error instanceof Error ? error.name : "";
    throw new Error(REFUSALS[name] ?? `The camera could not be started (${name}). Reload the page, and try again.`);
  }
}

async function listCameras() {
  const all = await cameras();
  const present = track()?.label ?? preferred(all)?.label;
  for (const field of findAll(".cameras")) {
    const options = all.map(({ label }) => {
      return html("option", { value: label, ...(label === present ? { selected: "" } : {}) }, label);
    });
    field.querySelector("select")?.replaceChildren(...options);
    field.hidden = all.length < 2;
  }
}

async function film() {
  let mutedSince = Infinity;
  for (let lens = track(); lens; lens = track()) {
    mutedSince = lens.muted && !document.hidden ? Math.min(mutedSince, performance.now()) : Infinity;
    if (document.hidden) await sleep(RETRY);
    else if (lens.readyState === "ended" || performance.now() - mutedSince > MUTE_PATIENCE) {
      mutedSince = Infinity;
      await reopen();
    } else if (lens.muted) await sleep(RETRY);
    else await offerFrame(video, show);
  }
}

/** Opens the camera anew. A phone takes it away when it locks or rings, and a webcam may be unplugged. */
async function reopen() {
  const lost = stream;
  if (lost) release(lost);
  try {
    const opened = await open();
    if (stream !== lost) return release(opened); // the player has stopped it, or chosen another, meanwhile
    stream = opened;
    alertOf();
    if (torchIsOn) await setTorch(true).catch(() => noteTorch(false));
  } catch (error) {
    alertOf(error);
    await sleep(RETRY * 3);
  }
}
