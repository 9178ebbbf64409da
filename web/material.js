// The Adjust tab: changes to a sky's material, seen at once and stored on request.
import { wrapped } from './camera.js';
import { find, make } from './dom.js';
import { attempt } from './notices.js';
import { callForJson, skyAddress } from './server.js';
/** @import { Material, Parameters, Sky } from './types.js' */

const SWATCHES = {
  Neutral: [0.5, 0.5, 0.5],
  Warm: [0.58, 0.5, 0.41],
  Rose: [0.58, 0.45, 0.5],
  Cool: [0.42, 0.49, 0.59],
  Night: [0.17, 0.22, 0.36],
};

const form = find('material', HTMLFormElement);
const tint = find('tint', HTMLInputElement);
const stops = find('exposure-stops', HTMLInputElement);
const exposure = find('exposure', HTMLInputElement);
const automatic = find('exposure-auto', HTMLInputElement);
const dial = find('rotation-dial', HTMLInputElement);
const rotation = find('rotation', HTMLInputElement);
const tonemap = find('tonemap', HTMLSelectElement);
const crisp = find('crisp', HTMLInputElement);

/** @param {number[]} color */
function toHex(color) {
  const bytes = color.slice(0, 3).map((value) => Math.round(Math.min(value, 1) * 255));
  return `#${bytes.map((byte) => byte.toString(16).padStart(2, '0')).join('')}`;
}

/** @param {string} hex */
function fromHex(hex) {
  return [1, 3, 5].map((at) => Number((parseInt(hex.slice(at, at + 2), 16) / 255).toFixed(3)));
}

export class MaterialForm {
  /** @type {Sky | undefined} */
  #sky;
  /** @type {Partial<Material>} Only what was touched, so that the rest is stored as it was. */
  #edits = {};
  #onEdit;
  #swatches = Object.entries(SWATCHES).map(([name, color]) => {
    const button = make('button', { type: 'button', title: name, ariaLabel: `${name} tint` });
    button.style.backgroundColor = toHex(color.map((value) => value * 1.6));
    button.onclick = () => this.#edit({ tint: color });
    return { button, color };
  });

  /**
   * @param {() => void} onEdit
   * @param {(sky: Sky) => void} onSaved
   */
  constructor(onEdit, onSaved) {
    this.#onEdit = onEdit;
    tint.before(...this.#swatches.map(({ button }) => button));
    this.#follow(tint, () => ({ tint: fromHex(tint.value) }));
    this.#follow(stops, () => ({ exposure: Number((2 ** stops.valueAsNumber).toPrecision(3)) }));
    this.#follow(exposure, () => ({ exposure: exposure.valueAsNumber }));
    this.#follow(automatic, () => ({ exposure: automatic.checked ? 'auto' : 1 }));
    this.#follow(dial, () => ({ rotation: dial.valueAsNumber }));
    this.#follow(rotation, () => ({ rotation: rotation.valueAsNumber }));
    this.#follow(tonemap, () => ({ tonemap: tonemap.value }));
    this.#follow(crisp, () => ({ filter: crisp.checked ? 'nearest' : 'linear' }));
    find('revert', HTMLButtonElement).onclick = () => {
      this.#edits = {};
      this.#edit({});
    };
    form.onsubmit = (event) => {
      event.preventDefault();
      attempt('The material was not saved', () => this.#save(onSaved));
    };
  }

  /** @returns {Parameters} The changes that are not yet stored, as /render takes them. */
  get overrides() {
    return Object.fromEntries(Object.entries(this.#edits).map(([key, value]) => [key, `${value}`]));
  }

  /** @param {Sky} sky */
  show(sky) {
    this.#sky = sky;
    this.#edits = {};
    this.#refresh();
  }

  /**
   * @param {HTMLInputElement | HTMLSelectElement} control
   * @param {() => Partial<Material>} read
   */
  #follow(control, read) {
    control.oninput = () => control.value && control.validity.valid && this.#edit(read(), control);
  }

  /**
   * @param {Partial<Material>} change
   * @param {HTMLElement} [source]
   */
  #edit(change, source) {
    Object.assign(this.#edits, change);
    this.#refresh(source);
    this.#onEdit();
  }

  /** @param {HTMLElement} [source] The control in use, which must not be written over. */
  #refresh(source) {
    if (!this.#sky) return;
    const material = { ...this.#sky.material, ...this.#edits };
    const multiplier = material.exposure === 'auto' ? undefined : material.exposure;
    /** @type {[HTMLInputElement | HTMLSelectElement, string | number][]} */
    const values = [
      [tint, toHex(material.tint)],
      [stops, Math.log2(Math.max(multiplier ?? 1, Number.MIN_VALUE))],
      [exposure, multiplier ?? ''],
      [dial, wrapped(material.rotation)],
      [rotation, material.rotation],
      [tonemap, material.tonemap ?? 'neutral'],
    ];
    for (const [control, value] of values) if (control !== source) control.value = String(value);
    for (const { button, color } of this.#swatches) {
      button.ariaPressed = String(toHex(color) === toHex(material.tint));
    }
    automatic.checked = multiplier === undefined;
    crisp.checked = material.filter === 'nearest';
    find('tonemap-row', HTMLElement).hidden = !this.#sky.hdr;
    find('material-actions', HTMLFieldSetElement).disabled = Object.keys(this.#edits).length === 0;
    find('save', HTMLButtonElement).disabled = !!this.#sky.builtin;
    find('built-in-note', HTMLElement).hidden = !this.#sky.builtin;
  }

  /** @param {(sky: Sky) => void} onSaved */
  async #save(onSaved) {
    if (!this.#sky) return;
    const body = { ...this.#sky.material, ...this.#edits };
    onSaved(await callForJson(skyAddress(this.#sky.id, '/material'), { method: 'PUT', body }));
  }
}
