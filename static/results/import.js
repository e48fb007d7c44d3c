// The chosen files stay here. They are sent anew after each correction, and for the import.

import { around, csrfCookie, findAll } from "../studies/dom.js";

const form = /** @type {HTMLFormElement} */ (document.getElementById("import"));
const SIGNED_OUT = "Your sign-in has ended. Sign in again in another tab, then read again.";
const FAILED = "The files did not reach the server. If one has changed, choose it again.";

/** @type {File[]} */
let files = [];
let latest = new AbortController();
let isImporting = false;

/** @param {string} id */
const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @param {string} text
 * @param {boolean} offersRetry
 */
function say(text, offersRetry = false) {
  const [status, retry] = /** @type {HTMLElement[]} */ ([...part("import-status").children]);
  part("import-status").hidden = !offersRetry && part("review").hasChildNodes();
  status.textContent = text;
  retry.hidden = !offersRetry;
}

/** @param {HTMLInputElement} input */
function choose(input) {
  const suffixes = /** @type {HTMLInputElement} */ (part("files")).accept.split(",");
  /** A folder also holds logs and pictures. @param {File} file */
  const isTable = ({ name }) =>
    !/^[.~]/.test(name) &&
    suffixes.some((end) => end !== ".txt" && name.toLowerCase().endsWith(end));
  files = [...(input.files ?? [])].filter((file) => input.id === "files" || isTable(file));
  files.sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
  for (const other of findAll("input", "#files, #folder")) if (other !== input) other.value = "";
  part("review").replaceChildren(); // What was said of other files does not hold for these.
  if (!files.length) say(input.files?.length ? "That folder holds no table." : "");
}

/** What is on show may be out of date, so it cannot be imported. */
function holdImport() {
  latest.abort();
  for (const button of findAll("button", "[value=import]")) button.disabled = true;
}

/** @param {HTMLElement | null} pressed */
async function send(pressed) {
  if (!files.length || isImporting) return;
  const body = new FormData(form, pressed);
  body.set("file", new Blob(files));
  body.set("parts", JSON.stringify(files.map(({ name, size }) => [name, size])));
  isImporting = body.has("action");
  holdImport();
  latest = new AbortController();
  const { signal } = latest;
  part("review").ariaBusy = "true";
  if (isImporting && pressed) pressed.ariaBusy = "true";
  say("Reading…");
  try {
    const headers = { "X-CSRFToken": csrfCookie() ?? "" };
    const reply = await fetch("", { method: "POST", body, headers, signal, redirect: "manual" });
    if (reply.status === 201) return location.reload();
    if (reply.ok) show(await reply.text());
    else say(reply.type === "opaqueredirect" ? SIGNED_OUT : FAILED, true);
  } catch {
    if (signal.aborted) return;
    say(isImporting ? "The answer was lost. Reload to see if the import is listed." : FAILED, true);
  }
  isImporting = false;
  part("review").ariaBusy = null;
}

/** Put the reply in place, with the reader's place on the page kept. @param {string} html */
function show(html) {
  const focused = /** @type {HTMLInputElement} */ (document.activeElement);
  const wasInside = part("review").contains(focused);
  const scrolled = findAll("div", ".ticks").map(({ id, scrollTop }) => ({ id, scrollTop }));
  const wasOpen = document.querySelector("#seldom[open]");
  part("review").innerHTML = html;
  say("");
  if (wasOpen) part("seldom").setAttribute("open", "");
  for (const { id, scrollTop } of scrolled) part(id)?.scrollTo(0, scrollTop);
  if (!wasInside) return;
  const box = findAll("input", "[type=checkbox]").find(
    ({ name, value }) => name === focused.name && value === focused.value,
  );
  (part(focused.id) ?? box ?? part("review-title")).focus();
}

form?.addEventListener("input", () => isImporting || holdImport());

form?.addEventListener("change", (event) => {
  const source = around(event, "#files, #folder");
  if (source instanceof HTMLInputElement) choose(source);
  // Until it has a value, a new condition would match no row.
  const value = around(event, ".condition:last-child")?.querySelector("input");
  if (value && !value.value && event.target !== value) return value.focus();
  send(null);
});

// Typing that ends where it began fires no change.
form?.addEventListener("focusout", () => {
  setTimeout(() => {
    const isTyping = document.activeElement?.closest(".condition:last-child");
    if (latest.signal.aborted && !isTyping) send(null);
  });
});

form?.addEventListener("submit", (event) => {
  event.preventDefault();
  send(event.submitter);
});
