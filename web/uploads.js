// Stores what was dropped, one upload at a time, and offers a way on when the server refuses it.
import { batches, titleOf } from './batches.js';
import { counted } from './dom.js';
import { freeId, freePrefix } from './ids.js';
import { Notice } from './notices.js';
import { address, callForJson, problemIn, skyAddress } from './server.js';
/** @import { Picked } from './intake.js' */
/** @import { Message } from './notices.js' */
/** @import { PackFailure, Parameters, Problem, Sky } from './types.js' */

const NAMES_SHOWN = 4;

/** The parameters that a refusal may advise, each with the words of its button. */
const REMEDIES = [
  { name: 'repair', value: 'true', label: 'Repair and store' },
  { name: 'layout', value: 'equirect', label: 'Store as a panorama' },
];

/**
 * @typedef {object} Job
 * @property {string} title
 * @property {Picked[]} files
 * @property {Parameters} parameters
 * @property {boolean} [isPack]
 * @property {(skies: Sky[]) => void} onStored
 */

/** Jobs take turns, so that each sees the ids that the last one took. */
let queue = Promise.resolve();

/**
 * @param {Job} job
 * @param {Notice} notice
 * @returns {Promise<{skyboxes: Sky[], failed: PackFailure[]}>}
 */
async function send({ title, files, parameters, isPack }, notice) {
  const body = new FormData();
  for (const { path, file } of files) body.append('file', file, path);
  /** @param {number} fraction */
  const onProgress = (fraction) =>
    fraction < 1 ? notice.progress('Uploading…', fraction) : notice.progress('Preparing…');
  const url = isPack
    ? address('packs', { ...parameters, prefix: await freePrefix(title) })
    : skyAddress(await freeId(title), '', parameters);
  const reply = await callForJson(url, { method: 'POST', body, onProgress, signal: notice.signal });
  return isPack ? reply : { skyboxes: [reply], failed: [] };
}

/**
 * @param {Job} job
 * @param {Problem} problem
 * @returns {Message}
 */
function refusal(job, { code, detail, skies = [] }) {
  if (code === 'several_skies') {
    const names = skies.slice(0, NAMES_SHOWN).join(', ') + (skies.length > NAMES_SHOWN ? '…' : '.');
    return {
      kind: 'question',
      text: `This holds ${skies.length} skies: ${names}`,
      action: { label: `Store all ${skies.length}`, run: () => start({ ...job, isPack: true }) },
    };
  }
  const remedy = REMEDIES.find(
    ({ name, value }) => detail.includes(`${name}=${value}`) && !job.parameters[name],
  );
  const action = remedy && {
    label: remedy.label,
    run: () => start({ ...job, parameters: { ...job.parameters, [remedy.name]: remedy.value } }),
  };
  return { kind: 'error', text: detail, action };
}

/**
 * Each sky of a pack that failed becomes a job of its own, which can be mended alone.
 * @param {Job} pack
 * @param {PackFailure[]} failures
 */
function reportFailures(pack, failures) {
  for (const failure of failures) {
    const parameters = { ...pack.parameters, select: failure.name };
    const job = { ...pack, title: failure.name, parameters, isPack: false };
    new Notice(job.title).finish(refusal(job, failure));
  }
}

/** @param {Sky[]} skies */
function summary(skies) {
  if (skies.length > 1) return `Stored ${skies.length} skies.`;
  const [{ id, corrections }] = skies;
  const changes = corrections.length ? `, with ${counted(corrections.length, 'correction')}` : '';
  return `Stored as ${id}${changes}.`;
}

/**
 * @param {Job} job
 * @param {Notice} notice
 */
async function run(job, notice) {
  try {
    const { skyboxes, failed } = await send(job, notice);
    notice.finish({ kind: 'done', text: summary(skyboxes) });
    reportFailures(job, failed);
    job.onStored(skyboxes);
  } catch (error) {
    if (notice.signal.aborted) return;
    const problem = problemIn(error);
    if (!problem.failed) return notice.finish(refusal(job, problem));
    notice.close();
    reportFailures(job, problem.failed);
  }
}

/** @param {Job} job */
function start(job) {
  const notice = new Notice(job.title);
  notice.progress('Waiting…', 0);
  queue = queue.then(() => run(job, notice));
}

/**
 * @param {Picked[]} picked
 * @param {(skies: Sky[]) => void} onStored
 */
export function upload(picked, onStored) {
  if (picked.length === 0) {
    new Notice('Nothing to store').finish({ kind: 'error', text: 'The folder holds no files.' });
    return;
  }
  for (const files of batches(picked)) {
    start({ title: titleOf(files), files, parameters: {}, onStored });
  }
}
