// The closing page, exits and withdrawal.

import { cookie, forget, keep, markTab, remember, tab } from "./identity.js";
import { config, copy, find, openDialog, reload, show } from "./page.js";
import { ask, deliveries, discard, fetchVisit, post, recover, waiting } from "./server.js";

const CODE_SHOWN_MS = 300_000;
const SEND_ON_MS = 5000;

/**
 * @param {HTMLElement} screen
 * @param {Exit} exit
 */
export function offerExit(screen, { url, completion_code, advice, send_on }) {
  const exit = copy("exit", advice);
  const link = find("a", "", exit);
  find("code", "", exit).textContent = completion_code;
  find("div", ".completion", exit).hidden = !completion_code;
  if (url) link.href = url;
  else link.remove();
  find("div", ".way-out", screen).replaceChildren(exit);
  link.onclick = () => keep({ sentTo: url });
  // Sent on only once, or going back would be a trap.
  if (tab.sentTo === url) find("b", "", exit)?.remove();
  else if (send_on) {
    find("p", ".sending", exit).hidden = false;
    setTimeout(() => link.isConnected && link.click(), SEND_ON_MS);
  }
}

export async function close(status = "declined", receipt = "") {
  const screen = show("end", status);
  find("a", ".anew", screen)?.addEventListener("click", forget);
  const { body } = await ask(receipt ? "exit" : "decline", receipt, {
    outside_id: config.outside_id,
  });
  offerExit(screen, body);
}

/** @param {Visit} visit */
export function end({ code, state: { status, receipt, token } }) {
  const isOwn = code !== receipt && cookie() === code && !config.is_personal;
  // Whoever uses this browser next must not be able to withdraw the visit.
  remember(receipt, cookie() === code ? receipt + (isOwn ? ".own" : "") : cookie());
  markTab(token);
  keep({ answers: null, typed: null });
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  close(status, receipt);
  const personal = isOwn && find("span", ".own");
  offerWithdrawal(personal ? code : "");
  if (!personal) return;
  personal.hidden = false;
  find("code", "", personal).textContent = code;
  setTimeout(reload, CODE_SHOWN_MS);
}

export function offerWithdrawal(code = "") {
  const button = find("button", "#withdraw");
  button.hidden = !code;
  button.onclick = () => confirmWithdrawal(code);
  find("button", "#have-code").hidden = !!code;
}

export function confirmWithdrawal(code = "") {
  const dialog = openDialog("withdrawal", code);
  find("button", ".danger", dialog).onclick = () => {
    dialog.close();
    withdraw(code);
  };
}

/** It goes through the outbox, in place of whatever was still unsent. */
export async function withdraw(code = "") {
  recover();
  waiting(code).forEach(discard);
  post("withdraw", code);
  if (!location.hash) markTab("withdrawal");
  keep({ leaving: code });
  const cover = () => {
    if (tab.leaving) openDialog("withdrawing", code).onclose = cover;
  };
  cover();
  await deliveries.get(code);
  end(await fetchVisit(code));
}
