// Pictures of a stored sky. They are fetched, not linked, because an <img> cannot send the token.
import { address, call } from './server.js';
/** @import { Parameters, Sky } from './types.js' */

/**
 * @param {Sky} sky
 * @param {Parameters} parameters
 */
export function fetchPicture(sky, parameters) {
  return call(address('render', { id: sky.id, v: sky.version, ...parameters }));
}

/**
 * @param {HTMLImageElement} image
 * @param {Blob} picture
 */
export function showPicture(image, picture) {
  const url = URL.createObjectURL(picture);
  image.onload = () => URL.revokeObjectURL(url);
  image.src = url;
}
