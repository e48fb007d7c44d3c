// Screens come from the page's <template> elements, so scripts hold no markup and no wording.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {ParentNode} within
 */
export function find(tag, selector = "", within = document) {
  return /** @type {HTMLElementTagNameMap[Tag]} */ (within.querySelector(tag + selector));
}

/** @type {Config} */
export const config = JSON.parse(find("script", "#config").text);
find("script", "#config").remove(); // it holds the personal code
export const view = find("div", "#view");

/** Of the parts marked data-for, only those that name the variant stay. */
export function copy(name = "", variant = "") {
  const parts = document.importNode(find("template", `#${name}`).content, true);
  for (const part of parts.querySelectorAll(`[data-for]:not([data-for~="${variant}"])`)) {
    part.remove();
  }
  return /** @type {HTMLElement} */ (parts.firstElementChild);
}

export function show(name = "", variant = "") {
  const screen = copy(name, variant);
  view.replaceChildren(screen);
  view.inert = false;
  view.scrollTop = 0;
  find("div", "#cramped").hidden = true;
  find("h1", "", screen).focus();
  if (screen.dataset.progress) progress(Number(screen.dataset.progress));
  return screen;
}

/** Nothing that was typed or shown in it outlasts it. */
export function openDialog(name = "", code = "") {
  const dialog = /** @type {HTMLDialogElement} */ (copy(`${name}-dialog`));
  find("code", "", dialog)?.append(code);
  find("button", ".close", dialog)?.addEventListener("click", () => dialog.close());
  dialog.addEventListener("close", () => dialog.remove());
  document.body.appendChild(dialog).showModal();
  return dialog;
}

export function progress(share = 0, words = "") {
  find("progress").value = share;
  find("span", "#count").textContent = words;
}

/** @type {(screen: HTMLElement) => Promise<FormData>} */
export const submitted = (screen) =>
  new Promise((resolve) => {
    screen.onsubmit = (event) => {
      const form = new FormData(/** @type {HTMLFormElement} */ (event.target));
      const button = event.submitter?.getAttribute("name");
      if (button) form.set(button, "");
      resolve(form);
    };
  });

export const sleep = (ms = 0) => new Promise((resolve) => setTimeout(resolve, ms));

/** Keeps work out of the frames that show the next image. A hidden tab has no frames to count. */
export const afterPaint = () => sleep(50);

/** @type {() => Promise<never>} */
export const reload = () => new Promise(() => location.reload());

/** @type {(event: Event) => HTMLInputElement} */
const target = (event) => /** @type {HTMLInputElement} */ (event.target);

addEventListener("submit", (event) => event.preventDefault());
// The second half of a double click would answer the next screen.
addEventListener("click", (event) => {
  if (event.detail > 1 && target(event).matches(".card button")) event.preventDefault();
});
// The browser's own prompts are in its language, not the study's.
addEventListener(
  "invalid",
  (event) => target(event).setCustomValidity(target(event).dataset.prompt ?? ""),
  true,
);
addEventListener("input", (event) => {
  for (const field of target(event).form?.elements ?? []) {
    /** @type {HTMLInputElement} */ (field).setCustomValidity("");
  }
});
