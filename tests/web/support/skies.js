// Skies to upload, which the daemon draws from its built-in one.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const AIMS = {
  right: 'yaw=90',
  left: 'yaw=-90',
  up: 'pitch=90',
  down: 'pitch=-90',
  front: 'yaw=0',
  back: 'yaw=180',
};

/** Writes six faces and returns their paths. `changes` has further parameters for some faces. */
export async function writeFaces(daemon, folder, { stem = '', size = 64, changes = {} } = {}) {
  mkdirSync(join(daemon.scratch, folder), { recursive: true });
  const paths = [];
  for (const [face, aim] of Object.entries(AIMS)) {
    const query = new URLSearchParams(`${aim}&fov=90&width=${size}`);
    for (const [name, value] of Object.entries(changes[face] ?? {})) query.set(name, value);
    paths.push(join(daemon.scratch, folder, `${stem}${face}.png`));
    writeFileSync(paths.at(-1), await daemon.picture(query));
  }
  return paths;
}

export async function storePanorama(daemon, id, query = 'width=256') {
  const panorama = await daemon.picture(`projection=equirect&${query}`);
  return daemon.json(`/skyboxes/${id}`, 'PUT', panorama);
}
