import { around, fetchPage, findAll } from "../studies/dom.js";

// Changing an answer's codes confirms them.
document.addEventListener("change", (event) => {
  const confirmed = around(event, ".answer")?.querySelector(".confirm");
  if (confirmed instanceof HTMLInputElement && event.target !== confirmed) confirmed.checked = true;
});

// A closed list of measures says which are ticked.
for (const summary of document.querySelectorAll("[data-ticked]")) {
  const list = /** @type {HTMLElement} */ (summary.closest("details"));
  const show = () => {
    const names = findAll("input", ":checked", list).map((box) =>
      box.labels?.[0].textContent.trim(),
    );
    summary.textContent = names.join(", ") || "none";
  };
  list.addEventListener("change", show);
  show();
}

// While a worker owes the page something, its live part is fetched anew.
const REFRESH_MS = 2000;

async function refresh() {
  // Without the query, which could ask for a test on another study.
  const page = await fetchPage(location.pathname);
  const fresh = page.getElementById("live");
  if (!fresh) return location.reload();
  const shown = document.getElementById("live");
  if (fresh.textContent !== shown?.textContent) shown?.replaceWith(fresh);
  const report = page.querySelector("iframe.report");
  if (report && !("pending" in fresh.dataset)) {
    document.querySelector("iframe.report")?.remove();
    document.getElementById("live")?.after(report);
  }
}

async function keepFresh() {
  // After a failure, the next round tries again.
  if (document.querySelector("[data-pending]") && !document.hidden) await refresh().catch(() => {});
  setTimeout(keepFresh, REFRESH_MS);
}
setTimeout(keepFresh, REFRESH_MS);
