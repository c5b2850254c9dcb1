// Pairing this phone or tablet, so that it gets in on later evenings with no code.

import { find, html } from "./dom.js";
import { send } from "./server.js";

/** Pairs this device, or renews its pairing, and makes the page fit for the home screen. */
export async function pairThisDevice() {
  const name = deviceName();
  const note = find("#paired-note");
  find("#pairing").hidden = false;
  find("#start").classList.toggle("just-scanned", new URLSearchParams(location.search).has("token"));
  try {
    const { secret } = await (await send("devices", { name })).json();
    // A home screen's icon keeps the address, and on an iPhone it may not share the browser's cookies.
    history.replaceState(null, "", `/?device=${secret}${location.hash}`);
    document.head.append(html("link", { rel: "apple-touch-icon", href: `/static/icon.png?device=${secret}` }));
    note.textContent = `This ${name} is paired. Put this page on its home screen for next time.`;
  } catch (error) {
    find("#home-screen").hidden = true;
    note.textContent = `This ${name} can play now, but is not paired. ${error instanceof Error ? error.message : ""}`;
  }
}

function deviceName() {
  const agent = navigator.userAgent;
  if (agent.includes("iPhone")) return "iPhone";
  if (agent.includes("Android")) return agent.includes("Mobile") ? "Android phone" : "Android tablet";
  // An iPad calls itself a Macintosh.
  return /iPad|Macintosh/.test(agent) && navigator.maxTouchPoints > 1 ? "iPad" : "device";
}
