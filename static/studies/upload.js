// Drop zones. Files go up in small batches, so that a lost connection costs one batch at most.

import { csrfCookie, fetchPage, findAll } from "./dom.js";
import { chosenFiles, droppedFiles } from "./picking.js";
import { Report } from "./upload_report.js";

/** @import { Picked } from "./picking.js" */
/**
 * A line of the server's reply.
 * @typedef {object} Part
 * @property {string[]} added addresses of thumbnails
 * @property {string[]} names
 * @property {[string, string][]} refused
 * @property {Record<string, [string, string | number]>} choices what would settle a refusal
 * @property {[string, string][]} notes
 */

const MB = 1e6;
const BATCH_FILES = 32;
const BATCH_BYTES = 40 * MB;
const THUMBNAILS = 12;

/** @param {Picked} item */
const isZip = ({ path }) => /\.zip$/i.test(path);
/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

let queue = Promise.resolve();
let running = 0;

class Upload {
  added = 0;
  refused = 0;

  /**
   * @param {HTMLElement} zone
   * @param {Report} report
   * @param {boolean} isSecondTry of the files that wait for a choice
   */
  constructor(zone, report, isSecondTry) {
    this.zone = zone;
    this.report = report;
    this.choices = isSecondTry ? report.chosen() : {};
    this.wanted = isSecondTry ? report.unsettled() : undefined;
    this.bar = findAll("progress", "", zone)[0];
    this.status = findAll("p", "[role=status]", zone)[0];
    this.strip = findAll("div", ".strip", zone)[0];
  }

  /** @param {Picked[]} picked */
  async run(picked) {
    this.report.choices.hidden = true;
    const files = picked.filter((item) => this.admit(item));
    Object.assign(this.bar, { hidden: false, max: files.length || 1, value: 0 });
    this.status.textContent = "Uploading…";
    let done = 0;
    for (const batch of batches(files)) {
      await this.send(batch, (share) => {
        this.bar.value = done + share * batch.length;
      });
      done += batch.length;
    }
    await refreshPage().catch(() => {}); // The report below matters more.
    this.bar.hidden = true;
    this.strip.replaceChildren();
    this.report.offerChoices();
    const listed = this.report.list.children.length;
    const earlier = listed > this.refused ? ` (${listed - this.refused} from earlier)` : "";
    const refused = listed ? ` ${counted(listed, "file")} not added${earlier}:` : "";
    this.status.textContent = `${counted(this.added, "image")} added.${refused}`;
  }

  /** @param {Picked} item */
  admit(item) {
    const limit = Number(isZip(item) ? this.zone.dataset.zipMb : this.zone.dataset.fileMb);
    if (item.file.size <= limit * MB) return true;
    this.refuse(item.path, `too large: the limit is ${limit.toLocaleString("en")} MB`);
    return false;
  }

  /**
   * Half of a batch's progress is sending it; the other half is the server's line-by-line reply.
   * @param {Picked[]} batch
   * @param {(share: number) => void} progress
   * @returns {Promise<void>}
   */
  send(batch, progress) {
    const body = new FormData();
    for (const { file, path } of batch) {
      body.append("files", file);
      body.append("paths", path);
      this.report.forget(this, path);
    }
    for (const [name, value] of Object.entries(this.choices)) body.append(name, value);
    if (isZip(batch[0])) body.append("only", this.wanted?.get(batch[0])?.join("\n") ?? "");
    const request = new XMLHttpRequest();
    let [read, total, remaining] = [0, 0, Infinity];
    request.upload.onprogress = (event) => progress(event.loaded / event.total / 2);
    request.onprogress = request.onload = () => {
      if (request.getResponseHeader("Content-Type") !== "application/x-ndjson") return;
      const end = request.responseText.lastIndexOf("\n") + 1;
      for (const line of request.responseText.slice(read, end).split("\n").slice(0, -1)) {
        const part = JSON.parse(line);
        remaining = part.remaining;
        total ||= remaining || 1;
        this.show(part, batch);
        progress(1 - remaining / total / 2);
      }
      read = end;
    };
    return new Promise((resolve) => {
      request.onloadend = () => {
        if (remaining !== 0) for (const { path } of batch) this.refuse(path, failure(request));
        resolve();
      };
      request.open("POST", this.zone.dataset.upload ?? "");
      // Not the page's own token, which signing in again replaces.
      request.setRequestHeader("X-CSRFToken", csrfCookie() ?? this.zone.dataset.csrf ?? "");
      request.send(body);
    });
  }

  /**
   * @param {Part} part
   * @param {Picked[]} batch
   */
  show({ added, names, refused, choices, notes }, batch) {
    this.added += added.length;
    for (const name of names) this.report.forget(this, name);
    for (const [name, text] of notes) this.report.note(name, text);
    for (const [name, reason] of refused) {
      const source = batch.find((item) => isZip(item) || item.path.normalize() === name);
      const isUnsettled = Object.hasOwn(choices, name);
      if (isUnsettled) this.report.ask(...choices[name]);
      this.refuse(name, reason, isUnsettled ? source : undefined);
    }
    this.strip.prepend(
      ...added.slice(-THUMBNAILS).map((src) => Object.assign(new Image(), { src, alt: "" })),
    );
    while (this.strip.children.length > THUMBNAILS) this.strip.lastChild?.remove();
    this.status.textContent = `Uploading… ${counted(this.added, "image")} so far.`;
  }

  /**
   * @param {string} name
   * @param {string} reason
   * @param {Picked} [source]
   */
  refuse(name, reason, source) {
    this.refused += 1;
    this.report.refuse(this, name, reason, source);
  }
}

/** @param {XMLHttpRequest} request */
function failure({ status, responseURL }) {
  if (status === 413) return "too large for this server";
  if (status === 403 || responseURL.includes("/login/")) return "you need to sign in again";
  return "the upload was cut off: add it again, and whatever did arrive is passed over";
}

/** @param {Picked[]} files */
function* batches(files) {
  /** @type {Picked[]} */
  let batch = [];
  let bytes = 0;
  for (const item of files) {
    const size = isZip(item) ? Infinity : item.file.size;
    if (batch.length && (batch.length === BATCH_FILES || bytes + size > BATCH_BYTES)) {
      yield batch;
      [batch, bytes] = [[], 0];
    }
    batch.push(item);
    bytes += size;
  }
  if (batch.length) yield batch;
}

// Not a reload, which would lose the list of refusals and anything typed meanwhile.
async function refreshPage() {
  for (const part of (await fetchPage(location.href)).querySelectorAll("[data-refresh]")) {
    const name = part.getAttribute("data-refresh");
    document.querySelector(`[data-refresh="${name}"]`)?.replaceWith(part);
  }
}

/**
 * @param {Upload} upload
 * @param {Picked[] | Promise<Picked[]>} picked
 */
function enqueue(upload, picked) {
  running += 1;
  queue = queue
    .then(async () => upload.run(await picked))
    .catch(reportError)
    .finally(() => {
      running -= 1;
    });
}

for (const zone of findAll("section", ".dropzone")) {
  const report = new Report(zone);
  findAll("button", "", report.choices)[0].addEventListener("click", () => {
    if (!report.fields.every((field) => field.reportValidity())) return;
    enqueue(new Upload(zone, report, true), [...report.unsettled().keys()]);
    report.choices.hidden = true;
  });
  for (const input of findAll("input", "[type=file]", zone)) {
    input.addEventListener("change", () => {
      enqueue(new Upload(zone, report, false), chosenFiles(input));
      input.value = "";
    });
  }
  zone.addEventListener("dragover", () => zone.classList.add("hovered"));
  zone.addEventListener("dragleave", () => zone.classList.remove("hovered"));
  zone.addEventListener("drop", (event) => {
    zone.classList.remove("hovered");
    if (event.dataTransfer)
      enqueue(new Upload(zone, report, false), droppedFiles(event.dataTransfer));
  });
}

// A file dropped beside a zone would otherwise replace the page.
for (const type of /** @type {const} */ (["dragover", "drop"])) {
  addEventListener(
    type,
    (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault(),
  );
}
addEventListener("beforeunload", (event) => running && event.preventDefault());
