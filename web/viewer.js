// The viewer of both pages: a sky to look around, with its buttons and its errors.
import { canZoom, dragged, zoomed } from './camera.js';
import { make } from './dom.js';
import { Frames } from './frames.js';
import { followGestures, ZOOM_STEP } from './gestures.js';
import { icon, iconButton } from './icons.js';
/** @import { Parameters, Problem } from './types.js' */

export class Viewer {
  #stage;
  #canvas = make('canvas', {
    tabIndex: 0,
    role: 'application',
    ariaLabel: 'The sky. Arrow keys look around; plus and minus zoom.',
  });
  #hint = make('p', { className: 'viewer-hint glass' }, 'Drag to look around');
  #problem = make('p', { className: 'viewer-problem glass', role: 'alert' });
  #zoomButtons = [
    iconButton('minus', 'Zoom out', () => this.#zoom(1 / ZOOM_STEP)),
    iconButton('plus', 'Zoom in', () => this.#zoom(ZOOM_STEP)),
  ];
  #frames = new Frames(this.#canvas, (problem) => this.#report(problem));
  /** @type {Parameters | undefined} */
  #view;

  /** Called whenever the view changes. */
  onChange = () => {};

  /**
   * @param {HTMLElement} stage
   * @param {() => void} reset Goes back to the starting view.
   */
  constructor(stage, reset) {
    this.#stage = stage;
    const tools = make(
      'div',
      { className: 'viewer-tools glass' },
      ...this.#zoomButtons,
      iconButton('reset', 'Reset the view', reset),
    );
    if (document.fullscreenEnabled) {
      tools.append(iconButton('expand', 'Full screen', () => this.#toggleFullScreen()));
    }
    stage.prepend(this.#canvas, this.#hint, this.#problem, tools);
    followGestures(this.#canvas, {
      drag: (right, down) => this.#drag(right, down),
      zoom: (factor) => this.#zoom(factor),
    });
    new ResizeObserver(() => this.#view && this.#frames.show(this.#view)).observe(this.#canvas);
  }

  get view() {
    return this.#view ?? {};
  }

  /** @param {Parameters} view */
  show(view) {
    if (!this.#view || view.id !== this.#view.id) this.#stage.ariaBusy = 'true';
    this.#view = view;
    for (const button of this.#zoomButtons) button.disabled = !canZoom(view);
    this.#frames.show(view);
    this.onChange();
  }

  get #size() {
    return { width: this.#canvas.clientWidth, height: this.#canvas.clientHeight };
  }

  /**
   * @param {number} right
   * @param {number} down
   */
  #drag(right, down) {
    if (!this.#view) return;
    this.#hint.hidden = true;
    this.show(dragged(this.#view, this.#size, right, down));
  }

  /** @param {number} factor */
  #zoom(factor) {
    if (!this.#view || !canZoom(this.#view)) return false;
    this.show(zoomed(this.#view, this.#size, factor));
    return true;
  }

  /** @param {Problem} [problem] */
  #report(problem) {
    this.#stage.ariaBusy = 'false';
    this.#problem.replaceChildren(...(problem ? [icon('alert'), problem.detail] : []));
  }

  #toggleFullScreen() {
    if (document.fullscreenElement) document.exitFullscreen();
    else this.#stage.requestFullscreen();
  }
}
