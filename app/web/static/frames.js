// Sending the camera's frames. One is prepared while the last is judged, and sent on the reply, so none queues.
// Each reply sets the pace and the quality: see app/web/pacing.py.

import { alertOf } from "./dom.js";
import { FRAME_RATE } from "./lenses.js";
import { Refusal, request, sleep } from "./server.js";

/** @import {Order} from "./encoder.js" */
/** @typedef {{bitmap: ImageBitmap, jpeg: Blob | null, quality: number}} Frame */

// All in milliseconds.
const CAMERA_INTERVAL = 1000 / FRAME_RATE;
const STALE = 150; // a frame that has waited this long for its turn gives way to a new one
const FRAME_PATIENCE = 15000;
const RETRY = 700;

let pace = { quality: 0.7, soonest: CAMERA_INTERVAL, latest: CAMERA_INTERVAL };
let sentAt = -Infinity; // when the last frame that reached the server was taken
let sending = Promise.resolve();
/** @type {Promise<unknown>} */
let newPicture = Promise.resolve();
let isBehind = false; // the last frame took longer than the pace allows
let skipped = false; // the last frame was not shown
/** @type {Worker | undefined} */
let encoder;

/**
 * Looks at the camera's picture, sends it if one is due or it has changed, and returns when the next look is due.
 * @param {HTMLVideoElement} video
 * @param {(bitmap: ImageBitmap) => void} show is given the frame once it has been judged, and owns it
 */
export async function offerFrame(video, show) {
  if (video.paused) await video.play().catch(() => {});
  // The same picture twice would look like a hand at rest.
  await Promise.race([newPicture, sleep(CAMERA_INTERVAL / 2)]);
  newPicture = new Promise((resolve) => video.requestVideoFrameCallback?.(resolve) ?? resolve(0));
  const takenAt = performance.now();
  const bitmap = await createImageBitmap(video).catch(() => null);
  const onlyIfChanged = pace.latest > pace.soonest && takenAt - sentAt < pace.latest;
  const frame = bitmap && (await encoded({ bitmap, quality: pace.quality, onlyIfChanged }));
  if (frame?.jpeg) await sendInTurn(frame, takenAt, show);
  else frame?.bitmap.close();
  const spare = takenAt + pace.soonest - performance.now();
  isBehind = spare < 0;
  await sleep(spare);
}

/** @param {Frame} frame @param {number} takenAt @param {(bitmap: ImageBitmap) => void} show */
async function sendInTurn(frame, takenAt, show) {
  const readyAt = performance.now();
  await sending;
  // From a hidden page, a frame would be taken for a sign that the page is back.
  const isWanted = !document.hidden && performance.now() - readyAt < STALE;
  sentAt = isWanted ? takenAt : -Infinity;
  if (isWanted) sending = send(frame, show);
  else frame.bitmap.close();
}

/** @param {Frame} frame @param {(bitmap: ImageBitmap) => void} show */
async function send({ bitmap, jpeg, quality }, show) {
  try {
    const options = { method: "POST", body: jpeg, signal: AbortSignal.timeout(FRAME_PATIENCE) };
    const { headers } = await request(`frame?quality=${quality}`, options);
    const next = (/** @type {string} */ name) => Number(headers.get(`Next-${name}`));
    pace = { quality: next("Quality"), soonest: next("Soonest") * 1000, latest: next("Latest") * 1000 };
    // Without a GPU, showing a frame costs nearly as much as encoding it, and reading matters more.
    skipped = isBehind && !skipped;
    if (skipped) bitmap.close();
    else show(bitmap);
  } catch (error) {
    bitmap.close();
    sentAt = -Infinity;
    const status = error instanceof Refusal ? error.status : 0;
    if (status === 413 || status === 422) alertOf(error); // this camera's frames are outside the limits
    await sleep(RETRY);
  }
}

/** @param {Order} order @returns {Promise<Frame>} */
function encoded(order) {
  encoder ??= new Worker("/static/encoder.js", { type: "module" });
  const worker = encoder;
  return new Promise((resolve, reject) => {
    worker.onmessage = (event) => resolve(event.data);
    worker.onerror = () => reject(new Error("This browser could not prepare the picture. Reload the page."));
    worker.postMessage(order, [order.bitmap]);
  });
}
