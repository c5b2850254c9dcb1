// Sending a photo. It uses XMLHttpRequest, since fetch can tell neither how far an upload has come nor that it hangs.

import { fetchJson, screenName } from "../server/requests.js";

/** @import {PhotoView} from "../server/types.js" */

// In milliseconds.
const STALLED = 20_000; // without progress, after which an upload is given up
const LONGEST_READING = 120_000;

/**
 * @param {File} file
 * @param {string[]} kept the names of the photos that this one must not push out
 * @param {AbortSignal} cancel
 * @param {(share: number) => void} onProgress is given 1 when all has been sent, and the reading begins
 * @returns {Promise<PhotoView>}
 */
export async function upload(file, kept, cancel, onProgress) {
  const limit = await fetchJson("photo/limit", { signal: AbortSignal.timeout(STALLED) });
  if (file.size > limit) throw new Error(`That photo is over the limit of ${limit / 1e6} MB. Send a smaller one.`);
  cancel.throwIfAborted();
  const exchange = new XMLHttpRequest();
  let watchdog = 0;
  return new Promise((resolve, reject) => {
    const giveUpAfter = (/** @type {number} */ milliseconds, /** @type {string} */ reason) => {
      clearTimeout(watchdog);
      watchdog = setTimeout(() => {
        reject(new Error(reason));
        exchange.abort();
      }, milliseconds);
    };
    const report = (/** @type {number} */ share) => {
      if (share < 1) giveUpAfter(STALLED, "The photo is not getting through. Check the Wi-Fi, and try again.");
      else giveUpAfter(LONGEST_READING, "The computer took too long over that photo. Try again.");
      onProgress(share);
    };
    exchange.upload.onprogress = ({ loaded, total }) => report(loaded / total);
    exchange.onloadend = () => {
      clearTimeout(watchdog);
      if (exchange.status === 200) resolve(JSON.parse(exchange.responseText));
      else reject(new Error(exchange.responseText || "The photo did not get through. Check the Wi-Fi, and try again."));
    };
    cancel.addEventListener("abort", () => exchange.abort());
    exchange.open("POST", `/page/photo?screen=${screenName}${kept.map((name) => `&keep=${name}`).join("")}`);
    exchange.send(file);
    report(0);
  });
}
