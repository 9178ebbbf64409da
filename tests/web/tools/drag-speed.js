// Counts the frames that the viewer paints while it is dragged at 1280x720.
import { atRest, startBrowser } from '../support/browser.js';
import { startDaemon } from '../support/daemon.js';
import { storePanorama } from '../support/skies.js';

const SECONDS = 5;

/**
 * Runs in the page, with the button down: moves the pointer once for each refresh of the screen.
 * @param {number} seconds
 */
async function dragFor(seconds) {
  const canvas = document.querySelector('canvas');
  let painted = 0;
  let size = '';
  new MutationObserver(() => {
    painted++;
    size = `${canvas.width}x${canvas.height}`;
  }).observe(canvas, { attributeFilter: ['width'] });
  const end = performance.now() + seconds * 1000;
  for (let clientX = 200; (await new Promise(requestAnimationFrame)) < end; clientX += 7) {
    canvas.dispatchEvent(new PointerEvent('pointermove', { pointerId: 1, clientX, clientY: 200 }));
  }
  return `${(painted / seconds).toFixed(1)} frames a second, each drawn at ${size}`;
}

const daemon = await startDaemon();
const browser = await startBrowser();
try {
  await storePanorama(daemon, 'large', 'width=8192&format=jpeg');
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  await page.goto(`${daemon.url}/view?id=large`);
  await atRest(page);
  await page.mouse.move(200, 200);
  await page.mouse.down();
  console.log(`Dragging a sky of 2048 faces at 1280x720: ${await page.evaluate(dragFor, SECONDS)}`);
} finally {
  await browser.close();
  await daemon.stop();
}
