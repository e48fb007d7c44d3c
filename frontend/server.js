// Answers wait in an outbox, and in localStorage, until the server has replied. Each carries the
// code of its own visit, so whoever uses this browser next delivers what was left behind.

import { cookie, markTab, remember } from "./identity.js";
import { afterPaint, config, find, reload, sleep } from "./page.js";

const PREFIX = "intricacy-outbox:";
/** @type {Map<string, Letter>} */
const letters = new Map();
/** @type {Map<string, Promise<void>>} */
export const deliveries = new Map();

/** Announces, by the visit's code, that the server does not see that visit as this page does. */
export const conflicts = new EventTarget();

/** @type {<T>(attempt: () => Promise<T>, onFailure?: () => void) => Promise<T>} */
export const persist = async (attempt, onFailure) => {
  for (let wait = 250; ; wait = Math.min(2 * wait, 4000)) {
    try {
      return await attempt();
    } catch {
      onFailure?.();
      await sleep(wait);
    }
  }
};

/** @param {object} [body] */
export async function request(url = "", code = "", body) {
  const stop = new AbortController();
  const timer = setTimeout(() => stop.abort(), 15_000);
  const response = await fetch(url, {
    method: body ? "POST" : "GET",
    headers: { Authorization: `Bearer ${code}`, "Content-Type": "application/json" },
    body: JSON.stringify(body),
    signal: stop.signal,
  });
  // A reply that has begun gets longer, for images on a slow line.
  clearTimeout(timer);
  setTimeout(() => stop.abort(), 120_000);
  return response;
}

/**
 * The server replies in JSON, and refuses with a reason. Anything else may be a proxy's.
 * @param {Response} response
 */
async function replyIn(response) {
  const body = await response.json();
  if (!response.ok && !body.reason) throw new Error();
  return { ok: response.ok, body };
}

/** @type {(path: string, code: string, body?: object) => Promise<Reply>} */
export const ask = async (path, code, body) => {
  const notice = find("p", "#unreachable");
  const reply = await persist(
    () => request(config.api + path, code, body).then(replyIn),
    () => notice.removeAttribute("hidden"),
  );
  notice.hidden = true;
  return reply;
};

/** @returns {Promise<Visit>} */
export async function fetchVisit(code = "", path = "state") {
  recover();
  const queued = waiting(code).map(({ url }) => url.slice(config.api.length));
  const { ok, body } = await ask(path, code, path === "resume" ? {} : undefined);
  if (ok) return { code, queued, state: body };
  remember("", cookie().startsWith(code) ? "" : cookie());
  markTab();
  return reload();
}

/** @param {(storage: Storage) => void} use */
function stored(use) {
  try {
    use(localStorage);
  } catch {
    // Storage is full or forbidden. After a reload, a trial that was not saved is shown again.
  }
}

export function waiting(code = "") {
  const own = [...letters.values()].filter((letter) => letter.code === code);
  return own.sort((a, b) => a.number - b.number);
}

/** @param {Letter} letter */
const keyOf = (letter) => PREFIX + letter.code + letter.url;

/** @param {Letter} letter */
export function discard(letter) {
  letters.delete(keyOf(letter));
  stored((storage) => storage.removeItem(keyOf(letter)));
}

async function deliver(code = "") {
  await afterPaint();
  while (waiting(code).length) {
    await persist(async () => {
      const [letter] = waiting(code); // at each try, since a withdrawal replaces the others
      const { ok, body } = await request(letter.url, code, letter.body).then(replyIn);
      discard(letter);
      if (!ok || body.may_go_on === false) conflicts.dispatchEvent(new Event(code));
    });
  }
  deliveries.delete(code);
}

/** @param {Letter} letter */
function enqueue(letter) {
  letter.since = performance.now();
  letters.set(keyOf(letter), letter);
  if (!deliveries.has(letter.code)) deliveries.set(letter.code, deliver(letter.code));
}

export function post(path = "", code = "", body = {}) {
  // Counted and not timed, since the clock may be set back.
  const number = (waiting(code).pop()?.number ?? 0) + 1;
  const letter = { url: config.api + path, code, body, number };
  stored((storage) => storage.setItem(keyOf(letter), JSON.stringify(letter)));
  enqueue(letter);
}

/** Take over what earlier pages and other tabs left. */
export function recover() {
  stored((storage) => {
    for (const [key, text] of Object.entries(storage)) {
      if (key.startsWith(PREFIX)) enqueue(JSON.parse(text));
    }
  });
}
