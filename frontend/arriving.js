// Coming back, consent and refusals.

import { cookie, forget, keep, markTab, remember, tab } from "./identity.js";
import { close, confirmWithdrawal, offerExit, withdraw } from "./leaving.js";
import { config, find, openDialog, reload, show, submitted, view } from "./page.js";
import { ask, waiting } from "./server.js";
import { awaitRoom } from "./stage.js";

export async function earlierCode() {
  const { code = "", token, offer, stage } = config.earlier ?? {};
  const isLeaving = waiting(code).some(({ url }) => url.endsWith("withdraw"));
  const leaving = isLeaving ? code : location.hash && tab.leaving;
  if (leaving) await new Promise(() => withdraw(leaving));
  if (cookie() && tab.token !== token) keep({ code: "", answers: null, typed: null });
  if (!token) return location.hash && !cookie() && tab.code;
  const known = code || tab.code;
  if (known && location.hash === `#${token}`) return known;
  if (offer !== "ask") return offer && code;
  const screen = show("welcome");
  find("button", ".with-code", screen)?.addEventListener("click", askForCode);
  const before = cookie();
  const form = await submitted(screen);
  if (cookie() !== before) return reload(); // someone else has started meanwhile
  if (form.has("continue")) return code;
  if (!code || stage !== "under_way") forget();
}

export function askForCode() {
  const dialog = openDialog("code-entry");
  const input = find("input", "", dialog);
  dialog.onsubmit = async (event) => {
    const code = input.value.replace(/[^0-9a-z-]/gi, "").toUpperCase();
    const { ok, body } = await ask("state", code);
    if (!dialog.open) return;
    find("p", ".problem", dialog).hidden = ok;
    if (!ok) return;
    dialog.close();
    if (event.submitter?.matches(".withdraw")) return confirmWithdrawal(code);
    remember(code, config.is_personal ? code : body.receipt);
    markTab(body.token, ""); // the link may hold someone else's outside ID
    reload();
  };
}

/** A tablet with a mouse counts as a computer. */
export function isAllowedDevice() {
  if (config.devices === "phones" || !matchMedia("(pointer: coarse)").matches) return true;
  if (Math.min(screen.width, screen.height) < 600) return false;
  return config.devices === "tablets" || matchMedia("(any-pointer: fine)").matches;
}

/** @type {(reason?: string, exit?: Exit | null) => Promise<never>} */
export const refuse = (reason, exit) =>
  new Promise(() => {
    const screen = show("refusal", reason);
    if (exit) offerExit(screen, exit);
  });

/** @returns {Promise<Visit>} */
export async function consent() {
  if (config.refusal) return refuse(config.refusal, config.refusal_exit);
  if (!isAllowedDevice()) return refuse("device", config.device_exit);
  const { consent_digest, outside_id } = config;
  const code = tab.offered?.to === outside_id ? tab.offered.code : config.new_code;
  keep({ offered: { code, to: outside_id } });
  const screen = show("consent");
  find("code", "", screen).textContent = code;
  find("button", ".decline", screen).onclick = () => {
    keep({ offered: null });
    close();
  };
  // Before consent, so that the person can still start on another device.
  offerExit(find("div", "#cramped"), config.device_exit);
  await awaitRoom(screen);
  const form = await submitted(screen);
  view.inert = true;

  const before = cookie();
  // Remembered first, since the visit may start and the reply be lost.
  remember(code, config.is_personal || form.get("device") === "own" ? code : "");
  markTab("start");
  const { ok, body } = await ask("start", code, {
    adult: form.has("adult"),
    age: Number(form.get("age")) || null,
    gender: form.get("gender"),
    consent_digest,
    outside_id,
    preview_ticket: form.get("run") === "real" ? "" : config.preview_ticket || config.test_ticket,
  });
  if (ok) return { code, state: body, queued: [] };
  remember("", before);
  return refuse(body.reason, body.exit);
}
