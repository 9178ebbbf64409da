// Tests that each get a daemon and a tab, and fail on any exception or breach of the page's policy.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { startBrowser, watchFrames } from './browser.js';
import { startDaemon } from './daemon.js';

const browser = await startBrowser();
after(() => browser.close());

export function pageTest(name, body, { device, ...settings } = {}) {
  test(name, async () => {
    const daemon = await startDaemon(settings);
    const page = await browser.newPage({ viewport: { width: 1100, height: 800 }, ...device });
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => {
      if (/Content.Security.Policy|Trusted/.test(message.text())) faults.push(message.text());
    });
    try {
      await page.addInitScript(watchFrames);
      await body(page, daemon);
      assert.deepEqual(faults, []);
    } finally {
      await page.close();
      await daemon.stop();
    }
  });
}
