// The cookie names this browser's latest visit. It holds the personal code only where the next
// person cannot use it; otherwise only the tab does. The address names the visit that this tab is
// on, which tells a reload from opening the link again.

import { config } from "./page.js";

/** @type {Tab} */
export const tab = { ...history.state };
try {
  Object.assign(tab, JSON.parse(sessionStorage[location.pathname]));
} catch {}

/** @param {Tab} changes */
export function keep(changes) {
  Object.assign(tab, changes);
  try {
    sessionStorage[location.pathname] = JSON.stringify(tab);
  } catch {
    // Storage is forbidden. The history is lost by a reload while offline, and limits its writes.
    if (!changes.typed) history.replaceState(tab, "");
  }
}

export const cookie = () => document.cookie.match(`(?:^| )${config.cookie}=([^;]*)`)?.[1] ?? "";

export function remember(code = "", inCookie = code) {
  const age = inCookie ? 30 * 86400 : 0;
  const secure = location.protocol === "https:" ? ";Secure" : "";
  document.cookie = `${config.cookie}=${inCookie};Path=${location.pathname};Max-Age=${age};SameSite=Lax${secure}`;
  keep({ code });
}

/** With no cookie at all, going back would trust the tab of the person before. */
export const forget = () => remember("", "none");

export function markTab(token = "", search = location.search) {
  history.replaceState(history.state, "", `${location.pathname}${search}#${token}`);
  keep({ token, leaving: "" });
}
