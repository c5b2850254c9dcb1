// This device as the camera. It prepares a frame while the last is judged, and sends it on the reply, so none queues.

import { alertOf, find, findAll, html } from "./dom.js";
import { Refusal, request, screenName, send, sleep } from "./server.js";

/** @typedef {{bitmap: ImageBitmap, jpeg: Blob | null}} Frame */

const FRAME_INTERVAL = 1000 / 15; // milliseconds; the referee looks no more often, and a phone stays cooler
const STALE = 150; // a frame that has waited this long for its turn gives way to a new one
const FRAME_PATIENCE = 15000;
const RETRY = 700;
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
/** @type {Worker | undefined} */
let encoder;
let filming = Promise.resolve();
let isBehind = false; // the last frame took longer than the interval
let skipped = false; // the last frame was not shown
/** @type {(bitmap: ImageBitmap) => void} */
let show = (bitmap) => bitmap.close();

export const isFilming = () => stream !== null;

/** The name under which this tab was filming before it was reloaded, if it was. */
export const filmedAs = () => sessionStorage.getItem("filming") ?? "";

/** @param {(bitmap: ImageBitmap) => void} onPicture is given frames that have been judged, and owns them */
export function prepareCamera(onPicture) {
  show = onPicture;
  listCameras();
  navigator.mediaDevices?.addEventListener("devicechange", listCameras);
  for (const picker of findAll(".cameras select")) {
    picker.addEventListener("change", () => choose(/** @type {HTMLSelectElement} */ (picker).value));
  }
  document.addEventListener("visibilitychange", () => {
    if (stream && document.hidden) send("feed", { to: "hidden" }).catch(() => {});
  });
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
  sessionStorage.removeItem("filming");
}

export async function nextCamera() {
  const ids = (await cameras()).map((camera) => camera.deviceId);
  if (ids.length < 2) throw new Error("This device has no other camera.");
  const present = stream?.getVideoTracks()[0].getSettings().deviceId ?? "";
  await choose(ids[(ids.indexOf(present) + 1) % ids.length]);
}

export function hasTorch() {
  const track = stream?.getVideoTracks()[0];
  return Boolean(/** @type {{torch?: boolean} | undefined} */ (track?.getCapabilities?.())?.torch);
}

export async function toggleTorch() {
  const track = stream?.getVideoTracks()[0];
  const torch = !(/** @type {{torch?: boolean} | undefined} */ (track?.getSettings())?.torch);
  await track?.applyConstraints({ ...track.getConstraints(), advanced: [/** @type {object} */ ({ torch })] });
}

/** @param {string} id */
async function choose(id) {
  localStorage.setItem("camera", id);
  if (stream) await startFilming().catch(alertOf);
}

async function open() {
  if (!navigator.mediaDevices || typeof OffscreenCanvas === "undefined") {
    throw new Error("This browser is too old to film. Update it, or get a hint from a photo.");
  }
  const chosen = (await cameras()).find((camera) => camera.deviceId && camera.deviceId === localStorage.camera);
  const which = chosen ? { deviceId: { exact: chosen.deviceId } } : { facingMode: "environment" };
  try {
    const size = { width: { ideal: 1920 }, height: { ideal: 1080 } };
    const opened = await navigator.mediaDevices.getUserMedia({ video: { ...size, ...which } });
    video.srcObject = opened;
    await video.play();
    return opened;
  } catch (error) {
    const name = error instanceof Error ? error.name : "";
    throw new Error(REFUSALS[name] ?? `The camera could not be started (${name}). Reload the page, and try again.`);
  }
}

/** @param {MediaStream} opened */
function release(opened) {
  for (const track of opened.getTracks()) track.stop();
}

async function cameras() {
  const devices = (await navigator.mediaDevices?.enumerateDevices()) ?? [];
  return devices.filter((device) => device.kind === "videoinput");
}

/** A browser names its cameras only once one of them has been allowed. */
async function listCameras() {
  const named = (await cameras()).filter((camera) => camera.label);
  const present = stream?.getVideoTracks()[0].getSettings().deviceId ?? localStorage.getItem("camera");
  for (const field of findAll(".cameras")) {
    const options = named.map(({ deviceId, label }) => {
      return html("option", { value: deviceId, ...(deviceId === present ? { selected: "" } : {}) }, label);
    });
    field.querySelector("select")?.replaceChildren(...options);
    field.hidden = named.length < 2;
  }
}

async function film() {
  let sending = Promise.resolve();
  while (stream) {
    const began = performance.now();
    const track = stream.getVideoTracks()[0];
    if (document.hidden || track.muted) await sleep(RETRY);
    else if (track.readyState === "ended") await reopen();
    else {
      const frame = await takeFrame();
      const ready = performance.now();
      await sending;
      // From a hidden page, a frame would be taken for a sign that the page is back.
      if (frame && !document.hidden && performance.now() - ready < STALE) sending = sendFrame(frame);
      else frame?.bitmap.close();
    }
    const spare = began + FRAME_INTERVAL - performance.now();
    isBehind = spare < 0;
    await sleep(spare);
  }
}

/** A phone takes the camera away when it locks, and a webcam may be unplugged. */
async function reopen() {
  try {
    const opened = await open();
    if (stream) stream = opened;
    else release(opened);
    alertOf();
  } catch (error) {
    alertOf(error);
    await sleep(RETRY * 3);
  }
}

async function takeFrame() {
  if (video.paused) await video.play().catch(() => {});
  const bitmap = await createImageBitmap(video).catch(() => null);
  return bitmap && encoded(bitmap);
}

/** @param {Frame} frame */
async function sendFrame({ bitmap, jpeg }) {
  try {
    await request("frame", { method: "POST", body: jpeg, signal: AbortSignal.timeout(FRAME_PATIENCE) });
    // Without a GPU, showing a frame costs nearly as much as encoding it, and reading matters more.
    skipped = isBehind && !skipped;
    if (skipped) bitmap.close();
    else show(bitmap);
  } catch (error) {
    bitmap.close();
    const status = error instanceof Refusal ? error.status : 0;
    if (status === 413 || status === 422) alertOf(error); // this camera's frames are outside the limits
    await sleep(RETRY);
  }
}

/**
 * @param {ImageBitmap} bitmap
 * @returns {Promise<Frame>}
 */
function encoded(bitmap) {
  encoder ??= new Worker("/static/encoder.js", { type: "module" });
  const worker = encoder;
  return new Promise((resolve, reject) => {
    worker.onmessage = (event) => resolve(event.data);
    worker.onerror = () => reject(new Error("This browser could not prepare the picture. Reload the page."));
    worker.postMessage(bitmap, [bitmap]);
  });
}
