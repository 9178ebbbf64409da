// The Share tab: the view as a URL and a curl line, and preview links for a shop's visitors.
import { without } from './camera.js';
import { find } from './dom.js';
import { atFullSize } from './downloads.js';
import { icon, iconButton } from './icons.js';
import { attempt } from './notices.js';
import { address, callForJson, skyAddress } from './server.js';
import { token } from './token.js';
/** @import { Parameters } from './types.js' */

const COPIED_MILLISECONDS = 1500;

/**
 * A read-only field, given a button that copies it.
 * @param {string} id
 * @param {string} label
 */
function copyableField(id, label) {
  const field = find(id, HTMLInputElement);
  const button = iconButton('copy', label, () => {
    // Unlike navigator.clipboard, this also works on a server that is reached without TLS.
    field.select();
    if (!document.execCommand('copy')) return;
    button.focus();
    button.replaceChildren(icon('check'));
    setTimeout(() => button.replaceChildren(icon('copy')), COPIED_MILLISECONDS);
  });
  field.after(button);
  return field;
}

/** @param {string} text */
function shellWord(text) {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

export class Sharing {
  #url = copyableField('view-url', 'Copy the URL');
  #curl = copyableField('view-curl', 'Copy the curl line');
  #link = copyableField('link-url', 'Copy the preview link');
  #embed = copyableField('link-embed', 'Copy the embed code');
  #made = find('link-made', HTMLElement);
  /** @type {Parameters} */
  #view = {};

  constructor() {
    find('link-form', HTMLFormElement).onsubmit = (event) => {
      event.preventDefault();
      attempt('The link was not made', () => this.#makeLink());
    };
  }

  /** @param {Parameters} view */
  show(view) {
    if (view.id !== this.#view.id) this.#made.hidden = true;
    this.#view = without(view, 'v');
    const url = address('render', atFullSize(this.#view));
    const header = token() ? ' -H "Authorization: Bearer $SKYBOXD_TOKEN"' : '';
    this.#url.value = url;
    this.#curl.value = `curl -f${header} -o ${shellWord(`${view.id}.png`)} ${shellWord(url)}`;
  }

  async #makeLink() {
    const view = this.#view;
    const body = {
      expires_in: Number(find('link-life', HTMLSelectElement).value),
      max_size: Number(find('link-size', HTMLSelectElement).value),
    };
    /** @type {{key: string}} */
    const { key } = await callForJson(skyAddress(view.id, '/links'), { method: 'POST', body });
    // A link does not give the cross.
    const start = view.projection === 'cross' ? without(view, 'projection') : view;
    const url = address('view', { ...start, key });
    const source = url.replaceAll('&', '&amp;');
    this.#link.value = url;
    this.#embed.value = `<iframe src="${source}" title="Sky preview" width="960" height="540" allow="fullscreen"></iframe>`;
    this.#made.hidden = view.id !== this.#view.id;
    this.#made.scrollIntoView({ block: 'nearest' });
  }
}
