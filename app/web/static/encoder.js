// A worker that turns a frame into a JPEG. On the page's own thread, Android may wait seconds for idle time to do so.

const QUALITY = 0.85;
const canvas = new OffscreenCanvas(1, 1);
const context = canvas.getContext("2d", { alpha: false });

addEventListener("message", async (/** @type {MessageEvent<ImageBitmap>} */ { data: bitmap }) => {
  if (canvas.width !== bitmap.width || canvas.height !== bitmap.height) {
    canvas.width = bitmap.width;
    canvas.height = bitmap.height;
  }
  context?.drawImage(bitmap, 0, 0);
  const jpeg = await canvas.convertToBlob({ type: "image/jpeg", quality: QUALITY }).catch(() => null);
  postMessage({ bitmap, jpeg }, { transfer: [bitmap] });
});
