// screenshot.js FILE: the README's picture of the page, with skies made from the built-in one.
import { showing, startBrowser } from '../support/browser.js';
import { startDaemon } from '../support/daemon.js';
import { storePanorama } from '../support/skies.js';

const SKIES = {
  'clear-noon': 'width=4096',
  dusk: 'width=1024&effect=gradient&property.zenith=0.1,0.14,0.38&property.horizon=1,0.6,0.3',
  'golden-hour': 'width=1024&tint=0.62,0.48,0.33',
  'morning-fog': 'width=1024&effect=fog&property.density=0.5',
  night: 'width=1024&tint=0.12,0.16,0.3',
};

const daemon = await startDaemon();
const browser = await startBrowser();
try {
  for (const [id, query] of Object.entries(SKIES)) await storePanorama(daemon, id, query);
  const viewport = { width: 1280, height: 840 };
  const page = await browser.newPage({ viewport, colorScheme: 'dark', reducedMotion: 'reduce' });
  await page.goto(daemon.url);
  await showing(page, 'clear-noon');
  await page.waitForFunction(() =>
    [...document.querySelectorAll('.card img')].every((image) => image.naturalWidth),
  );
  await page.screenshot({ path: process.argv[2], quality: 93 });
} finally {
  await browser.close();
  await daemon.stop();
}
