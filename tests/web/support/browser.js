// Headless Chromium, and what the viewer does in it.
import { execFileSync } from 'node:child_process';
import { chromium } from 'playwright-core';

export function startBrowser() {
  return chromium.launch({
    executablePath: execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim(),
    args: ['--disable-gpu', '--disable-quic', '--disable-background-networking'],
  });
}

/** Waits until the viewer shows its view at full quality. */
export function atRest(page) {
  return page.locator('[aria-busy=false] canvas[data-grade=sharp]').waitFor();
}

/** Waits until the page has drawn the sky of this id. */
export async function showing(page, id) {
  await page.getByRole('heading', { name: id, exact: true }).waitFor();
  await atRest(page);
}

/** Runs in the page: keeps the viewer's requests in `frames`, and the most that overlapped. */
export function watchFrames() {
  const watched = (window.watched = { frames: [], inFlight: 0, mostInFlight: 0 });
  const open = XMLHttpRequest.prototype.open;
  XMLHttpRequest.prototype.open = function (method, url) {
    const query = Object.fromEntries(new URL(url).searchParams);
    if (query.quality) {
      watched.frames.push(query);
      watched.mostInFlight = Math.max(watched.mostInFlight, ++watched.inFlight);
      for (const end of ['load', 'abort']) this.addEventListener(end, () => watched.inFlight--);
    }
    open.call(this, method, url);
  };
}

/** The query of the frame that the viewer comes to rest on. */
export async function restingFrame(page) {
  await atRest(page);
  return page.evaluate(() => window.watched.frames.at(-1));
}

export async function drag(page, right, down) {
  await page.mouse.move(200, 200);
  await page.mouse.down();
  await page.mouse.move(200 + right, 200 + down, { steps: 12 });
  await page.mouse.up();
}
