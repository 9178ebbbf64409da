// Finds ids that no sky has, since storing under one that is taken would replace its sky.
import { address, call, callForJson, problemIn, skyAddress } from './server.js';
/** @import { SkyList } from './types.js' */

const LONGEST_STEM = 60;

/**
 * The title as an id, numbered if need be: lake, lake-2, lake-3.
 * @param {string} title
 * @param {(id: string) => Promise<boolean>} isTaken
 */
async function firstFree(title, isTaken) {
  const unaccented = title.normalize('NFKD').replace(/\p{Mark}/gu, '');
  const words = unaccented.match(/\w+/g) ?? ['sky'];
  const stem = words.join('-').slice(0, LONGEST_STEM);
  let id = stem;
  for (let number = 2; await isTaken(id); number++) id = `${stem}-${number}`;
  return id;
}

/** @param {string} title */
export function freeId(title) {
  return firstFree(title, async (id) => {
    try {
      await call(skyAddress(id));
      return true;
    } catch (error) {
      if (problemIn(error).code === 'not_found') return false;
      throw error;
    }
  });
}

/**
 * For a pack, whose skies are stored as PREFIX.NAME.
 * @param {string} title
 */
export function freePrefix(title) {
  return firstFree(title, async (prefix) => {
    /** @type {SkyList} */
    const list = await callForJson(address('skyboxes', { after: `${prefix}.`, limit: '1' }));
    return (list.skyboxes[0]?.id ?? list.next ?? '').startsWith(`${prefix}.`);
  });
}
