import { config, find, progress, show, sleep, submitted } from "./page.js";
import { post } from "./server.js";
import { awaitRoom, fittingScale, pictures } from "./stage.js";

const MAX_RESPONSE_MS = 2e9;
const THUMB = 28; // pixels, as in style.css

/** @type {Step} */
export async function trials({ code, state, queued }) {
  const left = state.unrated.filter((position) => !queued.includes(`trials/${position}/rating`));
  const showNext = pictures(
    left.map((position) => `trials/${position}/image`),
    code,
  );
  const scale = state.display_scale ?? Math.max(fittingScale(), config.min_scale);

  async function block(kind = "", before = 0, count = 0) {
    const positions = left.filter((position) => position > before && position <= before + count);
    if (!positions.length) return;
    if (before && positions.length === count) await submitted(show("practised"));
    const screen = show("trial", kind);
    const stage = find("div", ".stage", screen);
    const answer = slider(screen);
    for (const position of positions) {
      const words = `${find("p", ".kind", screen).textContent} ${position - before} / ${count}`;
      progress(0.2 + (0.75 * (position - 1)) / state.trials, words);
      if (config.blank_ms) await sleep(config.blank_ms);
      const image = await showNext(stage);
      post(`trials/${position}/rating`, code, await trial(stage, image, scale, answer));
    }
  }

  await block("practice", 0, state.practice);
  await block("main", state.practice, state.trials - state.practice);
  return {};
}

/**
 * @param {HTMLElement} stage
 * @param {HTMLImageElement} image
 * @param {number} scale
 * @param {ReturnType<typeof slider>} answer
 */
async function trial(stage, image, scale, answer) {
  const { naturalWidth: wide, naturalHeight: high } = image;
  // A practice image or an attention check had no say in the factor, and may shrink further.
  const isOutsize = wide > config.largest.width || high > config.largest.height;
  const factor = isOutsize
    ? Math.min(scale, stage.clientWidth / wide, stage.clientHeight / high)
    : scale;
  const [width, height] = [wide * factor, high * factor];
  image.style.width = `${width}px`;
  image.style.height = `${height}px`;
  const fits = () => width < stage.clientWidth + 1 && height < stage.clientHeight + 1;
  await awaitRoom(stage, fits);
  // The first callback runs before the frame with the image is painted, and the second after.
  await new Promise(requestAnimationFrame);
  const onset = await new Promise(requestAnimationFrame);

  let lostFocus = !document.hasFocus();
  const watching = new AbortController();
  const check = (/** @type {Event} */ { type }) => {
    lostFocus ||= type !== "resize" || !fits();
    awaitRoom(stage, fits);
  };
  for (const type of ["blur", "visibilitychange", "resize"]) {
    addEventListener(type, check, { signal: watching.signal });
  }
  const { rating, at } = await answer();
  watching.abort();
  image.remove();
  return {
    rating,
    response_ms: Math.min(Math.max(Math.round(at - onset), 0), MAX_RESPONSE_MS),
    shown_width: width,
    shown_height: height,
    pixel_ratio: devicePixelRatio * (visualViewport?.scale ?? 1), // pinched or not
    lost_focus: lostFocus,
  };
}

/**
 * Returns a function that takes one answer, and the time at which it was given. Between its calls
 * the slider rests at the midpoint and ignores the person.
 * @param {HTMLElement} form
 */
function slider(form) {
  const input = find("input", "", form);
  const track = find("div", ".track", form);
  const next = find("button", "", form);
  const hint = find("p", ".hint", form);

  /** @param {"waiting" | "untouched" | "touched"} state */
  const enter = (state) => {
    form.dataset.slider = state;
    next.setAttribute("aria-disabled", `${state !== "touched"}`);
    hint.hidden = true;
    if (state !== "touched") input.value = "50";
    find("output", "", form).value = state === "touched" ? input.valueAsNumber.toFixed() : "";
  };
  const touch = () => enter(form.dataset.slider === "waiting" ? "waiting" : "touched");

  // Browsers differ in what a press beside the thumb does, so pointers are handled here.
  track.onpointerdown = (press) => {
    if (press.button || form.dataset.slider === "waiting") return;
    const { left, width } = input.getBoundingClientRect();
    const perPixel = 100 / (width - THUMB);
    const valueAt = (/** @type {number} */ x) => (x - left - THUMB / 2) * perPixel;
    // Pressing the thumb does not move it, so one click gives exactly 50.
    const off = input.valueAsNumber - valueAt(press.clientX);
    const isVisible = form.dataset.slider === "touched" || !form.matches(".thumbless");
    const grip = isVisible && Math.abs(off) <= (THUMB / 2) * perPixel ? off : 0;
    const follow = (/** @type {PointerEvent} */ event) => {
      input.value = (valueAt(event.clientX) + grip).toFixed(2);
      touch();
    };
    follow(press);
    track.setPointerCapture(press.pointerId);
    track.onpointermove = follow;
    input.focus();
  };
  const release = () => {
    track.onpointermove = null;
  };
  track.onpointerup = track.onpointercancel = release;
  track.onmousedown = (event) => event.preventDefault(); // keeps the focus on the input
  input.oninput = touch;
  input.onkeydown = (event) => {
    if (event.key === " ") touch();
    if (event.key === "Enter") next.click();
    if (event.key === " " || event.key === "Enter") event.preventDefault();
  };
  enter("waiting");

  /** @returns {Promise<{ rating: number, at: number }>} */
  return () =>
    new Promise((resolve) => {
      enter("untouched");
      input.focus();
      form.onsubmit = (event) => {
        hint.hidden = form.dataset.slider !== "untouched";
        if (form.dataset.slider !== "touched") return;
        resolve({ rating: input.valueAsNumber, at: event.timeStamp });
        release();
        enter("waiting");
      };
    });
}
