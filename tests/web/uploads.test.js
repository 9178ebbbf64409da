import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { showing } from './support/browser.js';
import { storePanorama, writeFaces } from './support/skies.js';
import { pageTest } from './support/suite.js';

async function open(page, daemon, id = 'default') {
  await page.goto(daemon.url);
  await showing(page, id);
}

async function drop(page, path) {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: [path], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop']) {
    await session.send('Input.dispatchDragEvent', { type, x: 300, y: 300, data });
  }
}

pageTest('a folder is stored beside a sky of the same name', async (page, daemon) => {
  const old = await storePanorama(daemon, 'lake');
  await writeFaces(daemon, 'lake');
  await open(page, daemon, 'lake');
  await page.setInputFiles('#pick-folder', join(daemon.scratch, 'lake'));
  await showing(page, 'lake-2');
  assert.deepEqual(await daemon.json('/skyboxes/lake'), old);
});

pageTest('a zip takes the place of the built-in skies', async (page, daemon) => {
  await writeFaces(daemon, 'faces');
  execFileSync('zip', ['-qr', 'Été 2.zip', 'faces'], { cwd: daemon.scratch });
  await open(page, daemon);
  assert.deepEqual(await page.locator('.card-name').allInnerTexts(), [
    'default',
    'compass',
    'white',
  ]);
  await drop(page, join(daemon.scratch, 'Été 2.zip'));
  await showing(page, 'Ete-2');
  assert.deepEqual(await page.locator('.card-name').allInnerTexts(), ['Ete-2']);
});

pageTest('a dropped tree is stored whole, and its faulty sky repaired', async (page, daemon) => {
  await storePanorama(daemon, 'pack.old');
  await writeFaces(daemon, 'pack/dawn');
  await writeFaces(daemon, 'pack/dusk', { changes: { down: { width: 16 } } });
  await open(page, daemon, 'pack.old');
  await drop(page, join(daemon.scratch, 'pack'));
  await page.getByRole('button', { name: 'Store all 2' }).click();
  await page.getByRole('button', { name: 'Repair and store' }).click();
  await page.getByText(/Stored as .*dusk, with 1 correction/).waitFor();
  assert.deepEqual(await daemon.ids(), ['dusk', 'pack-2.dawn', 'pack.old']);
});

pageTest('corrections and broken seams are marked, with names as text', async (page, daemon) => {
  const stem = '<img src=x onerror=alert(1)>_';
  const changes = { down: { width: 16 }, back: { tint: 'ff0000' } };
  await open(page, daemon);
  await page.setInputFiles('#pick-files', await writeFaces(daemon, 'any', { stem, changes }));
  await page.getByText(`${stem}down.png`).waitFor();
  await page.getByRole('button', { name: 'Repair and store' }).click();
  await showing(page, 'img-src-x-onerror-alert-1');
  await page.getByRole('tab', { name: 'Cube' }).click();
  await page.getByText(`scaled ${stem}down.png`).waitFor();
  await page.locator('#cube img[src]').waitFor();
  assert.equal(await page.locator('img[src=x]').count(), 0);
  assert.deepEqual(await page.locator('.face.corrected').allInnerTexts(), ['down']);
  assert.equal(await page.locator('.face.back .seam').count(), 4);
  assert.equal(await page.locator('.face.left .seam.at-left').count(), 1);
  assert.equal(await page.locator('.face.front .seam').count(), 0);
});
