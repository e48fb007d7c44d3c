import { ask } from "../api.js";
import { cookie, forget, isReceipt, isTabOn, remember } from "../identity.js";
import { config, find, show, submitted, view } from "../page.js";
import { askForCode } from "../rights.js";
import { awaitRoom } from "../room.js";
import { end } from "./end.js";

/** @returns {Promise<string | null>} The code of the visit to go on with, if any. */
export async function earlierCode() {
  if (!config.earlier) return cookie() ? null : history.state;
  const { code, token, is_offered } = config.earlier;
  if (isTabOn(token) && (code || history.state)) return code || history.state;
  if (!is_offered) return null;
  if (isReceipt(code)) return code;
  const screen = show("welcome", code ? "remembered" : "shared");
  if (!code) find("button", "", screen).onclick = askForCode;
  if ((await submitted(screen)).has("continue")) return code;
  if (!code) forget();
  return null;
}

/**
 * @param {string} [reason]
 * @returns {Promise<never>}
 */
const refuse = (reason) => new Promise(() => show("refusal", reason));

/** @returns {Promise<Visit>} */
export async function consent() {
  if (config.refusal) return refuse(config.refusal);
  const { new_code: code, consent_digest, outside_id, preview_ticket } = config;
  const screen = show("consent");
  find("code", "", screen).textContent = code;
  find("button", ".decline", screen).onclick = () => end("", "declined");
  // Before consent, so that someone on a phone can still start on another device.
  await awaitRoom(screen);
  const form = await submitted(screen);
  view.inert = true;

  const before = cookie();
  const isPersonal = config.is_personal || form.get("device") === "own";
  // Remembered first, since the visit may start and the reply be lost.
  remember(code, isPersonal ? code : "");
  const { ok, body } = await ask("start", code, {
    adult: form.has("adult"),
    age: Number(form.get("age")) || null,
    gender: form.get("gender"),
    consent_digest,
    outside_id,
    preview_ticket,
  });
  if (ok) return { code, state: body, queued: [] };
  remember(before);
  return refuse(body.reason);
}
