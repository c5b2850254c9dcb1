// The picture on the stage, and close-ups of it. Frames go straight to a canvas, with no redrawing of the page.

import { html, useLayoutEffect, useRef, useState } from "../parts/html.js";
import { apply, indexOf, inverse, RING, ringCentre } from "./geometry.js";

/** @import {Point, Scene} from "../server/types.js" */
/** @typedef {ReturnType<typeof usePicture>} Picture */

export function usePicture() {
  const canvas = useRef(/** @type {HTMLCanvasElement | null} */ (null));
  // Its size is in the pixels to which a scene refers, and null while there is no picture.
  const [size, setSize] = useState(/** @type {{width: number, height: number} | null} */ (null));
  /** @param {ImageBitmap} bitmap is used up @param {number} width of the frame, of which it may be a reduction */
  const show = (bitmap, width = bitmap.width) => {
    const [element, height] = [canvas.current, (bitmap.height * width) / bitmap.width];
    if (!element) return bitmap.close();
    if (element.width !== bitmap.width || element.height !== bitmap.height) {
      [element.width, element.height] = [bitmap.width, bitmap.height];
    }
    element.getContext("bitmaprenderer")?.transferFromImageBitmap(bitmap);
    setSize((last) => (last?.width === width && last.height === height ? last : { width, height }));
  };
  return { canvas, size, show, clear: () => setSize(null) };
}

/**
 * A card's index, upright and with a ring around it.
 * @param {{picture: Picture, scene: Scene, at: Point, across: number}} props `across` is in card widths
 */
export function CloseUp({ picture, scene, at, across, ...rest }) {
  const close = useRef(/** @type {HTMLCanvasElement | null} */ (null));
  useLayoutEffect(() => {
    const [context, source, size] = [close.current?.getContext("2d"), picture.canvas.current, picture.size];
    if (!context || !source || !size) return;
    const { width, height } = context.canvas;
    const toPixels = inverse(scene.from_pixels);
    const [[x, y], step] = [ringCentre(indexOf(at)), across / width];
    const [ringX, ringY] = [width / 2 - 0.4 / step, height / 2];
    const [left, top] = [x - ringX * step, y - ringY * step];
    const origin = apply(toPixels, [left, top]);
    const [right, down] = [apply(toPixels, [left + step, top]), apply(toPixels, [left, top + step])];
    const steps = [right[0] - origin[0], right[1] - origin[1], down[0] - origin[0], down[1] - origin[1]];
    context.clearRect(0, 0, width, height);
    context.setTransform(new DOMMatrix([...steps, ...origin]).inverse());
    context.drawImage(source, 0, 0, size.width, size.height);
    context.resetTransform();
    context.beginPath();
    context.arc(ringX, ringY, RING / step, 0, 2 * Math.PI);
    Object.assign(context, { strokeStyle: "#e08600", lineWidth: 0.03 / step }).stroke();
  }, [picture.size, ...at]);
  return html`<canvas ref=${close} width="600" height="400" role="img" aria-label="The card, close up" ...${rest} />`;
}
