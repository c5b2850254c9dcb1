// The picture of a camera that is not this device's.

import { pictureIn, request, sleep } from "../server/requests.js";

// In milliseconds.
const FRAME_INTERVAL = 1000 / 15;
const IDLE = 200;
const PATIENCE = 15000;

/**
 * Fetches the newest picture whenever it is ready for one, and returns the function that ends this.
 * @param {(bitmap: ImageBitmap, width: number) => void} show
 */
export function watchPictures(show) {
  const watching = new AbortController();
  let number = ""; // of the picture that shows
  const showNext = async () => {
    const signal = AbortSignal.any([watching.signal, AbortSignal.timeout(PATIENCE)]);
    const response = await request(`frame?after=${number}`, { signal });
    if (response.status !== 200) return;
    const { bitmap, width } = await pictureIn(response);
    number = response.headers.get("Frame-Number") ?? "";
    if (watching.signal.aborted) bitmap.close();
    else show(bitmap, width);
  };
  (async () => {
    while (!watching.signal.aborted) {
      // The banner says so if the server has gone.
      await Promise.all([document.hidden ? sleep(IDLE) : showNext().catch(() => sleep(IDLE)), sleep(FRAME_INTERVAL)]);
    }
  })();
  return () => watching.abort();
}
