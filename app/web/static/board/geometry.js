// Homographies, each as nine numbers row by row, and boxes.

/** @import {Point} from "../server/types.js" */
/** @typedef {{left: number, top: number, right: number, bottom: number}} Box */

export const CARD_HEIGHT = 1.45; // card widths
export const RING = 0.24; // card widths: the radius that holds one index, and not the next card's

/** Returns where the card with this centre has its rank. @param {Point} centre @returns {Point} */
export function indexOf([x, y]) {
  return [x - 0.4, y - 0.58];
}

/** Returns the point between a rank and its suit. @param {Point} index @returns {Point} */
export function ringCentre([x, y]) {
  return [x, y + 0.06];
}

/** @param {number[]} m @param {Point} point @returns {Point} */
export function apply(m, [x, y]) {
  const w = Math.max(m[6] * x + m[7] * y + m[8], 1e-9);
  return [(m[0] * x + m[1] * y + m[2]) / w, (m[3] * x + m[4] * y + m[5]) / w];
}

/** Returns the mapping that applies `b` and then `a`. @param {number[]} a @param {number[]} b */
export function product(a, b) {
  return a.map((_, i) => [0, 1, 2].reduce((sum, k) => sum + a[i - (i % 3) + k] * b[3 * k + (i % 3)], 0));
}

/** @param {number[]} m */
export function inverse(m) {
  const at = (/** @type {number} */ row, /** @type {number} */ column) => m[3 * (row % 3) + (column % 3)];
  const adjugate = m.map((_, i) => {
    const [row, column] = [i % 3, Math.floor(i / 3)];
    return at(row + 1, column + 1) * at(row + 2, column + 2) - at(row + 1, column + 2) * at(row + 2, column + 1);
  });
  const determinant = m[0] * adjugate[0] + m[1] * adjugate[3] + m[2] * adjugate[6];
  return adjugate.map((value) => value / determinant);
}

/** Scales a box to fill a space, and centres it there. @param {Box} box @param {number} width @param {number} height */
export function fitting({ left, top, right, bottom }, width, height) {
  const scale = Math.min(width / (right - left), height / (bottom - top));
  return [scale, 0, (width - scale * (left + right)) / 2, 0, scale, (height - scale * (top + bottom)) / 2, 0, 0, 1];
}

/** Returns the box around the cards with these centres. @param {Point[]} centres @param {number} margin @returns {Box} */
export function boxAround(centres, margin) {
  const [xs, ys] = [centres.map(([x]) => x), centres.map(([, y]) => y)];
  const [across, along] = [0.5 + margin, CARD_HEIGHT / 2 + margin + 0.2]; // the places' names stand above the cards
  return {
    left: Math.min(...xs) - across,
    top: Math.min(...ys) - along,
    right: Math.max(...xs) + across,
    bottom: Math.max(...ys) + along,
  };
}

/** @param {Box} outer @param {Box} inner */
export function holds(outer, inner) {
  return (
    outer.left <= inner.left && outer.top <= inner.top && outer.right >= inner.right && outer.bottom >= inner.bottom
  );
}

/** @param {number[]} m */
export function asCss(m) {
  return `matrix3d(${[m[0], m[3], 0, m[6], m[1], m[4], 0, m[7], 0, 0, 1, 0, m[2], m[5], 0, m[8]].join()})`;
}
