// Inviting a phone.

import { find, html, svg } from "./dom.js";
import { request } from "./server.js";

/** @typedef {{address: string, side: number, path: string, advice: string}} Invitation */

/** Opens the server to the local network, and shows the code for a phone. */
export async function invitePhone() {
  /** @type {Invitation[]} */
  const invitations = await (await request("phones", { method: "POST" })).json();
  const networks = find("#networks select", HTMLSelectElement);
  networks.replaceChildren(...invitations.map(({ address }) => html("option", {}, new URL(address).hostname)));
  networks.onchange = () => show(invitations[networks.selectedIndex]);
  find("#networks").hidden = invitations.length < 2;
  show(invitations[0]);
  find("#phone", HTMLDialogElement).showModal();
}

/** @param {Invitation} invitation */
function show({ address, side, path, advice }) {
  const code = find("#code", SVGSVGElement);
  code.setAttribute("viewBox", `0 0 ${side} ${side}`);
  code.replaceChildren(svg("path", { d: path }));
  find("#phone-address").textContent = address;
  find("#phone-advice").textContent = advice;
}
