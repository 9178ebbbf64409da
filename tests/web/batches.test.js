import assert from 'node:assert/strict';
import { test } from 'node:test';
import { batches, titleOf } from '../../web/batches.js';

const FACES = ['px', 'nx', 'py', 'ny', 'pz', 'nz'];

const picked = (path, mebibytes = 0) => ({ path, file: { size: mebibytes * 2 ** 20 } });
const faces = (stem, mebibytes) => FACES.map((face) => picked(`${stem}${face}.png`, mebibytes));

test('a tree that fits goes whole', () => {
  const files = [...faces('pack/dawn/', 20), ...faces('pack/dusk/', 20), picked('pack/read.me')];
  assert.deepEqual(batches(files), [files]);
});

test('a heavy tree is cut between folders and around zips, only as deep as it must be', () => {
  const light = [...faces('pack/day/dawn/', 1), ...faces('pack/day/noon/', 1)];
  const [moon, stars] = [faces('pack/night/moon/', 30), faces('pack/night/stars/', 30)];
  const [zip, loose] = [[picked('pack/More.ZIP', 1)], faces('pack/storm_', 1)];
  const cut = batches([...light, ...moon, ...stars, ...zip, ...loose]);
  assert.deepEqual(cut, [light, moon, stars, zip, loose]);
  assert.deepEqual(cut.map(titleOf), ['day', 'moon', 'stars', 'More', 'pack']);
});

test('many small files are cut too', () => {
  const skies = Array.from({ length: 100 }, (_, index) => faces(`pack/${index}/`));
  assert.deepEqual(batches(skies.flat()), skies);
});

test('the faces of a sky stay together, however heavy', () => {
  const files = faces('lake/', 100);
  assert.deepEqual(batches(files), [files]);
});

test('the nearest material goes with each piece, and papers make no upload of their own', () => {
  const [shared, own] = [picked('pack/material.json'), picked('pack/dusk/Material.JSON')];
  const [dawn, dusk] = [faces('pack/dawn/', 30), [...faces('pack/dusk/', 30), own]];
  const papers = ['pack/LICENSE', 'pack/readme.txt', 'pack/docs/manual.pdf', 'pack/Thumbs.db'];
  const cut = batches([shared, ...papers.map((path) => picked(path)), ...dawn, ...dusk]);
  assert.deepEqual(cut, [[...dawn, shared], dusk]);
  assert.deepEqual(cut.map(titleOf), ['dawn', 'dusk']);
});
