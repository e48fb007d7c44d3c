import { ask } from "../api.js";
import { cookie, forget, isReceipt, remember } from "../identity.js";
import { config, find, show } from "../page.js";

const CODE_SHOWN_MS = 300_000;

/**
 * @param {string} code
 * @param {string} status The visit's, or "declined".
 */
export async function end(code, status) {
  const screen = show("end", status);
  const personal = find("p", ".personal", screen);
  if (isReceipt(code)) personal?.remove();
  else personal?.querySelector("code")?.append(code);
  find("button", "#withdraw").hidden ||= status === "withdrawn";
  find("a", ".anew", screen)?.addEventListener("click", forget);

  const path = code ? "exit" : "decline";
  /** @type {Reply<Exit>} */
  const { body } = await ask(path, code, { outside_id: config.outside_id });
  find("code", ".completion", screen).textContent = body.completion_code;
  find("div", ".completion", screen).hidden = !body.completion_code;
  if (body.url) Object.assign(find("a", ".exit", screen), { href: body.url, hidden: false });
  // Whoever uses this browser next must not be able to withdraw the visit.
  if (body.receipt && cookie() === code) remember(body.receipt);
  // The cookie may be the next person's by now.
  else if (body.receipt && history.state === code) remember(body.receipt, cookie());
  if (personal?.isConnected) setTimeout(() => location.reload(), CODE_SHOWN_MS);
}
