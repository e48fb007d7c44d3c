// Every researcher's form that changes something is sent once, and only when it can be saved.
// A button with data-confirm asks first. A form with data-guard asks before its edits are left.

/** Forms with edits that are not saved. @type {Set<Element>} */
const edited = new Set();
/** Forms being checked or sent, which ignore another press. @type {Set<HTMLFormElement>} */
const busyForms = new Set();
/** @type {HTMLFormElement | null} */
let cleared = null;
// A download, or a page that was stopped, leaves this one in place. The server ignores a repeat.
const BUSY_MS = 3000;

const csrfCookie = () => document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1];
const csrfAtLoad = csrfCookie();
const notSent = () => /** @type {HTMLDialogElement | null} */ (document.querySelector("#not-sent"));

document.addEventListener("input", ({ target }) => {
  const form = target instanceof Element && target.closest("[data-guard]");
  if (form) edited.add(form);
});

addEventListener("beforeunload", (event) => {
  const unsent = [...edited].filter((form) => !busyForms.has(/** @type {any} */ (form)));
  if (unsent.some((form) => form.isConnected)) event.preventDefault();
});

// What a refused form holds is not saved either, and its first error may be far down the page.
document.addEventListener("DOMContentLoaded", () => {
  if (!notSent()?.matches("[data-refused]")) return;
  for (const form of document.querySelectorAll("[data-guard]")) edited.add(form);
  const error = document.querySelector(".notice.error, .field-error");
  error?.closest("details")?.setAttribute("open", "");
  error?.scrollIntoView({ block: "center" });
  const field = error?.closest(".field")?.querySelector("input, select, textarea");
  if (field instanceof HTMLElement) field.focus({ preventScroll: true });
});

document.addEventListener("submit", async (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  const button = event.submitter;
  const dialog = notSent();
  const method = button?.getAttribute("formmethod") ?? form.getAttribute("method");
  if (!dialog || method !== "post" || form === cleared || event.defaultPrevented) return;
  event.preventDefault();
  const question = button?.dataset.confirm;
  if (busyForms.has(form) || (question && !confirm(question))) return;

  busyForms.add(form);
  if (button) button.ariaBusy = "true";
  const obstacle = await findObstacle(dialog.dataset.check ?? "");
  if (obstacle === "signed-out" && "signsOut" in form.dataset) return location.reload();
  if (obstacle) {
    release();
    for (const text of dialog.querySelectorAll("p")) text.hidden = text.dataset.reason !== obstacle;
    return dialog.showModal();
  }
  send(form, button);
});

/** @param {string} address */
async function findObstacle(address) {
  try {
    const reply = await fetch(address, { redirect: "manual", signal: AbortSignal.timeout(15_000) });
    if (reply.type === "opaqueredirect") return "signed-out";
    return reply.ok ? "" : "unreachable";
  } catch {
    return "unreachable";
  }
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} button
 */
function send(form, button) {
  // Signing in, in any tab, replaces the token that this page was given.
  const token = form.querySelector("[name=csrfmiddlewaretoken]");
  if (csrfCookie() !== csrfAtLoad) token?.setAttribute("value", csrfCookie() ?? "");
  cleared = form;
  form.requestSubmit(button?.isConnected ? button : null);
  cleared = null;
  if (!button?.matches("[data-busy]")) setTimeout(release, BUSY_MS);
}

function release() {
  busyForms.clear();
  for (const button of document.querySelectorAll("button[aria-busy]")) button.ariaBusy = null;
}

// The Back button may bring a page back just as it was left.
addEventListener("pageshow", ({ persisted }) => persisted && release());
