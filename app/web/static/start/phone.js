// Inviting a phone.

import { Dialog, Select } from "../parts/controls.js";
import { html, useState } from "../parts/html.js";
import { useAnswer } from "../parts/page.js";
import { PHONE_SET_UP } from "./placing.js";

/** @typedef {{address: string, side: number, path: string, advice: string}} Invitation */

/** Opens the server to the local network, and shows the code for a phone. @param {{onClose: () => void}} props */
export function PhoneInvitation({ onClose }) {
  /** @type {{value?: Invitation[], hasFailed?: boolean}} */
  const { value: invitations = [], hasFailed } = useAnswer("phones", {});
  const [chosen, choose] = useState(0);
  const networks = invitations.map(({ address }, index) => [index, new URL(address).hostname]);
  const choice = html`<label class="field">Network<${Select} value=${chosen} options=${networks} onChoose=${choose} /></label>`;
  const invite = (/** @type {Invitation} */ { address, side, path, advice }) => html`
    <div class="invitation">
      <div>
        <svg id="code" viewBox="0 0 ${side} ${side}" role="img" aria-label="QR code of the address for the phone">
          <path d=${path} />
        </svg>
        ${networks.length > 1 && choice}
      </div>
      <ol class="steps">
        <li>With the phone on the same Wi-Fi, scan this code with its camera. That pairs it, so you need the code only once.</li>
        <li>
          It will warn that the connection is <strong>not private</strong>. That is expected: this computer made its
          own certificate, which no authority has signed. The picture is still encrypted.
          <small><strong>iPhone:</strong> Show Details, then “visit this website”.</small>
          <small><strong>Android:</strong> Advanced, then “Proceed”.</small>
        </li>
        <li>Tap <strong>Use this camera</strong>, and lay the phone on a shelf above the table.</li>
      </ol>
    </div>
    ${PHONE_SET_UP}
    <p class="quiet">Or type <code id="phone-address">${address}</code> ${advice} Guest networks often keep devices apart.</p>`;
  return html`
    <${Dialog} id="phone" title="Use a phone" onClose=${onClose}>
      ${invitations.length ? invite(invitations[chosen]) : !hasFailed && html`<p>Opening the local network…</p>`}
    <//>`;
}
