// A daemon of the test's own, on a loopback port.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

function listeningUrl(child) {
  const log = [];
  return new Promise((resolve, reject) => {
    child.on('error', reject).on('close', () => reject(new Error(log.join('\n'))));
    createInterface(child.stderr).on('line', (line) => {
      log.push(line);
      const match = /listening on (http:\/\/[\d.:]+)/.exec(line);
      if (match) resolve(match[1]);
    });
  });
}

export async function startDaemon({ token, options = [] } = {}) {
  const scratch = mkdtempSync(join(tmpdir(), 'skyboxd-web-'));
  const child = spawn(
    join(process.env.SKYBOXD_BUILD ?? 'build', 'skyboxd'),
    ['--listen', '127.0.0.1:0', '--data', join(scratch, 'data'), ...options],
    { stdio: ['ignore', 'ignore', 'pipe'], env: token ? { SKYBOXD_TOKEN: token } : {} },
  );
  const url = await listeningUrl(child);

  async function call(path, method = 'GET', body = undefined) {
    const headers = token ? { Authorization: `Bearer ${token}` } : {};
    const reply = await fetch(url + path, { method, body, headers });
    if (!reply.ok) throw new Error(await reply.text());
    return reply;
  }
  const json = async (...request) => (await call(...request)).json();

  return {
    url,
    scratch,
    call,
    json,
    picture: async (query) => Buffer.from(await (await call(`/render?${query}`)).arrayBuffer()),
    ids: async () => (await json('/skyboxes?limit=1000')).skyboxes.map(({ id }) => id),
    async stop() {
      if (child.kill()) await once(child, 'exit');
      rmSync(scratch, { recursive: true });
    },
  };
}
