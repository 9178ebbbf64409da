// Collects the files that are dropped on the page or chosen, each with its path.
import { find } from './dom.js';
import { attempt } from './notices.js';

/** @typedef {{path: string, file: File}} Picked */

/**
 * Such as .git and .DS_Store, which need not be sent.
 * @param {string} path
 */
function isHidden(path) {
  return /\/\./.test(path);
}

/**
 * @param {FileSystemDirectoryEntry} folder
 * @returns {Promise<FileSystemEntry[]>}
 */
async function entriesOf(folder) {
  const reader = folder.createReader();
  const entries = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const some = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (some.length === 0) return entries;
    entries.push(...some);
  }
}

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<Picked[]>}
 */
async function filesUnder(entry) {
  const path = entry.fullPath.slice(1);
  if (isHidden(path)) return [];
  if (entry.isDirectory) {
    const entries = await entriesOf(/** @type {FileSystemDirectoryEntry} */ (entry));
    return (await Promise.all(entries.map(filesUnder))).flat();
  }
  return new Promise((resolve, reject) => {
    /** @type {FileSystemFileEntry} */ (entry).file((file) => resolve([{ path, file }]), reject);
  });
}

/**
 * @param {File} file
 * @returns {Picked}
 */
function withPath(file) {
  return { path: file.webkitRelativePath || file.name, file };
}

/**
 * @param {DataTransfer} transfer
 * @returns {Promise<Picked[]>}
 */
async function filesDropped(transfer) {
  // A picture dragged out of another page has no entry.
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (entries.length === 0) return [...transfer.files].map(withPath);
  return (await Promise.all(entries.map(filesUnder))).flat();
}

/** @param {(files: Picked[]) => void} onFiles */
function acceptDrops(onFiles) {
  const veil = find('drop-veil', HTMLElement);
  for (const type of /** @type {const} */ (['dragenter', 'dragover'])) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      veil.hidden = false;
    });
  }
  veil.addEventListener('dragleave', () => (veil.hidden = true));
  addEventListener('drop', (event) => {
    const transfer = event.dataTransfer;
    if (!transfer?.types.includes('Files')) return;
    event.preventDefault();
    veil.hidden = true;
    attempt('The files could not be read', async () => onFiles(await filesDropped(transfer)));
  });
}

/** @param {(files: Picked[]) => void} onFiles */
export function acceptFiles(onFiles) {
  acceptDrops(onFiles);
  for (const id of ['pick-files', 'pick-folder']) {
    const input = find(id, HTMLInputElement);
    input.addEventListener('change', () => {
      onFiles([...(input.files ?? [])].map(withPath).filter(({ path }) => !isHidden(path)));
      input.value = '';
    });
    for (const button of document.querySelectorAll(`[data-opens="${id}"]`)) {
      button.addEventListener('click', () => input.click());
    }
  }
}
