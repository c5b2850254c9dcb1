// The picture of a camera that is not this device's.

import { pictureIn, request, sleep } from "./server.js";

const FRAME_INTERVAL = 1000 / 15; // milliseconds
const IDLE = 200;
const PATIENCE = 15000;

/**
 * Fetches the newest picture whenever it is ready for one, for as long as the page lives.
 * @param {() => boolean} isWanted
 * @param {(bitmap: ImageBitmap, width: number) => void} show
 */
export async function watchPictures(isWanted, show) {
  let number = "";
  for (;;) {
    const began = performance.now();
    if (!isWanted() || document.hidden) {
      number = "";
      await sleep(IDLE);
      continue;
    }
    try {
      const response = await request(`frame?after=${number}`, { signal: AbortSignal.timeout(PATIENCE) });
      if (response.status === 200) {
        number = response.headers.get("Frame-Number") ?? "";
        const { bitmap, width } = await pictureIn(response);
        if (isWanted()) show(bitmap, width);
        else bitmap.close();
      }
    } catch {
      await sleep(IDLE * 4); // the banner says so if the server has gone
    }
    await sleep(began + FRAME_INTERVAL - performance.now());
  }
}
