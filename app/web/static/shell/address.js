// The part of the address after the `#`, which says what page shows.

import { useState } from "../parts/html.js";
import { useWindowEvent } from "../parts/page.js";

/** @import {Page} from "../parts/page.js" */

/** @param {() => void} onLeave @returns {[string, Page["go"]]} */
export function useAddress(onLeave) {
  const [address, setAddress] = useState(location.hash.slice(1));
  const arriveAt = (/** @type {string} */ next) => {
    setAddress(next);
    onLeave();
  };
  useWindowEvent("hashchange", () => arriveAt(location.hash.slice(1)));
  /** @type {Page["go"]} */
  const go = (next, replaces = false) => {
    arriveAt(next);
    try {
      history[replaces || location.hash === `#${next}` ? "replaceState" : "pushState"](null, "", `#${next}`);
    } catch {
      // Safari refuses a hundred changes in quick succession, as when an arrow key is held down.
    }
  };
  return [address, go];
}

/** @param {string} address @param {boolean} hasFeed @param {boolean} hasPhoto */
export function pageAt(address, hasFeed, hasPhoto) {
  const [name, part] = address.split("/");
  if (name === "games" && part) return "replay";
  if (name === "photo") return hasPhoto && part !== "new" ? "photo" : "new-photo";
  if (["games", "how-to-play", "settings"].includes(name)) return name;
  return hasFeed && name !== "start" && name !== "phone" ? "table" : "start";
}
