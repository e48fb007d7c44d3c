// Runs whichever step the server says that the visit is at.

import { ask } from "./api.js";
import { cookie, isReceipt, markTab, remember } from "./identity.js";
import { conflicts, delivered, post, recover, waiting } from "./outbox.js";
import { config, find, show, view } from "./page.js";
import { offerWithdrawal } from "./rights.js";
import { calibration } from "./steps/calibration.js";
import { consent, earlierCode } from "./steps/consent.js";
import { end } from "./steps/end.js";
import { instructions } from "./steps/instructions.js";
import { questions } from "./steps/questions.js";
import { screening } from "./steps/screening.js";
import { trials } from "./steps/trials.js";

const STEPS = { screening, calibration, instructions, trials, questions };
const LAG_MS = 3000;

/** @returns {Promise<never>} */
const reload = () => new Promise(() => location.reload());

/**
 * @param {string} code
 * @param {"state" | "resume"} path
 * @returns {Promise<Visit>}
 */
async function fetchVisit(code, path) {
  recover();
  const queued = waiting(code).map(({ url }) => url.slice(config.api.length));
  const { ok, body } = await ask(path, code, path === "resume" ? {} : undefined);
  if (ok) return { code, queued, state: body };
  history.replaceState(null, "");
  return reload();
}

/** @param {Visit} visit */
function watch({ code, state }) {
  markTab(state.token);
  if (!cookie()) remember(code, state.receipt);
  if (!isReceipt(code)) offerWithdrawal(code);
  conflicts.addEventListener(code, reload);
  setInterval(() => {
    const since = waiting(code)[0]?.since ?? Infinity;
    find("p", "#lagging").hidden = performance.now() - since < LAG_MS;
  }, 500);

  // The tab that opened the visit last has it.
  const elsewhere = find("dialog", "#elsewhere");
  elsewhere.onclose = reload;
  try {
    const tabs = new BroadcastChannel(state.token);
    tabs.postMessage("taken");
    tabs.onmessage = () => elsewhere.showModal();
  } catch {
    // Firefox refuses if cookies are blocked. Two tabs are then like two devices.
  }
}

// Going back to a page must not bring back the participant before.
addEventListener("pageshow", (event) => event.persisted && reload());
recover();
const earlier = await earlierCode();
let visit = await (earlier ? fetchVisit(earlier, "resume") : consent());
watch(visit);

const skip = find("button", "#skip");
while (visit.state.step !== "end") {
  const { code, queued } = visit;
  const path = `steps/${visit.state.step}`;
  skip.hidden = !config.preview_ticket;
  skip.onclick = () => ask(`${path}/skip`, code, {}).then(reload);
  if (!queued.includes(path)) post(path, code, await STEPS[visit.state.step](visit));
  view.inert = true;
  const timer = setTimeout(() => show("saving"), 500);
  await delivered(code);
  visit = await fetchVisit(code, "state");
  clearTimeout(timer);
}
skip.hidden = true;
end(visit.code, visit.state.status);
