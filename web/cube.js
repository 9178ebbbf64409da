// The Cube tab: the faces unfolded, with what was corrected and the seams that do not join.
import { find, make } from './dom.js';
import { icon } from './icons.js';
import { attempt } from './notices.js';
import { fetchPicture, showPicture } from './pictures.js';
/** @import { Face, Sky } from './types.js' */

const EDGES = ['top', 'right', 'bottom', 'left'];

/** @type {Record<Face, Face[]>} Across each of a face's EDGES. */
const NEIGHBOURS = {
  up: ['back', 'right', 'front', 'left'],
  left: ['up', 'front', 'down', 'back'],
  front: ['up', 'right', 'down', 'left'],
  right: ['up', 'back', 'down', 'front'],
  back: ['up', 'left', 'down', 'right'],
  down: ['front', 'right', 'back', 'left'],
};

/** The faces as they were uploaded, whatever the material does to them. */
const PLAIN_CROSS = {
  projection: 'cross',
  width: '768',
  format: 'webp',
  tint: '0.5,0.5,0.5',
  rotation: '0',
  orientation: '0,0,0,1',
  effect: 'skybox',
};

/**
 * @param {Sky} sky
 * @param {Face} face
 */
function wasCorrected(sky, face) {
  const { file } = sky.faces[face];
  const name = sky.layout === 'faces' && file ? ` ${file} ` : ` ${face} face`;
  return sky.corrections.some((correction) => correction.includes(name));
}

/**
 * @param {Sky} sky
 * @param {Face} face
 */
function faceCell(sky, face) {
  const cell = make(
    'div',
    { className: `face ${face}`, title: sky.faces[face].file ?? '' },
    make('span', { className: 'glass' }, face),
  );
  cell.classList.toggle('corrected', wasCorrected(sky, face));
  for (const { between } of sky.broken_seams.filter((seam) => seam.between.includes(face))) {
    const edge = NEIGHBOURS[face].indexOf(between[0] === face ? between[1] : between[0]);
    cell.append(make('i', { className: `seam at-${EDGES[edge]}` }));
  }
  return cell;
}

/** @param {Sky} sky */
function findings({ corrections, broken_seams: seams }) {
  const items = [
    ...seams.map(({ between: [one, other], error }) => {
      const text = `${one} and ${other} do not join (${Math.round(error)}/255 apart)`;
      return make('li', { className: 'broken' }, icon('alert'), text);
    }),
    ...corrections.map((text) => make('li', { className: 'corrected' }, icon('reset'), text)),
  ];
  if (seams.length > 0) return items;
  return [...items, make('li', { className: 'sound' }, icon('check'), 'All twelve seams join')];
}

export class Cube {
  #figure = find('cube', HTMLElement);
  /** @type {(() => void) | undefined} Put off until the tab is opened. */
  #loadPicture;

  constructor() {
    new ResizeObserver(() => this.#loadIfVisible()).observe(this.#figure);
  }

  /** @param {Sky} sky */
  show(sky) {
    const image = make('img', { alt: 'The six faces, unfolded into a cross' });
    const faces = /** @type {Face[]} */ (Object.keys(NEIGHBOURS));
    this.#figure.style.setProperty('--placeholder', sky.average_color);
    this.#figure.replaceChildren(image, ...faces.map((face) => faceCell(sky, face)));
    find('findings', HTMLElement).replaceChildren(...findings(sky));
    find('tab-cube', HTMLElement).dataset.mark =
      sky.broken_seams.length > 0 ? 'broken' : sky.corrections.length > 0 ? 'corrected' : '';
    const parameters = { ...PLAIN_CROSS, exposure: sky.hdr ? 'auto' : '1' };
    this.#loadPicture = () =>
      attempt('The cube could not be drawn', async () =>
        showPicture(image, await fetchPicture(sky, parameters)),
      );
    this.#loadIfVisible();
  }

  #loadIfVisible() {
    if (this.#figure.clientWidth === 0) return;
    this.#loadPicture?.();
    this.#loadPicture = undefined;
  }
}
