// Pairing this phone or tablet, so that it gets in on later evenings with no code.

import { classes, html, useEffect, useState } from "../parts/html.js";
import { fetchJson, isPhone } from "../server/requests.js";

const ANDROID_STEPS = html`<p>Open the browser’s menu, and tap “Add to Home screen”.</p>`;
// A web app has no way past the certificate's warning.
const APPLE_STEPS = html`
  <ol class="steps">
    <li>Tap Share, and then “Add to Home Screen”.</li>
    <li><strong>Switch “Open as Web App” off</strong>, if it is there. Otherwise the icon may not open.</li>
  </ol>`;

/** Pairs a phone, or renews its pairing, and makes the page fit for the home screen. Returns the note that says so. */
export function usePairing() {
  const [hasJustScanned] = useState(new URLSearchParams(location.search).has("token"));
  const [{ secret, refusal }, setOutcome] = useState(/** @type {{secret?: string, refusal?: string}} */ ({}));
  const name = deviceName();
  useEffect(() => {
    if (!isPhone) return;
    fetchJson("devices", { message: { name } }).then(
      (paired) => {
        // A home screen's icon keeps the address, and on an iPhone it may not share the browser's cookies.
        history.replaceState(null, "", `/?device=${paired.secret}${location.hash}`);
        const link = { rel: "apple-touch-icon", href: `/static/icon.png?device=${paired.secret}` };
        document.head.append(Object.assign(document.createElement("link"), link));
        setOutcome(paired);
      },
      ({ message }) => setOutcome({ refusal: message }),
    );
  }, []);
  const paired = html`
    <p>This ${name} is paired. Put this page on its home screen for next time.</p>
    ${name.startsWith("Android") ? ANDROID_STEPS : APPLE_STEPS}`;
  const unpaired = refusal ? `This ${name} can play now, but is not paired. ${refusal}` : `Pairing this ${name}…`;
  return html`
    <div id="pairing" class=${classes({ panel: true, "just-scanned": hasJustScanned })} aria-live="polite">
      ${secret ? paired : html`<p>${unpaired}</p>`}
    </div>`;
}

function deviceName() {
  const agent = navigator.userAgent;
  if (agent.includes("iPhone")) return "iPhone";
  if (agent.includes("Android")) return agent.includes("Mobile") ? "Android phone" : "Android tablet";
  // An iPad calls itself a Macintosh.
  return /iPad|Macintosh/.test(agent) && navigator.maxTouchPoints > 1 ? "iPad" : "device";
}
