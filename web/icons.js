// Line icons on a grid of 24.
import { make } from './dom.js';

const OUTLINES = {
  alert: 'M12 4 21 19.5H3zM12 10v4.5M12 17v.01',
  check: 'm5 12.5 4.5 4.5L19 7.5',
  close: 'm6 6 12 12M18 6 6 18',
  copy: 'M9 9h11v11H9zM15 5V4H4v11h1',
  download: 'M12 4v11m-4.5-4.5L12 15l4.5-4.5M5 19.5h14',
  expand: 'M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5',
  folder: 'M3.5 5.5h6l2 2.5h9v11h-17z',
  minus: 'M5 12h14',
  plus: 'M5 12h14M12 5v14',
  reset: 'M4.5 4.5v5h5M4.8 9.5A7.7 7.7 0 1 1 4.6 14',
  trash: 'M4.5 7h15M9.5 7V4h5v3M6.5 7l1 13h9l1-13M10.3 11v5M13.7 11v5',
  upload: 'M12 15.5v-11M7.5 9 12 4.5 16.5 9M5 19.5h14',
};

/** @typedef {keyof typeof OUTLINES} IconName */

/** @param {IconName} name */
export function icon(name) {
  const namespace = 'http://www.w3.org/2000/svg';
  const svg = document.createElementNS(namespace, 'svg');
  svg.setAttribute('viewBox', '0 0 24 24');
  svg.setAttribute('class', 'icon');
  svg.ariaHidden = 'true';
  svg.appendChild(document.createElementNS(namespace, 'path')).setAttribute('d', OUTLINES[name]);
  return svg;
}

/**
 * @param {IconName} name
 * @param {string} label
 * @param {() => void} onclick
 */
export function iconButton(name, label, onclick) {
  return make(
    'button',
    { type: 'button', className: 'icon-button', title: label, ariaLabel: label, onclick },
    icon(name),
  );
}

/** Puts an icon at the start of each element that names one in `data-icon`. */
export function addIcons() {
  for (const element of document.querySelectorAll('[data-icon]')) {
    element.prepend(icon(/** @type {IconName} */ (element.getAttribute('data-icon'))));
  }
}
