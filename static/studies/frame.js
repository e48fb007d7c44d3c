// On any researcher's page, a button with data-copy copies the field before it.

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

// The theme takes every file input for its own widget, and throws on a plain one, unless marked.
document.addEventListener("DOMContentLoaded", () => {
  for (const input of document.querySelectorAll(".page [type=file]")) {
    Object.assign(input, { hasChangeListener: true });
  }
});
