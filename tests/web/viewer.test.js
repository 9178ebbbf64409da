import assert from 'node:assert/strict';
import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { atRest, drag, restingFrame } from './support/browser.js';
import { pageTest } from './support/suite.js';

const token = 'a-token-for-this-test';

function makeKey(seconds, size) {
  const terms = [Math.floor(Date.now() / 1000) + seconds, size, 256];
  const signature = createHmac('sha256', token).update(['default', ...terms].join('\n'));
  return [...terms, signature.digest('hex')].join('.');
}

async function spreadFingers(page, from, to) {
  const session = await page.context().newCDPSession(page);
  const fingers = (gap) => [-1, 1].map((side, id) => ({ id, x: 400 + (side * gap) / 2, y: 300 }));
  const touch = (type, touchPoints) =>
    session.send('Input.dispatchTouchEvent', { type, touchPoints });
  await touch('touchStart', fingers(from));
  await touch('touchMove', fingers(to));
  await touch('touchEnd', []);
}

async function gestureTest(page, daemon) {
  await page.goto(`${daemon.url}/view?yaw=10`);
  await atRest(page);
  // 60 degrees fill 600 pixels.
  await drag(page, 240, 120);
  const { yaw, pitch, width } = await restingFrame(page);
  assert.deepEqual([yaw, pitch, width], ['-14', '12', '900']);
  await page.keyboard.press('ArrowRight');
  assert.equal((await restingFrame(page)).yaw, '-9');
  await spreadFingers(page, 100, 200);
  await page.waitForFunction(() => window.watched.frames.at(-1).fov === '32.2');
  await page.mouse.wheel(0, 500);
  await page.waitForFunction(() => Math.round(window.watched.frames.at(-1).fov) === 60);
  const { frames, mostInFlight } = await page.evaluate(() => window.watched);
  assert.equal(mostInFlight, 1);
  assert.ok(frames.some((frame) => frame.width < 900));
}
pageTest('drags, keys, pinches and the wheel steer, one request at a time', gestureTest, {
  device: { viewport: { width: 900, height: 600 }, hasTouch: true },
});

async function embeddingTest(page, daemon) {
  const source = `${daemon.url}/view?key=${makeKey(600, 300)}&preset=unity-cover&tint=998066`;
  const shop = createServer((request, reply) => {
    reply.setHeader('Content-Type', 'text/html');
    reply.end(`<iframe src="${source}" width="800" height="400"></iframe>`);
  });
  await once(shop.listen(0, '127.0.0.1'), 'listening');
  await page.goto(`http://127.0.0.1:${shop.address().port}`).finally(() => shop.close());
  const { best_view: best } = await daemon.json('/skyboxes/default');
  const { yaw, width, height, format, tint } = await restingFrame(page.frames()[1]);
  assert.deepEqual([+yaw, width, height, format, tint], [best.yaw, '300', '150', 'jpeg', '998066']);

  // The next frame goes with a key that has run out, which spares the wait.
  await page.route('**/render?*', (route) =>
    route.continue({ url: `${daemon.url}/render?key=${makeKey(-1, 300)}` }),
  );
  await drag(page, 50, 0);
  await page.frames()[1].getByText('this preview link has expired').waitFor();
}
pageTest("a shop's iframe keeps to its key, and says when it has expired", embeddingTest, {
  token,
});

pageTest("a wrong parameter is refused in the server's words, as text", async (page, daemon) => {
  await page.goto(`${daemon.url}/view?preset=${encodeURIComponent('"><b>')}`);
  assert.match(await page.getByRole('alert').innerText(), /there is no preset ""><b>"/);
});

async function refusalTest(page, daemon) {
  const refusals = [
    [`key=${makeKey(-1, 300)}`, 403],
    [`id=white&key=${makeKey(600, 300)}`, 403],
    ['id=white', 401],
    [`key=${makeKey(600, 300)}&${encodeURIComponent('</p><b>&amp;')}=1`, 400],
  ];
  for (const [query, status] of refusals) {
    const url = `${daemon.url}/view?${query}`;
    const problem = await (await fetch(url)).json();
    assert.equal((await page.goto(url)).status(), status);
    assert.equal(await page.getByRole('alert').textContent(), problem.detail);
  }
}
pageTest("a viewer that is refused from the start shows the server's words", refusalTest, {
  token,
});

async function limitTest(page, daemon) {
  await page.goto(`${daemon.url}/view`);
  assert.equal((await restingFrame(page)).width, '512');
}
pageTest("frames shrink to the server's limit", limitTest, { options: ['--max-picture', '600'] });
