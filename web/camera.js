// The arithmetic of looking around. A view is the query of /render that draws it.
/** @import { Parameters } from './types.js' */

/** @typedef {{width: number, height: number}} Size */

const RADIANS_PER_DEGREE = Math.PI / 180;
const USUAL_FOV = 60;
const NARROWEST_FOV = 10;
const WIDEST_FOV = 120;

/**
 * `aspect` is for those that have a shape of their own. `span` is the degrees that a drag as long
 * as the viewer is high turns through, for those that do not zoom.
 * @type {Record<string, {aspect?: number, span?: number, level?: boolean}>}
 */
const PROJECTIONS = {
  ortho: { span: 45 },
  equirect: { aspect: 2, span: 180, level: true },
  cross: { aspect: 4 / 3, span: 270, level: true },
  planet: { span: 180, level: true },
  ball: { span: 180 },
};

/** @param {Parameters} view */
function traits(view) {
  return PROJECTIONS[view.projection?.toLowerCase()] ?? {};
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
function clamp(value, least, most) {
  return Math.min(Math.max(value, least), most);
}

/** @param {number} degrees */
function written(degrees) {
  return String(Number(degrees.toFixed(2)));
}

/**
 * The same angle, from -180 to 180.
 * @param {number} degrees
 */
export function wrapped(degrees) {
  return Math.abs(degrees) <= 180 ? degrees : degrees - 360 * Math.round(degrees / 360);
}

/**
 * @param {Parameters} view
 * @param {...string} names
 */
export function without(view, ...names) {
  return Object.fromEntries(Object.entries(view).filter(([name]) => !names.includes(name)));
}

/**
 * The field of view whose picture plane is `factor` times as long.
 * @param {number} degrees
 * @param {number} factor
 */
function widened(degrees, factor) {
  return (
    (2 * Math.atan(Math.tan((degrees * RADIANS_PER_DEGREE) / 2) * factor)) / RADIANS_PER_DEGREE
  );
}

/**
 * @param {Parameters} view
 * @param {Size} size
 */
function verticalFov(view, size) {
  if (view.hfov) return widened(Number(view.hfov), size.height / size.width);
  return Number(view.fov ?? USUAL_FOV);
}

/** @param {Parameters} view */
export function canZoom(view) {
  return !traits(view).span;
}

/**
 * The view after the sky has been dragged by so many pixels.
 * @param {Parameters} view
 * @param {Size} size
 * @param {number} right
 * @param {number} down
 * @returns {Parameters}
 */
export function dragged(view, size, right, down) {
  const { span = verticalFov(view, size), level } = traits(view);
  const degreesPerPixel = span / size.height;
  const yaw = Number(view.yaw ?? 0) - right * degreesPerPixel;
  const pitch = Number(view.pitch ?? 0) + (level ? 0 : down * degreesPerPixel);
  return {
    ...without(view, 'view'),
    yaw: written(wrapped(yaw)),
    pitch: written(clamp(pitch, -90, 90)),
  };
}

/**
 * The view with everything `factor` times as large.
 * @param {Parameters} view
 * @param {Size} size
 * @param {number} factor
 * @returns {Parameters}
 */
export function zoomed(view, size, factor) {
  if (!canZoom(view)) return view;
  const fov = clamp(widened(verticalFov(view, size), 1 / factor), NARROWEST_FOV, WIDEST_FOV);
  return { ...without(view, 'hfov', 'proj'), fov: written(fov) };
}

/**
 * The largest picture of this view that fits the room.
 * @param {Parameters} view
 * @param {Size} room
 * @returns {Size}
 */
export function fitted(view, room) {
  const { aspect = room.width / room.height } = traits(view);
  const width = Math.min(room.width, room.height * aspect);
  return { width: Math.round(width), height: Math.round(width / aspect) };
}
