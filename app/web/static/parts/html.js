// Markup is written as html`…` templates, which Preact draws. A value in one only ever becomes text or an attribute.

import htm from "../vendor/htm.js";
import { h } from "../vendor/preact.js";

export { useEffect, useLayoutEffect, useMemo, useRef, useState } from "../vendor/hooks.js";

/** @typedef {import("../vendor/preact.js").ComponentChildren} Markup */

export const html = htm.bind(h);

/** Returns a `class` attribute with each name whose condition holds. @param {Record<string, unknown>} conditions */
export function classes(conditions) {
  return Object.keys(conditions)
    .filter((name) => conditions[name])
    .join(" ");
}
