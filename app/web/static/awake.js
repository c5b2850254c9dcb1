// Keeping the screen awake while a game is filmed or followed.

/** @type {Promise<WakeLockSentinel | null> | null} */
let wakeLock = null;
let mustStayAwake = false;

export function prepareAwake() {
  const renew = async () => {
    const lock = await wakeLock;
    if (lock && !lock.released) return;
    wakeLock = null;
    stayAwake(mustStayAwake);
  };
  // Some browsers grant the lock only after a tap, and all let it go when the page is hidden.
  for (const kind of ["click", "keydown"]) addEventListener(kind, renew, { capture: true });
  document.addEventListener("visibilitychange", renew);
}

/** @param {boolean} wanted */
export function stayAwake(wanted) {
  mustStayAwake = wanted;
  if (wanted && !document.hidden) {
    wakeLock ??= navigator.wakeLock?.request("screen").catch(() => null) ?? null;
  } else {
    wakeLock?.then((lock) => lock?.release());
    wakeLock = null;
  }
}
