import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { restingFrame, showing } from './support/browser.js';
import { storePanorama } from './support/skies.js';
import { pageTest } from './support/suite.js';

const token = 'a-token-for-this-test';

pageTest('a material is seen at once, saved, and in a preset', async (page, daemon) => {
  await storePanorama(daemon, 'lake');
  await daemon.call('/skyboxes/lake/material', 'PUT', '{"color_space": "linear"}');
  await page.goto(daemon.url);
  await showing(page, 'lake');
  await page.getByLabel('Exposure in stops').fill('1');
  await page.getByLabel('Rotation', { exact: true }).fill('40');
  assert.equal((await restingFrame(page)).exposure, '2');
  await page.getByRole('button', { name: 'Save material' }).click();
  await page.getByText('Material saved').waitFor();
  const expected = { tint: [0.5, 0.5, 0.5], exposure: 2, rotation: 40, color_space: 'linear' };
  assert.deepEqual((await daemon.json('/skyboxes/lake')).material, expected);

  await page.getByRole('tab', { name: 'Adjust' }).press('ArrowRight');
  const [download] = await Promise.all([page.waitForEvent('download'), page.click('text=godot')]);
  assert.equal(download.suggestedFilename(), 'lake-godot.png');
  assert.ok(
    readFileSync(await download.path()).equals(await daemon.picture('id=lake&preset=godot')),
  );
});

pageTest('the gallery loads as it is scrolled, and deletes', async (page, daemon) => {
  for (let number = 10; number < 70; number++)
    await storePanorama(daemon, `s${number}`, 'width=32');
  await page.goto(daemon.url);
  await showing(page, 's10');
  assert.equal(await page.locator('.card').count(), 48);
  assert.equal(await page.locator('[data-id=s57] img[src]').count(), 0);
  await page.locator('[data-id=s57]').scrollIntoViewIfNeeded();
  await page.locator('[data-id=s69]').click();
  await showing(page, 's69');
  await page.getByRole('button', { name: 'Delete this sky' }).click();
  await page.getByRole('button', { name: 'Delete', exact: true }).click();
  await showing(page, 's10');
  assert.equal((await daemon.ids()).at(-1), 's68');
});

async function tokenTest(page, daemon) {
  const urls = [];
  page.on('request', (request) => urls.push(request.url()));
  await page.goto(daemon.url);
  for (const [guess, outcome] of [
    ['wrong', "not the server's token"],
    [token, 'None stored'],
  ]) {
    await page.getByPlaceholder('Token').fill(guess);
    await page.keyboard.press('Enter');
    await page.getByText(outcome).waitFor();
  }
  await page.reload();
  await showing(page, 'default');
  await page.locator('[data-id=default] img[src^=blob]').waitFor();
  await page.getByRole('tab', { name: 'Share' }).click();
  await page.getByRole('button', { name: 'Copy the curl line' }).click();
  const line = await page.evaluate(() => navigator.clipboard.readText());
  assert.match(line, /^curl .*Bearer \$SKYBOXD_TOKEN.*render\?id=default/);
  assert.ok(![line, ...urls].some((text) => text.includes(token)));

  await page.getByRole('button', { name: 'Create link' }).click();
  await page.locator('#link-url').waitFor();
  await page.goto(await page.inputValue('#link-url'));
  assert.match((await restingFrame(page)).key, /^\d+\.1920\./);
}
pageTest('the token is asked for once and is in nothing that is shared', tokenTest, {
  token,
  device: { permissions: ['clipboard-read'] },
});

async function phoneTest(page, daemon) {
  await page.goto(daemon.url);
  await showing(page, 'default');
  for (const name of ['Download', 'Share', 'Cube', 'Adjust']) {
    await page.getByRole('tab', { name }).tap();
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  }
  const stage = await page.locator('#stage').boundingBox();
  assert.ok((await page.locator('.inspector').boundingBox()).y >= stage.y + stage.height);
  await page.getByRole('radio', { name: 'Panorama' }).tap();
  const { projection, width, height } = await restingFrame(page);
  assert.deepEqual([projection, width / height], ['equirect', 2]);
}
pageTest('a phone gets one column that fits', phoneTest, {
  device: { viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true },
});

pageTest('the page works behind a path prefix', async (page, daemon) => {
  const prefix = `${daemon.url}/skies/`;
  const strays = [];
  await page.route(`${daemon.url}/**`, (route) => {
    const url = route.request().url();
    if (!url.startsWith(prefix)) strays.push(url);
    return route.continue({ url: url.replace('/skies/', '/') });
  });
  await page.goto(prefix);
  await showing(page, 'default');
  assert.ok((await page.inputValue('#view-url')).startsWith(`${prefix}render?`));
  assert.deepEqual(strays, []);
});
