// What any researcher's page may ask for by an attribute: data-copy, data-confirm, data-busy
// and data-guard.

document.addEventListener("click", async (event) => {
  const button = event.target;
  if (!(button instanceof Element && button.matches("[data-copy]"))) return;
  const field = /** @type {HTMLInputElement} */ (button.previousElementSibling);
  field.select();
  // Browsers offer the clipboard's interface only on HTTPS and on this computer's own addresses.
  if (navigator.clipboard) await navigator.clipboard.writeText(field.value);
  else document.execCommand("copy");
  button.textContent = "Copied";
  setTimeout(() => {
    button.textContent = field.ariaLabel;
  }, 2000);
});

/** @param {Event} event */
const askBeforeLeaving = (event) => event.preventDefault();

document.addEventListener("input", ({ target }) => {
  if (target instanceof Element && target.closest("[data-guard]"))
    addEventListener("beforeunload", askBeforeLeaving);
});

document.addEventListener("submit", (event) => {
  const button = event.submitter;
  const question = button?.dataset.confirm;
  if (button?.ariaBusy || (question && !confirm(question))) return event.preventDefault();
  if (button?.closest("[data-guard]")) removeEventListener("beforeunload", askBeforeLeaving);
  if (button?.matches("[data-busy]")) button.ariaBusy = "true";
});

// The Back button may bring a page back just as it was left.
addEventListener("pageshow", () => {
  for (const button of document.querySelectorAll("[data-busy]")) button.ariaBusy = null;
});

// The theme takes every file input for its own widget, and throws on a plain one, unless marked.
document.addEventListener("DOMContentLoaded", () => {
  for (const input of document.querySelectorAll(".page [type=file]")) {
    Object.assign(input, { hasChangeListener: true });
  }
});
