// Keeping the screen awake while a game is filmed or followed.

import { useEffect, useRef } from "../parts/html.js";
import { useWindowEvent } from "../parts/page.js";

/** @param {boolean} wanted */
export function useAwake(wanted) {
  const lock = useRef(Promise.resolve(/** @type {WakeLockSentinel | null} */ (null)));
  const renew = () => {
    lock.current = lock.current.then(async (held) => {
      if (wanted && !document.hidden) {
        return held && !held.released ? held : navigator.wakeLock?.request("screen").catch(() => null);
      }
      await held?.release();
      return null;
    });
  };
  useEffect(renew, [wanted]);
  // Some browsers grant the lock only after a tap, and all let it go when the page is hidden.
  useWindowEvent("click", renew, true);
  useWindowEvent("keydown", renew, true);
  useWindowEvent("visibilitychange", renew, true);
}
