// The list of paired devices, and Quit.

import { ask, onPress } from "./controls.js";
import { find, findAll, html, redraw } from "./dom.js";
import { request } from "./server.js";

/** @typedef {{id: string, name: string, paired: string, can_join: boolean}} Device */
/** @typedef {{is_open: boolean, trouble: string, devices: Device[]}} Network */

export function prepareQuit() {
  for (const button of findAll("[data-quit]")) onPress(button, quit);
}

/** @param {Network} network */
export function showDevices({ is_open: isOpen, devices }) {
  find("#devices").hidden = find("#devices-title").hidden = !devices.length;
  redraw(find("#devices"), [devices, isOpen], () => devices.map((device) => rowFor(device, isOpen)));
}

/** @param {Device} device @param {boolean} isOpen */
function rowFor({ id, name, paired, can_join: canJoin }, isOpen) {
  const title = name[0] === "i" ? name : name[0].toUpperCase() + name.slice(1);
  const day = new Date(`${paired}T12:00`).toLocaleDateString("en-GB", { dateStyle: "long" });
  const note = `Paired on ${day}${isOpen && !canJoin ? ", at another address of this computer" : ""}.`;
  const remove = html("button", { type: "button", "aria-label": `Remove the ${name} of ${day}` }, "Remove");
  onPress(remove, async () => {
    if (await ask(`Remove this ${name}?`)) await request(`devices/${id}`, { method: "DELETE" });
  });
  return html("div", {}, html("span", {}, title, html("small", {}, note)), remove);
}

async function quit() {
  if (await ask("Quit freecell-cam?")) await request("quit", { method: "POST" });
}
