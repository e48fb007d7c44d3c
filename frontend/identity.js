// The cookie names this browser's latest visit. It holds the personal code only where the next
// person cannot use it; otherwise the tab's history does, as it does if cookies are blocked.
// The address names the visit that this tab is on, which tells a reload from opening the link again.

import { config } from "./page.js";

export const cookie = () => document.cookie.match(`(?:^| )${config.cookie}=([^;]*)`)?.[1] ?? "";

/** @param {string} code */
export function remember(code, inCookie = code) {
  const age = inCookie ? 30 * 86400 : 0;
  const secure = location.protocol === "https:" ? ";Secure" : "";
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API needs HTTPS
  document.cookie = `${config.cookie}=${inCookie};Path=${location.pathname};Max-Age=${age};SameSite=Lax${secure}`;
  history.replaceState(cookie() === code ? null : code, "");
}

/** With no cookie at all, going back would trust the tab's history of the person before. */
export const forget = () => remember("", "none");

/** @param {string} code */
export const isReceipt = (code) => code.length === 64;

/** @param {string} token */
export const markTab = (token) => history.replaceState(history.state, "", `#${token}`);

/** @param {string} token */
export const isTabOn = (token) => location.hash === `#${token}`;
