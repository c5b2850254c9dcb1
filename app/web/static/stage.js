// The picture with its overlay. In play it is straightened, turned to the player's side and cropped to the cards.

import { find, redraw } from "./dom.js";
import {
  apply,
  asCss,
  boxAround,
  CARD_HEIGHT,
  fitting,
  holds,
  indexOf,
  inverse,
  product,
  RING,
  ringCentre,
} from "./geometry.js";
import { drawOverlay } from "./overlay.js";

/** @import {Box} from "./geometry.js" */
/** @import {Label, Point, Scene} from "./types.js" */

// Card widths around the cards. The crop stays put between the least and the most, so that it does not breathe.
const MARGINS = { least: 0, usual: 0.18, most: 1.1 };
const CLOSE_UP = 1.7; // card widths across the picker's picture
const FINGER = 44; // pixels across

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
  requestAnimationFrame(arrange); // it may change the stage's shape, which must not happen inside this callback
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

/** Returns whether a finger that lands there touches the ring. @param {MouseEvent} tap */
export function isInRing({ clientX: x, clientY: y }) {
  const ring = shown.scene?.rings[0];
  if (!fromTable || !ring) return false;
  const { left, top } = stage.getBoundingClientRect();
  const [[cx, cy], [edge]] = [apply(fromTable, ringCentre(ring)), apply(fromTable, [ring[0] + RING, ring[1]])];
  return Math.hypot(x - left - cx, y - top - cy) < Math.abs(edge - cx) + FINGER / 2;
}

/**
 * Returns the ringed card if the tap touches the ring, or else the topmost card there, or else one that was not found.
 * @param {MouseEvent} tap
 * @returns {Label | undefined}
 */
export function labelUnder(tap) {
  if (!fromTable) return undefined;
  const [ringX, ringY] = shown.scene?.rings[0] ?? [0, 0];
  const isRinged = (/** @type {Point} */ [x, y]) => Math.hypot(x - ringX, y - ringY) < RING * 0.7;
  const ringed = isInRing(tap) && labels().findLast(({ at }) => isRinged(indexOf(at)));
  if (ringed) return ringed;
  const { left, top } = stage.getBoundingClientRect();
  const [x, y] = apply(inverse(fromTable), [tap.clientX - left, tap.clientY - top]);
  const column = labels().filter(({ at }) => Math.abs(x - at[0]) < 0.55);
  const there = column.filter(({ at }) => Math.abs(y - at[1]) < CARD_HEIGHT / 2);
  // All that shows of a column's first card is its far edge.
  const heads = column.filter(({ at }) => at[1] > y && at[1] - y < CARD_HEIGHT);
  /** @type {Point} */
  const at = heads.length ? [heads[0].at[0], y + CARD_HEIGHT / 2 - 0.1] : [x, y];
  return there.pop() ?? { track_id: -1, at, card: null, state: "unread", text: "?" };
}

/**
 * Draws a card's index upright, with a ring around it.
 * @param {HTMLCanvasElement} canvas
 * @param {Point} centre of the card
 * @param {number} across card widths
 */
export function drawCloseUp(canvas, centre, across = CLOSE_UP) {
  const context = canvas.getContext("2d");
  if (!context || !shown.scene || !frame.width) return;
  const toPixels = inverse(shown.scene.from_pixels);
  const [[x, y], step] = [ringCentre(indexOf(centre)), across / canvas.width];
  const [ringX, ringY] = [canvas.width / 2 - 0.4 / step, canvas.height / 2];
  const [left, top] = [x - ringX * step, y - ringY * step];
  const origin = apply(toPixels, [left, top]);
  const [right, down] = [apply(toPixels, [left + step, top]), apply(toPixels, [left, top + step])];
  const steps = [right[0] - origin[0], right[1] - origin[1], down[0] - origin[0], down[1] - origin[1]];
  context.resetTransform();
  context.clearRect(0, 0, canvas.width, canvas.height);
  context.setTransform(new DOMMatrix([...steps, ...origin]).inverse());
  context.drawImage(picture, 0, 0, frame.width, frame.height);
  context.resetTransform();
  context.beginPath();
  context.arc(ringX, ringY, RING / step, 0, 2 * Math.PI);
  Object.assign(context, { strokeStyle: "#e08600", lineWidth: 0.03 / step }).stroke();
}

function arrange() {
  const { scene, straight, labelAll } = shown;
  picture.hidden = !frame.width;
  crop = scene && straight ? cropFor(scene) : null;
  fromTable = null;
  const box = crop ?? { left: 0, top: 0, right: frame.width, bottom: frame.height };
  // On an upright screen the stage takes this shape, so that the cards fill its width.
  if (frame.width) stage.style.setProperty("--shape", ((box.right - box.left) / (box.bottom - box.top)).toFixed(2));
  if (frame.width && room.width && room.height) {
    const fit = fitting(box, room.width, room.height);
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
  centres.push(...scene.rings.map(([x, y]) => /** @type {Point} */ ([x + 0.4, y + 0.58])));
  if (!centres.length) return crop;
  const fits = crop && holds(crop, boxAround(centres, MARGINS.least)) && holds(boxAround(centres, MARGINS.most), crop);
  return fits ? crop : boxAround(centres, MARGINS.usual);
}
