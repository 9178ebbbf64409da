// The cards in the corner: uploads under way, questions, errors and brief confirmations.
import { find, make } from './dom.js';
import { icon, iconButton } from './icons.js';
import { problemIn } from './server.js';

const BRIEF_MILLISECONDS = 5000;

const tray = find('notices', HTMLElement);

/**
 * @typedef {object} Message
 * @property {'done' | 'question' | 'error'} kind One that is done goes away by itself.
 * @property {string} text
 * @property {{label: string, run: () => void}} [action]
 */

/** @type {Record<Message['kind'], import('./icons.js').IconName>} */
const ICONS = { done: 'check', question: 'folder', error: 'alert' };

export class Notice {
  #element = make('div', { className: 'notice' });
  #icon = make('span', { className: 'notice-icon' }, icon('upload'));
  #text = make('p', {});
  #progress = make('progress', { ariaLabel: 'Upload' });
  #closed = new AbortController();

  /** @param {string} title */
  constructor(title) {
    const close = iconButton('close', 'Dismiss', () => this.close());
    const body = make('div', {}, make('strong', {}, title), this.#text, this.#progress);
    this.#element.append(this.#icon, body, close);
    tray.append(this.#element);
  }

  /** Aborted when the notice is closed, which cancels its work. */
  get signal() {
    return this.#closed.signal;
  }

  /**
   * @param {string} text
   * @param {number} [fraction] Left out while there is no telling.
   */
  progress(text, fraction) {
    if (this.#text.textContent !== text) this.#text.textContent = text;
    if (fraction === undefined) this.#progress.removeAttribute('value');
    else this.#progress.value = fraction;
  }

  /** @param {Message} message */
  finish({ kind, text, action }) {
    this.#element.classList.add(kind);
    this.#icon.replaceChildren(icon(ICONS[kind]));
    this.#text.textContent = text;
    if (action) {
      const onclick = () => {
        this.close();
        action.run();
      };
      this.#progress.after(make('button', { className: 'primary', onclick }, action.label));
    }
    this.#progress.remove();
    if (kind === 'done') setTimeout(() => this.close(), BRIEF_MILLISECONDS);
  }

  close() {
    this.#closed.abort();
    this.#element.remove();
  }
}

/**
 * Runs the work, and shows its failure under this title.
 * @param {string} title
 * @param {() => Promise<unknown>} work
 */
export async function attempt(title, work) {
  try {
    await work();
  } catch (error) {
    new Notice(title).finish({ kind: 'error', text: problemIn(error).detail });
  }
}
