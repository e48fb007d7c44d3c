// The header's way to withdraw, and to come back with a personal code.

import { ask } from "./api.js";
import { markTab, remember } from "./identity.js";
import { discard, waiting } from "./outbox.js";
import { config, find, view } from "./page.js";
import { end } from "./steps/end.js";

const button = find("button", "#withdraw");
const codeButton = find("button", "#have-code");

/** @param {string} code */
function confirmWithdrawal(code) {
  const dialog = find("dialog", "#withdrawal");
  find("code", "", dialog).textContent = code;
  find("button", ".danger", dialog).onclick = async () => {
    dialog.close();
    view.inert = true;
    const { ok } = await ask("withdraw", code, {});
    waiting(code).forEach(discard);
    if (ok) end(code, "withdrawn");
    else location.reload();
  };
  dialog.showModal();
}

/** @param {string} code */
export function offerWithdrawal(code) {
  codeButton.hidden = true;
  button.hidden = false;
  button.onclick = () => confirmWithdrawal(code);
}

export function askForCode() {
  const dialog = find("dialog", "#code-entry");
  const input = find("input", "", dialog);
  dialog.onsubmit = async (event) => {
    const code = input.value.replace(/[^0-9a-z-]/gi, "").toUpperCase();
    const { ok, body } = await ask("state", code);
    find("p", ".problem", dialog).hidden = ok;
    if (!ok) return;
    dialog.close();
    input.value = "";
    if (event.submitter?.matches(".withdraw")) return confirmWithdrawal(code);
    // The link may hold someone else's outside ID.
    history.replaceState(null, "", location.pathname);
    remember(code, config.is_personal ? code : body.receipt);
    markTab(body.token);
    location.reload();
  };
  dialog.showModal();
}

codeButton.onclick = askForCode;
for (const dialog of document.querySelectorAll("dialog")) {
  find("button", ".close", dialog).onclick = () => dialog.close();
}
