// The files that a person drops or chooses.

/** @typedef {{ file: File, path: string }} Picked */

const LITTER = /(^|\/)(\.|__MACOSX\/|thumbs\.db$|desktop\.ini$)/i;

// Some systems give these no media type.
const UNTYPED = /\.(hei[cf]|hif|p[bgnp]m)$/i;

/** @param {HTMLInputElement} input */
export function chosenFiles(input) {
  return tidy(
    [...(input.files ?? [])].map((file) => ({ file, path: file.webkitRelativePath || file.name })),
  );
}

/** @param {DataTransfer} transfer */
export async function droppedFiles(transfer) {
  // Read before the first await, after which the browser empties the transfer.
  const items = [...transfer.items].map((item) => ({
    entry: item.webkitGetAsEntry(),
    file: item.getAsFile(),
  }));
  /** @type {Picked[]} */
  const found = [];
  for (const { entry, file } of items) {
    if (entry?.isDirectory) await walk(entry, found);
    else if (file) found.push({ file, path: file.name });
  }
  return tidy(found);
}

/**
 * @param {FileSystemEntry} entry
 * @param {Picked[]} found
 */
async function walk(entry, found) {
  if (entry.isFile) {
    const leaf = /** @type {FileSystemFileEntry} */ (entry);
    found.push({ file: await new Promise(leaf.file.bind(leaf)), path: entry.fullPath.slice(1) });
    return;
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  // Each call gives at most 100 entries.
  while (true) {
    const entries = await new Promise(reader.readEntries.bind(reader));
    if (!entries.length) return;
    for (const child of entries) await walk(child, found);
  }
}

/**
 * Names are as in a ZIP: without the systems' own files, and from the folder of all the images.
 * @param {Picked[]} picked
 */
function tidy(picked) {
  const kept = picked.filter(({ path }) => !LITTER.test(path));
  const images = kept.filter(
    ({ file }) => file.type.startsWith("image/") || UNTYPED.test(file.name),
  );
  let top = images[0]?.path.replace(/[^/]*$/, "") ?? "";
  while (!images.every(({ path }) => path.startsWith(top))) top = top.replace(/[^/]*\/$/, "");
  return kept
    .map(({ file, path }) => ({ file, path: path.startsWith(top) ? path.slice(top.length) : path }))
    .sort((a, b) => a.path.localeCompare(b.path, "en", { numeric: true }));
}
