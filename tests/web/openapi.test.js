import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Validator } from '@seriousme/openapi-schema-validator';
import { startDaemon } from './support/daemon.js';

test('/openapi.json is valid OpenAPI 3.1', async () => {
  const daemon = await startDaemon();
  const specification = await daemon.json('/openapi.json').finally(daemon.stop);
  const validator = new Validator();
  assert.deepEqual(await validator.validate(specification), { valid: true });
  assert.equal(validator.version, '3.1');
});
