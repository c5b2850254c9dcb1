// The picture of a camera that is not this device's.

import { pictureIn, request, sleep } from "./server.js";

const FRAME_INTERVAL = 1000 / 15; // milliseconds
const IDLE = 200;
const PATIENCE = 15000;

let number = ""; // of the picture that shows
let waiting = new AbortController();

/** Asks for the newest picture even if it has been shown before, as is needed once the stage has been wiped. */
export function fetchAfresh() {
  number = "";
  waiting.abort();
}

/**
 * Fetches the newest picture whenever it is ready for one, for as long as the page lives.
 * @param {() => boolean} isWanted
 * @param {(bitmap: ImageBitmap, width: number) => void} show
 */
export async function watchPictures(isWanted, show) {
  for (;;) {
    const began = performance.now();
    if (!isWanted() || document.hidden) {
      number = "";
      await sleep(IDLE);
      continue;
    }
    waiting = new AbortController();
    const watchdog = setTimeout(fetchAfresh, PATIENCE);
    try {
      const response = await request(`frame?after=${number}`, { signal: waiting.signal });
      if (response.status === 200) {
        const { bitmap, width } = await pictureIn(response);
        number = response.headers.get("Frame-Number") ?? "";
        if (isWanted()) show(bitmap, width);
        else bitmap.close();
      }
    } catch {
      await sleep(IDLE); // the banner says so if the server has gone
    }
    clearTimeout(watchdog);
    await sleep(began + FRAME_INTERVAL - performance.now());
  }
}
