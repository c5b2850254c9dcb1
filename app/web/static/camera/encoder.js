// A worker that turns a frame into a JPEG, unless it shows nothing new. On the page's own thread, Android may wait
// seconds for idle time to do so.

/** @typedef {{bitmap: ImageBitmap, quality: number, onlyIfChanged: boolean}} Order */

// Frames are compared as a grid of brightnesses, each the mean of enough samples to quiet a dim room's noise.
const [COLUMNS, ROWS, SAMPLES] = [32, 24, 4];
const CHANGE = 14; // grey levels
const FEWEST_CHANGED = 2; // cells; a fingertip or a card's index covers more

const canvas = new OffscreenCanvas(1, 1);
const context = canvas.getContext("2d", { alpha: false });
const small = new OffscreenCanvas(COLUMNS * SAMPLES, ROWS * SAMPLES);
// A canvas for frequent reading would fetch the whole frame back from the graphics chip.
const smallContext = small.getContext("2d", { alpha: false, willReadFrequently: false });
const lastEncoded = new Float32Array(COLUMNS * ROWS);

addEventListener("message", async (/** @type {MessageEvent<Order>} */ { data: { bitmap, quality, onlyIfChanged } }) => {
  const grid = gridOf(bitmap);
  const changed = grid.filter((level, cell) => Math.abs(level - lastEncoded[cell]) > CHANGE).length;
  let jpeg = null;
  if (!onlyIfChanged || changed >= FEWEST_CHANGED) {
    lastEncoded.set(grid);
    jpeg = await encode(bitmap, quality).catch(() => null);
  }
  postMessage({ bitmap, jpeg, quality }, { transfer: [bitmap] });
});

/** @param {ImageBitmap} bitmap */
function gridOf(bitmap) {
  const grid = new Float32Array(COLUMNS * ROWS);
  if (!smallContext) return grid;
  smallContext.drawImage(bitmap, 0, 0, small.width, small.height);
  const { data } = smallContext.getImageData(0, 0, small.width, small.height);
  for (let y = 0, at = 0; y < small.height; y += 1) {
    for (let x = 0; x < small.width; x += 1, at += 4) {
      const cell = Math.floor(y / SAMPLES) * COLUMNS + Math.floor(x / SAMPLES);
      grid[cell] += (data[at] + data[at + 1] + data[at + 2]) / (3 * SAMPLES ** 2);
    }
  }
  return grid;
}

/** @param {ImageBitmap} bitmap @param {number} quality */
function encode(bitmap, quality) {
  if (canvas.width !== bitmap.width || canvas.height !== bitmap.height) {
    canvas.width = bitmap.width;
    canvas.height = bitmap.height;
  }
  context?.drawImage(bitmap, 0, 0);
  return canvas.convertToBlob({ type: "image/jpeg", quality });
}

export {};
