// The Download tab: a button for each of the server's presets.
import { fitted, without } from './camera.js';
import { find, make } from './dom.js';
import { icon } from './icons.js';
import { attempt } from './notices.js';
import { address, call, callForJson } from './server.js';
/** @import { Parameters, Preset } from './types.js' */

const VIEW_ROOM = { width: 1920, height: 1080 };
const SAVE_MILLISECONDS = 60_000;

/** @type {Record<string, string>} */
const EXTENSIONS = { 'image/jpeg': 'jpg', 'image/webp': 'webp', 'image/vnd.radiance': 'hdr' };

/**
 * A picture of the view, at a size that suits most uses.
 * @param {Parameters} view
 * @returns {Parameters}
 */
export function atFullSize(view) {
  const { width, height } = fitted(view, VIEW_ROOM);
  return { ...view, width: String(width), height: String(height) };
}

/**
 * @param {Parameters} parameters
 * @param {string} suffix
 */
async function download(parameters, suffix) {
  const picture = await call(address('render', parameters));
  const href = URL.createObjectURL(picture);
  const name = `${parameters.id}-${suffix}.${EXTENSIONS[picture.type] ?? 'png'}`;
  make('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), SAVE_MILLISECONDS);
}

/**
 * @param {HTMLButtonElement} button
 * @param {string} suffix
 * @param {() => Parameters} parameters
 */
function downloadOnClick(button, suffix, parameters) {
  button.onclick = async () => {
    button.ariaBusy = 'true';
    await attempt('The picture could not be made', () => download(parameters(), suffix));
    button.ariaBusy = 'false';
  };
}

/** @param {Preset} preset */
function presetButton({ name, width, height }) {
  const size = width && height ? `${width} × ${height}` : '';
  const label = make('span', {}, make('strong', {}, name), make('small', {}, size));
  return make(
    'button',
    { className: 'preset', title: `Download ${name}` },
    label,
    icon('download'),
  );
}

/** @param {() => Parameters} currentView */
export async function offerDownloads(currentView) {
  downloadOnClick(find('download-view', HTMLButtonElement), 'view', () =>
    atFullSize(currentView()),
  );
  const asSeen = find('framing-as-seen', HTMLInputElement);
  const framed = () =>
    asSeen.checked ? currentView() : without(currentView(), 'yaw', 'pitch', 'fov', 'projection');
  /** @type {{presets: Preset[]}} */
  const { presets } = await callForJson(address('presets'));
  for (const preset of presets) {
    const button = find('presets', HTMLElement).appendChild(presetButton(preset));
    downloadOnClick(button, preset.name, () => ({ ...framed(), preset: preset.name }));
  }
}
