// Turns a mouse, fingers, a wheel and keys into drags and zooms.

const KEY_STEPS_PER_HEIGHT = 12;
const WHEEL_PIXELS_PER_DOUBLING = 500;
const PIXELS_PER_WHEEL_LINE = 33;
export const ZOOM_STEP = 1.25;

/** @type {Record<string, [number, number]>} An arrow looks its way, so the sky goes the other. */
const ARROWS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/** @type {Record<string, number>} */
const ZOOM_KEYS = { '+': ZOOM_STEP, '=': ZOOM_STEP, '-': 1 / ZOOM_STEP };

/**
 * @typedef {object} Steering
 * @property {(right: number, down: number) => void} drag In pixels.
 * @property {(factor: number) => boolean} zoom False if this view has no zoom.
 */

/**
 * The middle of the pointers, and how far apart the first two are.
 * @param {Map<number, PointerEvent>} pointers
 */
function grip(pointers) {
  const [a, b = a] = pointers.values();
  return {
    x: (a.clientX + b.clientX) / 2,
    y: (a.clientY + b.clientY) / 2,
    spread: Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY),
  };
}

/**
 * @param {HTMLElement} surface
 * @param {Steering} steering
 */
function followPointers(surface, steering) {
  /** @type {Map<number, PointerEvent>} */
  const pointers = new Map();
  surface.addEventListener('pointerdown', (event) => {
    if (event.button !== 0) return;
    surface.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, event);
  });
  surface.addEventListener('pointermove', (event) => {
    if (!pointers.has(event.pointerId)) return;
    const before = grip(pointers);
    const after = grip(pointers.set(event.pointerId, event));
    steering.drag(after.x - before.x, after.y - before.y);
    if (before.spread && after.spread) steering.zoom(after.spread / before.spread);
  });
  for (const end of /** @type {const} */ (['pointerup', 'pointercancel'])) {
    surface.addEventListener(end, (event) => pointers.delete(event.pointerId));
  }
}

/**
 * @param {HTMLElement} surface
 * @param {Steering} steering
 */
export function followGestures(surface, steering) {
  followPointers(surface, steering);
  surface.addEventListener(
    'wheel',
    (event) => {
      const pixels = event.deltaY * (event.deltaMode ? PIXELS_PER_WHEEL_LINE : 1);
      if (steering.zoom(2 ** (-pixels / WHEEL_PIXELS_PER_DOUBLING))) event.preventDefault();
    },
    { passive: false },
  );
  surface.addEventListener('keydown', (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const arrow = ARROWS[event.key];
    const factor = ZOOM_KEYS[event.key];
    const step = surface.clientHeight / KEY_STEPS_PER_HEIGHT;
    if (arrow) steering.drag(arrow[0] * step, arrow[1] * step);
    if (factor) steering.zoom(factor);
    if (arrow || factor) event.preventDefault();
  });
}
