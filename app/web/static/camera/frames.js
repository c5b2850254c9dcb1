// Sending the camera's frames. One is prepared while the last is judged, and sent on the reply, so none queues.
// Each reply sets the pace and the quality: see app/web/pacing.py.

import { Refusal, request, sleep } from "../server/requests.js";
import { FRAME_RATE } from "./lenses.js";

/** @import {Order} from "./encoder.js" */
/** @typedef {{bitmap: ImageBitmap, jpeg: Blob | null, quality: number}} Frame */

// All in milliseconds.
const CAMERA_INTERVAL = 1000 / FRAME_RATE;
const STALE = 150; // a frame that has waited this long for its turn gives way to a new one
const FRAME_PATIENCE = 15000;
const RETRY = 700;

export class FrameSender {
  /** Is given a frame once it has been judged, and owns it. @type {((bitmap: ImageBitmap) => void) | null} */
  show = null;
  #pace = { quality: 0.7, soonest: CAMERA_INTERVAL, latest: CAMERA_INTERVAL };
  #sentAt = -Infinity; // when the last frame that reached the server was taken
  #sending = Promise.resolve();
  /** @type {Promise<unknown>} */
  #newPicture = Promise.resolve();
  #isBehind = false; // the last frame took longer than the pace allows
  #skipped = false; // the last frame was not shown
  /** @type {Worker | undefined} */
  #encoder;
  #report;

  /** @param {(error: unknown) => void} report */
  constructor(report) {
    this.#report = report;
  }

  /** Sends the picture if one is due or it has changed, and returns when the next look is due. @param {HTMLVideoElement} video */
  async offer(video) {
    if (video.paused) await video.play().catch(() => {});
    // The same picture twice would look like a hand at rest.
    await Promise.race([this.#newPicture, sleep(CAMERA_INTERVAL / 2)]);
    this.#newPicture = new Promise((resolve) => video.requestVideoFrameCallback?.(resolve) ?? resolve(0));
    const takenAt = performance.now();
    const bitmap = await createImageBitmap(video).catch(() => null);
    const { quality, soonest, latest } = this.#pace;
    const onlyIfChanged = latest > soonest && takenAt - this.#sentAt < latest;
    const frame = bitmap && (await this.#encoded({ bitmap, quality, onlyIfChanged }));
    if (frame?.jpeg) await this.#sendInTurn(frame, takenAt);
    else frame?.bitmap.close();
    const spare = takenAt + this.#pace.soonest - performance.now();
    this.#isBehind = spare < 0;
    await sleep(spare);
  }

  /** @param {Frame} frame @param {number} takenAt */
  async #sendInTurn(frame, takenAt) {
    const readyAt = performance.now();
    await this.#sending;
    // From a hidden page, a frame would be taken for a sign that the page is back.
    const isWanted = !document.hidden && performance.now() - readyAt < STALE;
    this.#sentAt = isWanted ? takenAt : -Infinity;
    if (isWanted) this.#sending = this.#send(frame);
    else frame.bitmap.close();
  }

  /** @param {Frame} frame */
  async #send({ bitmap, jpeg, quality }) {
    try {
      const options = { method: "POST", body: jpeg, signal: AbortSignal.timeout(FRAME_PATIENCE) };
      const { headers } = await request(`frame?quality=${quality}`, options);
      const next = (/** @type {string} */ name) => Number(headers.get(`Next-${name}`));
      this.#pace = { quality: next("Quality"), soonest: next("Soonest") * 1000, latest: next("Latest") * 1000 };
      // Without a GPU, showing a frame costs nearly as much as encoding it, and reading matters more.
      this.#skipped = this.#isBehind && !this.#skipped;
      if (this.#skipped || !this.show) bitmap.close();
      else this.show(bitmap);
    } catch (error) {
      bitmap.close();
      this.#sentAt = -Infinity;
      const status = error instanceof Refusal ? error.status : 0;
      if (status === 413 || status === 422) this.#report(error); // this camera's frames are outside the limits
      await sleep(RETRY);
    }
  }

  /** @param {Order} order @returns {Promise<Frame>} */
  #encoded(order) {
    this.#encoder ??= new Worker("/static/camera/encoder.js", { type: "module" });
    const worker = this.#encoder;
    return new Promise((resolve, reject) => {
      worker.onmessage = (event) => resolve(event.data);
      worker.onerror = () => reject(new Error("This browser could not prepare the picture. Reload the page."));
      worker.postMessage(order, [order.bitmap]);
    });
  }
}
