// What the researchers' pages share.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {ParentNode} within
 */
export function findAll(tag, selector = "", within = document) {
  return /** @type {HTMLElementTagNameMap[Tag][]} */ ([...within.querySelectorAll(tag + selector)]);
}

/**
 * @param {Event} event
 * @param {string} selector
 * @returns {HTMLElement | null}
 */
export function around({ target }, selector) {
  return target instanceof Element ? target.closest(selector) : null;
}

/**
 * Throws if the server does not answer, or if the person is signed out.
 * @param {string} address
 */
export async function fetchPage(address) {
  const reply = await fetch(address, { redirect: "error", signal: AbortSignal.timeout(30_000) });
  if (!reply.ok) throw new Error(reply.statusText);
  return new DOMParser().parseFromString(await reply.text(), "text/html");
}

export const csrfCookie = () => document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1];
