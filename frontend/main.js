// Runs whichever step the server says that the visit is at.

import { askForCode, consent, earlierCode, isAllowedDevice, refuse } from "./arriving.js";
import { cookie, keep, markTab, remember, tab } from "./identity.js";
import { end, offerWithdrawal } from "./leaving.js";
import { copy, find, openDialog, reload, show, submitted, view } from "./page.js";
import { ask, conflicts, deliveries, fetchVisit, post, recover, waiting } from "./server.js";
import { awaitRoom, fittingScale, pictures } from "./stage.js";
import { trials } from "./trials.js";

const STEPS = { screening, calibration, instructions, trials, questions };
const LAG_MS = 3000;

/**
 * What is typed meanwhile survives a reload.
 * @param {HTMLElement} screen
 */
function filledIn(screen) {
  const fields = /** @type {HTMLInputElement[]} */ ([...screen.querySelectorAll(".field")]);
  for (const [index, field] of fields.entries()) field.value = tab.typed?.[index] ?? "";
  screen.oninput = () => keep({ typed: fields.map((field) => field.value) });
  return submitted(screen);
}

/** @type {Step} */
async function screening({ code, state }) {
  const paths = Array.from({ length: state.plates }, (_, index) => `plates/${index + 1}`);
  const answers = tab.answers ?? [];
  const showNext = pictures(paths.slice(answers.length), code);
  while (answers.length < paths.length) {
    const screen = show("plate");
    find("span", ".count", screen).textContent = `${answers.length + 1} / ${paths.length}`;
    await showNext(find("div", ".plate", screen));
    find("fieldset", "", screen).disabled = false;
    find("input", "", screen).focus();
    const form = await filledIn(screen);
    answers.push(form.has("none") ? "" : form.get("number"));
    keep({ answers, typed: null });
  }
  return { answers };
}

/** @type {Step} */
async function calibration() {
  return Object.fromEntries(await filledIn(show("calibration")));
}

/** @type {Step} */
async function instructions() {
  const screen = show("instructions");
  await submitted(screen);
  await awaitRoom(screen);
  return { display_scale: fittingScale() };
}

/** @type {Step} */
async function questions({ code, state }) {
  const screen = show("questions");
  find("code", "", screen).textContent = code;
  for (const question of state.questions) {
    const field = find("div", "", screen).appendChild(copy("question"));
    find("span", "", field).textContent = question;
  }
  return { answers: (await filledIn(screen)).getAll("answer") };
}

/** @param {Visit} visit */
function watch({ code, state }) {
  offerWithdrawal(code);
  conflicts.addEventListener(code, reload);
  setInterval(() => {
    const since = waiting(code)[0]?.since ?? Infinity;
    find("p", "#lagging").hidden = performance.now() - since < LAG_MS;
  }, 500);

  // The tab that opened a visit last has it, and the next person's visit ends this tab's.
  const isShared = cookie() !== code;
  try {
    const tabs = new BroadcastChannel("intricacy");
    tabs.postMessage([state.token, location.pathname]);
    tabs.onmessage = ({ data: [token, path] }) => {
      if (token === state.token) return openDialog("elsewhere").addEventListener("close", reload);
      if (!isShared && path !== location.pathname) return;
      keep({ code: "", answers: null, typed: null });
      document.body.hidden = true;
      reload();
    };
  } catch {
    // Firefox refuses if cookies are blocked. Two tabs are then like two devices.
  }
}

// Going back to a page must not bring back the participant before.
addEventListener("pageshow", (event) => event.persisted && reload());
find("button", "#have-code").onclick = askForCode;

// Room is measured with the style, which Safari does not wait for.
await new Promise((resolve) => addEventListener("load", resolve));
recover();
const earlier = await earlierCode();
let visit = await (earlier ? fetchVisit(earlier, "resume") : consent());
const { token, receipt, is_preview } = visit.state;
markTab(token);
keep({ offered: null });
if (!cookie()) remember(visit.code, receipt);
if (visit.code !== receipt) watch(visit);
document.body.className = "started";
const skip = find("button", "#skip");
skip.hidden = find("b", "#uncounted").hidden = !is_preview;

while (visit.state.step !== "end") {
  if (!isAllowedDevice()) await refuse("device");
  const { code, queued } = visit;
  const path = `steps/${visit.state.step}`;
  if (tab.at !== token + path) keep({ at: token + path, answers: null, typed: null, sentTo: "" });
  skip.onclick = () => ask(`${path}/skip`, code, {}).then(reload);
  if (!queued.includes(path)) post(path, code, await STEPS[visit.state.step](visit));
  view.inert = true;
  const timer = setTimeout(() => show("saving"), 500);
  await deliveries.get(code);
  visit = await fetchVisit(code);
  clearTimeout(timer);
}
skip.hidden = true;
if (!tab.leaving) end(visit);
