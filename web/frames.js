// Keeps a canvas showing the latest view, with one request in flight: small drafts while the view
// changes, then one sharp frame at rest. Views that come and go during a request are never drawn.
import { fitted } from './camera.js';
import { address, call, problemIn } from './server.js';
/** @import { Parameters, Problem } from './types.js' */

const REST_MILLISECONDS = 160;
const LARGEST_SIDE = 4096;
const SMALLEST_SIDE = 64;

/** @typedef {{name: string, pixels: number, quality: number}} Grade */

/** @type {Grade} */
const DRAFT = { name: 'draft', pixels: 800 * 450, quality: 72 };
/** @type {Grade} */
const SHARP = { name: 'sharp', pixels: 2560 * 1440, quality: 92 };

/**
 * The most pixels a side. A preview link's key is EXPIRES.SIZE.DETAIL.SIGNATURE.
 * @param {Parameters} view
 */
function allowedSide(view) {
  return Number(view.key?.split('.')[1]) || Infinity;
}

export class Frames {
  #canvas;
  #onOutcome;
  /** @type {Parameters} */
  #view = {};
  /** @type {Grade | undefined} What is to be drawn next. */
  #wanted;
  /** @type {{grade: Grade, controller: AbortController} | undefined} */
  #inFlight;
  #restTimer = 0;
  #largestSide = LARGEST_SIDE;

  /**
   * @param {HTMLCanvasElement} canvas Its `data-grade` says what it shows: draft or sharp.
   * @param {(problem?: Problem) => void} onOutcome Called for each frame, drawn or not.
   */
  constructor(canvas, onOutcome) {
    this.#canvas = canvas;
    this.#onOutcome = onOutcome;
  }

  /** @param {Parameters} view */
  show(view) {
    const isOtherSky = view.id !== this.#view.id;
    this.#view = view;
    this.#canvas.dataset.grade = DRAFT.name;
    clearTimeout(this.#restTimer);
    if (isOtherSky || this.#inFlight?.grade === SHARP) this.#inFlight?.controller.abort();
    this.#want(DRAFT);
  }

  /** @param {Grade} grade */
  async #want(grade) {
    this.#wanted = grade;
    if (this.#inFlight) return;
    while (this.#wanted) {
      const flight = (this.#inFlight = { grade: this.#wanted, controller: new AbortController() });
      this.#wanted = undefined;
      try {
        await this.#draw(flight.grade, flight.controller.signal);
      } catch (error) {
        if (!flight.controller.signal.aborted) this.#fail(flight.grade, problemIn(error));
      }
    }
    this.#inFlight = undefined;
  }

  /** @param {Grade} grade */
  #size(grade) {
    const { width, height } = fitted(this.#view, {
      width: Math.max(1, this.#canvas.clientWidth * devicePixelRatio),
      height: Math.max(1, this.#canvas.clientHeight * devicePixelRatio),
    });
    const side = Math.min(this.#largestSide, allowedSide(this.#view));
    const scale = Math.min(
      1,
      side / Math.max(width, height),
      Math.sqrt(grade.pixels / (width * height)),
    );
    return {
      width: String(Math.max(1, Math.round(width * scale))),
      height: String(Math.max(1, Math.round(height * scale))),
    };
  }

  /**
   * @param {Grade} grade
   * @param {AbortSignal} signal
   */
  async #draw(grade, signal) {
    const parameters = {
      quality: String(grade.quality),
      ...this.#view,
      ...this.#size(grade),
      ...(grade === DRAFT && { samples: '1' }),
      format: 'jpeg',
    };
    const bitmap = await createImageBitmap(await call(address('render', parameters), { signal }));
    signal.throwIfAborted();
    this.#canvas.width = bitmap.width;
    this.#canvas.height = bitmap.height;
    this.#canvas.getContext('bitmaprenderer')?.transferFromImageBitmap(bitmap);
    this.#canvas.dataset.grade = grade.name;
    this.#onOutcome();
    if (grade === DRAFT && !this.#wanted) {
      this.#restTimer = setTimeout(() => this.#want(SHARP), REST_MILLISECONDS);
    }
  }

  /**
   * A server's limits may be below the screen's size; then smaller frames will do.
   * @param {Grade} grade
   * @param {Problem} problem
   */
  #fail(grade, problem) {
    const isTooLarge = ['width', 'height', 'samples'].includes(problem.field ?? '');
    if (!isTooLarge || this.#largestSide <= SMALLEST_SIDE) return this.#onOutcome(problem);
    this.#largestSide /= 2;
    this.#wanted ??= grade;
  }
}
