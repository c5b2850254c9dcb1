// The picture with its overlay. In play it is straightened, turned to the player's side and cropped to the cards.

import { html, useLayoutEffect, useRef, useState } from "../parts/html.js";
import * as geometry from "./geometry.js";
import { drawOverlay } from "./overlay.js";

/** @import {Markup} from "../parts/html.js" */
/** @import {Label, Point, Scene} from "../server/types.js" */
/** @import {Box} from "./geometry.js" */
/** @typedef {(label: Label, isInRing: boolean) => void} OnTap is given a new label where no card was found */

const { apply, boxAround, CARD_HEIGHT, holds, indexOf, inverse, product, RING, ringCentre } = geometry;
// Card widths around the cards. The crop stays put between the least and the most, so that it does not breathe.
const MARGINS = { least: 0, usual: 0.18, most: 1.1 };
const FINGER = 44; // pixels across

/**
 * Unless it `isStraight`, the whole frame shows, as is best for aiming the camera. `waiting` stands for a missing picture.
 * @param {{picture: import("./picture.js").Picture, scene: Scene | null, isStraight: boolean, labelAll: boolean,
 *   onTap: OnTap, waiting: Markup, children: Markup}} props
 */
export function Stage({ picture: { canvas, size }, scene, isStraight, labelAll, onTap, waiting, children }) {
  const stage = useRef(/** @type {HTMLElement | null} */ (null));
  const [room, setRoom] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    // Drawing may change the stage's shape, which must not happen inside the observer's callback.
    const observer = new ResizeObserver(([{ contentRect }]) => requestAnimationFrame(() => setRoom(contentRect)));
    if (stage.current) observer.observe(stage.current);
    return () => observer.disconnect();
  }, []);
  const lastCrop = useRef(/** @type {Box | null} */ (null));
  const crop = size && scene && isStraight ? cropFor(scene, lastCrop.current) : null;
  lastCrop.current = crop;

  const box = crop ?? { left: 0, top: 0, right: size?.width ?? 3, bottom: size?.height ?? 2 };
  const fit = geometry.fitting(box, room.width || 1, room.height || 1);
  const fromTable = size && scene && room.width > 0 && (crop ? fit : product(fit, inverse(scene.from_pixels)));
  const transform = geometry.asCss(scene && crop ? product(fit, scene.from_pixels) : fit);
  const onClick = (/** @type {MouseEvent} */ { clientX, clientY }) => {
    const corner = stage.current?.getBoundingClientRect();
    if (fromTable && corner) onTap(...tapped(scene, fromTable, [clientX - corner.left, clientY - corner.top]));
  };
  // On an upright screen the stage takes the shape of the box, so that the cards fill its width.
  return html`
    <div id="stage" ref=${stage} style=${{ "--shape": ((box.right - box.left) / (box.bottom - box.top)).toFixed(2) }}>
      <canvas id="picture" ref=${canvas} hidden=${!size} role="img" aria-label="The table, as the camera sees it"
        style=${{ width: `${size?.width}px`, height: `${size?.height}px`, transform }} />
      ${!size && html`<div id="no-picture">${waiting}</div>`}
      <svg id="overlay" aria-hidden="true" onClick=${onClick}>
        ${fromTable && drawOverlay(scene, (point) => apply(fromTable, point), labelAll)}
      </svg>
      ${children}
    </div>`;
}

/** @param {Scene} scene @param {Box | null} last */
function cropFor(scene, last) {
  const inGame = scene.labels.filter((label) => label.state !== "stray");
  const centres = [...scene.outlines, ...inGame].map(({ at }) => at);
  centres.push(...scene.rings.map(([x, y]) => /** @type {Point} */ ([x + 0.4, y + 0.58])));
  if (!centres.length) return last;
  const fits = last && holds(last, boxAround(centres, MARGINS.least)) && holds(boxAround(centres, MARGINS.most), last);
  return fits ? last : boxAround(centres, MARGINS.usual);
}

/**
 * Returns the ringed card if a finger there touches the ring, or else the topmost card, or else one that was not found.
 * @param {Scene} scene @param {number[]} fromTable @param {Point} pixel on the stage
 * @returns {Parameters<OnTap>}
 */
function tapped({ labels, rings: [ring] }, fromTable, pixel) {
  const apart = (/** @type {Point} */ a, /** @type {Point} */ b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
  const centre = ring && apply(fromTable, ringCentre(ring));
  const radius = ring && Math.abs(apply(fromTable, [ring[0] + RING, ring[1]])[0] - centre[0]);
  const isInRing = Boolean(ring) && apart(pixel, centre) < radius + FINGER / 2;
  const ringed = isInRing && labels.findLast(({ at }) => apart(indexOf(at), ring) < RING * 0.7);
  const [x, y] = apply(inverse(fromTable), pixel);
  const column = labels.filter(({ at }) => Math.abs(x - at[0]) < 0.55);
  const topmost = column.findLast(({ at }) => Math.abs(y - at[1]) < CARD_HEIGHT / 2);
  // All that shows of a column's first card is its far edge.
  const head = column.find(({ at }) => at[1] > y && at[1] - y < CARD_HEIGHT);
  /** @type {Point} */
  const at = head ? [head.at[0], y + CARD_HEIGHT / 2 - 0.1] : [x, y];
  return [ringed || topmost || { track_id: -1, at, card: null, state: "unread", text: "?" }, isInRing];
}
