// Pictures are loaded ahead, and never cropped: the window must have room for them.

import { afterPaint, config, copy, find, reload, view } from "./page.js";
import { persist, post, request } from "./server.js";

const AHEAD = 4;
// Left free around the largest image, so that a slightly smaller window still holds it.
const MARGIN = 24;

async function load(path = "", code = "") {
  const response = await request(config.api + path, code);
  // Only the server's own reply counts against an image: an outage is no fault of it.
  const report = () => path.endsWith("image") && post(path.replace("image", "failure"), code);
  if (!response.ok) {
    const { reason, detail } = await response.json();
    if (reason) return reload(); // the visit has moved on elsewhere, or is gone
    if (detail) report();
    throw new Error(detail);
  }
  const blob = await response.blob();
  const image = new Image();
  image.src = URL.createObjectURL(blob);
  image.decoding = "sync";
  image.draggable = false;
  const decoded = image.decode().finally(() => URL.revokeObjectURL(image.src));
  if (blob.type === "image/png") decoded.catch(report);
  await decoded;
  return image;
}

/**
 * The function returned puts the next picture into a frame, which says meanwhile that it waits.
 * @param {string[]} paths
 */
export function pictures(paths, code = "") {
  /** @type {Promise<HTMLImageElement>[]} */
  const ahead = [];
  const topUp = () => {
    for (const path of paths.splice(0, AHEAD - ahead.length)) {
      ahead.push(persist(() => load(path, code)));
    }
  };
  topUp();

  return async (/** @type {HTMLElement} */ frame) => {
    const pause = find("p", ".pause", frame);
    const timer = setTimeout(() => pause.removeAttribute("hidden"), 1000);
    if (!ahead.length) topUp();
    const image = await ahead[0];
    clearTimeout(timer);
    pause.hidden = true;
    image.alt = frame.dataset.alt ?? "";
    frame.append(image);
    ahead.shift();
    afterPaint().then(topUp);
    return image;
  };
}

/** The factor, at most 1, at which the study's largest images fit this window. */
export function fittingScale() {
  const trial = view.appendChild(copy("trial"));
  const { clientWidth, clientHeight } = find("div", ".stage", trial);
  trial.remove();
  const { width, height } = config.largest;
  const scale = Math.min(1, (clientWidth - MARGIN) / width, (clientHeight - MARGIN) / height);
  return Math.floor(1000 * scale) / 1000;
}

/**
 * Cover the screen with a request for a larger window, until it is large enough.
 * @param {HTMLElement} screen
 */
export async function awaitRoom(screen, fits = () => fittingScale() >= config.min_scale) {
  if (!screen.isConnected || fits()) return;
  const cramped = find("div", "#cramped");
  const button = find("button", "", cramped);
  const focused = /** @type {HTMLElement} */ (document.activeElement);
  button.hidden = !document.fullscreenEnabled;
  button.onclick = () => document.documentElement.requestFullscreen();
  cramped.hidden = false;
  view.inert = true;
  do {
    await new Promise((resolve) => addEventListener("resize", resolve, { once: true }));
  } while (!screen.isConnected || !fits());
  cramped.hidden = true;
  view.inert = false;
  focused.focus();
}
