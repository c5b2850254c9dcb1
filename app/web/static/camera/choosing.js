// Choosing where the pictures come from.

import { Select } from "../parts/controls.js";
import { html } from "../parts/html.js";
import { usePage } from "../parts/page.js";

/** @import {Page} from "../parts/page.js" */

/** Returns whether another picture may take this one's place, and asks if another device films. @param {Page} page */
export async function mayReplaceFeed({ state: { feed }, camera, ask }) {
  const isAnothers = Boolean(feed.screen) && !feed.lost && !camera.isFilming;
  return !isAnothers || ask("Stop the other device's camera?");
}

export function LensChoice() {
  const { camera, report } = usePage();
  const { labels, chosen } = camera.lenses;
  if (labels.length < 2) return null;
  const choose = (/** @type {string} */ label) => camera.choose(label).catch(report);
  return html`
    <label class="field cameras">This device’s camera
      <${Select} value=${chosen || labels[0]} options=${labels.map((label) => [label, label])} onChoose=${choose} />
    </label>`;
}
