// The grid of stored skies. Pages of the list, and pictures, load as they are scrolled to.
import { counted, find, make } from './dom.js';
import { icon } from './icons.js';
import { attempt } from './notices.js';
import { fetchPicture, showPicture } from './pictures.js';
import { address, callForJson, problemIn, skyAddress } from './server.js';
/** @import { Sky, SkyList } from './types.js' */

const PAGE_SIZE = 48;
const BUILT_IN_IDS = ['default', 'compass', 'white'];
const NEARBY = { rootMargin: '300px' };

/** @typedef {{sky: Sky, element: HTMLElement, image: HTMLImageElement}} Card */

/** @param {Sky} sky */
function badges(sky) {
  const words = [sky.builtin && 'Built in', sky.hdr && 'HDR'];
  const marks = words.flatMap((word) => (word ? make('span', { className: 'glass' }, word) : []));
  if (sky.broken_seams.length > 0) {
    marks.push(make('span', { className: 'glass' }, icon('alert'), 'Seams'));
  }
  return make('span', { className: 'card-badges' }, ...marks);
}

export class Gallery {
  #grid = find('cards', HTMLElement);
  #addTile = find('add-tile', HTMLElement);
  #more = find('more', HTMLButtonElement);
  /** @type {Map<string, Card>} */
  #cards = new Map();
  /** @type {string | null} Where the next page starts, if there is one. */
  #after = '';
  #chosenId = '';
  /** Pictures take turns, which leaves the server and the connections to the viewer. */
  #pictureQueue = Promise.resolve();
  #pictureWatcher = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) {
      if (isIntersecting) this.#queuePicture(/** @type {HTMLElement} */ (target));
    }
  }, NEARBY);

  constructor() {
    this.#more.onclick = () => attempt('The list could not be read', () => this.loadPage());
    new IntersectionObserver((entries) => {
      if (entries.some(({ isIntersecting }) => isIntersecting)) this.#more.click();
    }, NEARBY).observe(this.#more);
  }

  get firstId() {
    return this.#grid.querySelector('a')?.dataset.id;
  }

  async loadPage() {
    if (this.#after === null) return;
    const query = { limit: String(PAGE_SIZE), after: this.#after };
    /** @type {SkyList} */
    const { skyboxes, next } = await callForJson(address('skyboxes', query));
    this.#after = next;
    this.#more.hidden = next === null;
    this.#append(skyboxes);
    await this.#fillIfEmpty();
  }

  /**
   * New skies go first, whatever their ids, and take the place of the built-in ones.
   * @param {Sky[]} skies
   */
  add(skies) {
    for (const { sky } of this.#cards.values()) if (sky.builtin) this.#drop(sky.id);
    for (const { id } of skies) this.#drop(id);
    this.#addTile.after(...skies.map((sky) => this.#makeCard(sky)));
    this.#count();
  }

  /** @param {Sky} sky */
  update(sky) {
    this.#cards.get(sky.id)?.element.replaceWith(this.#makeCard(sky));
  }

  /** @param {string} id */
  async remove(id) {
    this.#drop(id);
    await this.#fillIfEmpty();
  }

  /** @param {string} id */
  choose(id) {
    this.#cards.get(this.#chosenId)?.element.removeAttribute('aria-current');
    this.#cards.get(id)?.element.setAttribute('aria-current', 'true');
    this.#chosenId = id;
  }

  /** @param {string} id */
  #drop(id) {
    this.#cards.get(id)?.element.remove();
    this.#cards.delete(id);
  }

  /** @param {Sky[]} skies */
  #append(skies) {
    const unseen = skies.filter(({ id }) => !this.#cards.has(id));
    this.#grid.append(...unseen.map((sky) => this.#makeCard(sky)));
  }

  async #fillIfEmpty() {
    if (this.#cards.size === 0 && this.#after === null) {
      this.#append(await Promise.all(BUILT_IN_IDS.map((id) => callForJson(skyAddress(id)))));
    }
    this.#count();
  }

  #count() {
    const stored = [...this.#cards.values()].filter(({ sky }) => !sky.builtin).length;
    const count = this.#after === null ? counted(stored, 'sky', 'skies') : `${stored} and more`;
    find('count', HTMLElement).textContent = stored
      ? count
      : 'None stored yet. These are built in.';
  }

  /** @param {Sky} sky */
  #makeCard(sky) {
    const image = make('img', { alt: '', draggable: false });
    const frame = make('span', { className: 'card-picture' }, image, badges(sky));
    frame.style.backgroundColor = sky.average_color;
    const element = make(
      'a',
      { className: 'card', href: `#${sky.id}`, title: sky.id },
      frame,
      make('span', { className: 'card-name' }, sky.id),
    );
    element.dataset.id = sky.id;
    if (sky.id === this.#chosenId) element.ariaCurrent = 'true';
    this.#cards.set(sky.id, { sky, element, image });
    this.#pictureWatcher.observe(element);
    return element;
  }

  /** @param {HTMLElement} element */
  #queuePicture(element) {
    this.#pictureWatcher.unobserve(element);
    this.#pictureQueue = this.#pictureQueue.then(async () => {
      const card = this.#cards.get(element.dataset.id ?? '');
      if (!card) return;
      try {
        const picture = await fetchPicture(card.sky, { preset: 'unity-card', format: 'jpeg' });
        showPicture(card.image, picture);
      } catch (error) {
        element.title = problemIn(error).detail;
        card.image.replaceWith(icon('alert'));
      }
    });
  }
}
