// The picture with its overlay. In play it is straightened, turned to the player's side and cropped to the cards.

import { find, redraw } from "./dom.js";
import { apply, asCss, boxAround, CARD_HEIGHT, fitting, holds, inverse, product } from "./geometry.js";
import { drawOverlay } from "./overlay.js";

/** @import {Box} from "./geometry.js" */
/** @import {Label, Point, Scene} from "./types.js" */

// Card widths around the cards. The crop stays put between the least and the most, so that it does not breathe.
const MARGINS = { least: 0.1, usual: 0.4, most: 1.6 };
const CLOSE_UP = 1.1; // card widths across the picker's picture

const stage = find("#stage");
const picture = find("#picture", HTMLCanvasElement);
const overlay = find("#overlay", SVGSVGElement);
const painter = picture.getContext("bitmaprenderer");

let room = { width: 0, height: 0 };
let frame = { width: 0, height: 0 }; // in the pixels to which a scene refers
/** @type {{scene: Scene | null, straight: boolean, labelAll: boolean}} */
let shown = { scene: null, straight: false, labelAll: false };
/** @type {Box | null} */
let crop = null;
/** @type {number[] | null} */
let fromTable = null; // to the stage's pixels

new ResizeObserver(([{ contentRect }]) => {
  room = { width: contentRect.width, height: contentRect.height };
  arrange();
}).observe(stage);

/** @param {ImageBitmap} bitmap is used up @param {number} width of the frame, of which it may be a reduction */
export function showPicture(bitmap, width = bitmap.width) {
  const height = (bitmap.height * width) / bitmap.width;
  if (picture.width !== bitmap.width || picture.height !== bitmap.height) {
    picture.width = bitmap.width;
    picture.height = bitmap.height;
  }
  painter?.transferFromImageBitmap(bitmap);
  if (width !== frame.width || height !== frame.height) {
    frame = { width, height };
    arrange();
  }
}

export function clearPicture() {
  frame = { width: 0, height: 0 };
  crop = null;
  arrange();
}

/**
 * @param {Scene | null} scene
 * @param {boolean} straight otherwise the whole frame shows, as is best for aiming the camera
 * @param {boolean} labelAll
 */
export function showScene(scene, straight, labelAll) {
  shown = { scene, straight, labelAll };
  arrange();
}

export const labels = () => shown.scene?.labels ?? [];

/**
 * The topmost card at a place on the screen or, with none there, one that was not found.
 * @param {MouseEvent} event
 * @returns {Label | undefined}
 */
export function labelUnder({ clientX, clientY }) {
  if (!fromTable) return undefined;
  const { left, top } = stage.getBoundingClientRect();
  const [x, y] = apply(inverse(fromTable), [clientX - left, clientY - top]);
  const column = labels().filter(({ at }) => Math.abs(x - at[0]) < 0.55);
  const there = column.filter(({ at }) => Math.abs(y - at[1]) < CARD_HEIGHT / 2);
  // All that shows of a column's first card is its far edge.
  const heads = column.filter(({ at }) => at[1] > y && at[1] - y < CARD_HEIGHT);
  /** @type {Point} */
  const at = heads.length ? [heads[0].at[0], y + CARD_HEIGHT / 2 - 0.1] : [x, y];
  return there.pop() ?? { track_id: -1, at, card: null, state: "unread", text: "?" };
}

/** Draws the corner of the card with that centre, upright. @param {HTMLCanvasElement} canvas @param {Point} centre */
export function drawCloseUp(canvas, [x, y]) {
  const context = canvas.getContext("2d");
  if (!context || !shown.scene || !frame.width) return;
  const toPixels = inverse(shown.scene.from_pixels);
  const [left, top, step] = [x - 0.6, y - CARD_HEIGHT / 2 - 0.2, CLOSE_UP / canvas.width];
  const origin = apply(toPixels, [left, top]);
  const [right, down] = [apply(toPixels, [left + step, top]), apply(toPixels, [left, top + step])];
  const steps = [right[0] - origin[0], right[1] - origin[1], down[0] - origin[0], down[1] - origin[1]];
  context.resetTransform();
  context.clearRect(0, 0, canvas.width, canvas.height);
  context.setTransform(new DOMMatrix([...steps, ...origin]).inverse());
  context.drawImage(picture, 0, 0, frame.width, frame.height);
}

function arrange() {
  const { scene, straight, labelAll } = shown;
  picture.hidden = !frame.width;
  crop = scene && straight ? cropFor(scene) : null;
  fromTable = null;
  if (frame.width && room.width && room.height) {
    const whole = { left: 0, top: 0, right: frame.width, bottom: frame.height };
    const fit = fitting(crop ?? whole, room.width, room.height);
    const fromFrame = scene && crop ? product(fit, scene.from_pixels) : fit;
    fromTable = scene && (crop ? fit : product(fit, inverse(scene.from_pixels)));
    picture.style.width = `${frame.width}px`;
    picture.style.height = `${frame.height}px`;
    picture.style.transform = asCss(fromFrame);
  }
  const matrix = fromTable;
  redraw(overlay, [{ ...scene, from_pixels: null }, matrix, labelAll], () =>
    scene && matrix ? drawOverlay(scene, (point) => apply(matrix, point), labelAll) : [],
  );
}

/** @param {Scene} scene */
function cropFor(scene) {
  const inGame = scene.labels.filter((label) => label.state !== "stray");
  const centres = [...scene.outlines, ...inGame].map(({ at }) => at);
  if (!centres.length) return crop;
  const fits = crop && holds(crop, boxAround(centres, MARGINS.least)) && holds(boxAround(centres, MARGINS.most), crop);
  return fits ? crop : boxAround(centres, MARGINS.usual);
}
