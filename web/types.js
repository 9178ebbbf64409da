// The shapes of the server's JSON, as far as the page reads them. Only the type checker loads this.

/** @typedef {Record<string, string>} Parameters A URL's query, such as that of /render. */

/** @typedef {'right' | 'left' | 'up' | 'down' | 'front' | 'back'} Face */

/**
 * @typedef {object} Material
 * @property {number[]} tint
 * @property {number | 'auto'} exposure
 * @property {number} rotation
 * @property {string} [filter]
 * @property {string} [tonemap]
 */

/**
 * @typedef {object} Sky
 * @property {string} id
 * @property {string} version
 * @property {boolean} [builtin]
 * @property {number} face_size
 * @property {boolean} hdr
 * @property {string} layout
 * @property {Material} material
 * @property {Record<Face, {file: string | null, turn: number, flip: boolean}>} faces
 * @property {string[]} corrections
 * @property {{between: [Face, Face], error: number}[]} broken_seams
 * @property {{yaw: number, pitch: number}} best_view
 * @property {string} average_color
 */

/**
 * @typedef {object} Problem
 * @property {string} detail
 * @property {string} [code]
 * @property {string} [field]
 * @property {string[]} [skies] The names, where an upload holds several.
 * @property {PackFailure[]} [failed] Where no sky of a pack could be stored.
 */

/** @typedef {Problem & {name: string}} PackFailure */

/** @typedef {{skyboxes: Sky[], next: string | null}} SkyList */

/** @typedef {{name: string, width?: number, height?: number, format?: string}} Preset */

export {};
