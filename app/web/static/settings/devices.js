// The settings that concern this computer: phones, the learned deck, the paired devices, and Quit.

import { Button } from "../parts/controls.js";
import { html } from "../parts/html.js";
import { usePage } from "../parts/page.js";
import { press, send } from "../server/requests.js";
import { FORGET_DECK } from "../table/menu.js";

/** @import {Markup} from "../parts/html.js" */
/** @import {Device} from "../server/types.js" */

/** @type {(name: string, note: string, control: Markup) => Markup} */
const row = (name, note, control) => html`<div><span>${name}<small>${note}</small></span>${control}</div>`;

export function QuitButton() {
  const { ask } = usePage();
  return html`<${Button} onPress=${async () => (await ask("Quit freecell-cam?")) && send("quit")}>Quit<//>`;
}

export function ThisComputer() {
  const { state, ask } = usePage();
  const { is_open: isOpen, devices } = state.network;
  const deviceRow = (/** @type {Device} */ { id, name, paired, can_join: canJoin }) => {
    const title = name[0] === "i" ? name : name[0].toUpperCase() + name.slice(1);
    const day = new Date(`${paired}T12:00`).toLocaleDateString("en-GB", { dateStyle: "long" });
    const note = `Paired on ${day}${isOpen && !canJoin ? ", at another address of this computer" : ""}.`;
    const remove = async () => (await ask(`Remove this ${name}?`)) && send(`devices/${id}`, undefined, "DELETE");
    return row(title, note, html`<${Button} aria-label="Remove the ${name} of ${day}" onPress=${remove}>Remove<//>`);
  };
  const shutOut = html`<${Button} onPress=${() => send("phones", undefined, "DELETE")}>Shut out<//>`;
  const forget = html`<${Button} onPress=${async () => (await ask(FORGET_DECK)) && press("forget-deck")}>Forget<//>`;
  const phones = isOpen ? "Paired devices can join, and any that scans the code." : "Nothing is open to the network.";
  return html`
    <h2 class="caption">This computer</h2>
    <div class="panel rows">
      ${row("Phones", phones, isOpen && shutOut)}
      ${row("The learned deck", "Your corrections teach it your cards’ lettering.", forget)}
      ${row("Quit freecell-cam", "Your game is kept for next time.", html`<${QuitButton} />`)}
    </div>
    ${devices.length > 0 && html`<h2 class="caption">Paired devices</h2><div class="panel rows">${devices.map(deviceRow)}</div>`}`;
}
