// Cuts a large tree of files into uploads, and names each.
/** @import { Picked } from './intake.js' */

// Well inside a server's default limits, and not too much to send again after a question.
const MOST_BYTES = 256 * 1024 * 1024;
const MOST_FILES = 500;

const MATERIAL = /(^|\/)material\.json$/i;
const PAPER = /(^|\/)(licen[cs]e|readme|copying)$|\.(txt|md|pdf|rtf|html?|url|json|meta|db|ini)$/i;
const FACE_WORD = /^(right|left|up|down|top|bottom|front|back|(pos|neg|[pn])[xyz])$/i;

/** @param {Picked[]} files */
function fitsOneUpload(files) {
  const bytes = files.reduce((sum, { file }) => sum + file.size, 0);
  return bytes <= MOST_BYTES && files.length <= MOST_FILES;
}

/**
 * Cuts only between folders and around zips, where it cannot part the faces of a sky.
 * @param {Picked[]} files
 * @param {number} depth How many folders all their paths start with.
 * @returns {Picked[][]}
 */
function pieces(files, depth) {
  if (fitsOneUpload(files)) return [files];
  /** @type {Map<string, Picked[]>} */
  const groups = new Map();
  for (const picked of files) {
    const [name, ...deeper] = picked.path.split('/').slice(depth);
    const key = deeper.length > 0 ? `${name}/` : /\.zip$/i.test(name) ? name : '';
    const group = groups.get(key) ?? [];
    groups.set(key, group);
    group.push(picked);
  }
  return [...groups].flatMap(([key, group]) =>
    key.endsWith('/') ? pieces(group, depth + 1) : [group],
  );
}

/**
 * A material applies to all below it, so a piece takes along the nearest that was cut off above it.
 * @param {Picked[]} piece
 * @param {Picked[]} materials The deepest first.
 */
function withMaterial(piece, materials) {
  const nearest = materials.find((material) => {
    const folder = material.path.replace(MATERIAL, '$1');
    return piece.every(({ path }) => path.startsWith(folder));
  });
  return nearest && !piece.includes(nearest) ? [...piece, nearest] : piece;
}

/**
 * @param {Picked[]} files
 * @returns {Picked[][]}
 */
export function batches(files) {
  const materials = files.filter(({ path }) => MATERIAL.test(path));
  materials.sort((a, b) => b.path.length - a.path.length);
  const useful = pieces(files, 0).filter((piece) => piece.some(({ path }) => !PAPER.test(path)));
  return useful.length > 0 ? useful.map((piece) => withMaterial(piece, materials)) : [files];
}

/** @param {string[]} texts */
function commonStart(texts) {
  return texts.reduce((start, text) => {
    while (!text.startsWith(start)) start = start.slice(0, -1);
    return start;
  });
}

/**
 * What their owner would call these files: their folder, or else what their names share.
 * @param {Picked[]} files
 */
export function titleOf(files) {
  const paths = files.map(({ path }) => path);
  const telling = paths.filter((path) => !PAPER.test(path));
  const named = telling.length > 0 ? telling : paths;
  const start = commonStart(named.map((path) => path.replace(/\.[^./]*$/, '')));
  const [stem, folder] = start.split('/').reverse();
  const name = stem.replace(/[\s._-]+$/, '');
  if (named.length === 1 && name && !FACE_WORD.test(name)) return name;
  return folder || (name.length > 2 && !FACE_WORD.test(name) ? name : 'sky');
}
