// Calls the server. Every URL is relative to the page, so a path prefix in front changes nothing.
/** @import { Parameters, Problem } from './types.js' */

const ATTEMPTS_WHILE_BUSY = 5;

/** A call that failed, in the server's words where it gave any. */
class Refusal extends Error {
  /** @param {Problem} problem */
  constructor(problem) {
    super(problem.detail);
    this.problem = problem;
  }
}

/**
 * @typedef {object} Credentials
 * @property {() => string | null} token
 * @property {(detail: string) => Promise<void>} renew Resolves once there is another to try.
 */

/** @type {Credentials | undefined} */
let credentials;

/** @param {Credentials} given */
export function useCredentials(given) {
  credentials = given;
}

/**
 * @param {string} path
 * @param {Parameters} [parameters]
 */
export function address(path, parameters = {}) {
  const url = new URL(path, location.href);
  url.search = new URLSearchParams(parameters).toString().replaceAll('%2C', ',');
  return url.href;
}

/**
 * @typedef {object} CallOptions
 * @property {string} [method]
 * @property {FormData | object} [body] Anything but a form is sent as JSON.
 * @property {AbortSignal} [signal]
 * @property {(fraction: number) => void} [onProgress] Of the body that is being sent.
 */

/**
 * Not fetch(), which cannot tell how much of an upload has gone.
 * @param {string} url
 * @param {CallOptions} options
 * @returns {Promise<XMLHttpRequest>}
 */
function send(url, { method = 'GET', body, signal, onProgress }) {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const request = new XMLHttpRequest();
    request.open(method, url);
    request.responseType = 'blob';
    const token = credentials?.token();
    if (token) {
      const bytes = String.fromCharCode(...new TextEncoder().encode(token));
      request.setRequestHeader('Authorization', `Bearer ${bytes}`);
    }
    if (onProgress) request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
    request.onload = () => resolve(request);
    request.onerror = () => reject(new Refusal({ detail: 'The server cannot be reached.' }));
    request.onabort = () => reject(signal?.reason);
    signal?.addEventListener('abort', () => request.abort());
    const isJson = body && !(body instanceof FormData);
    if (isJson) request.setRequestHeader('Content-Type', 'application/json');
    request.send(isJson ? JSON.stringify(body) : body);
  });
}

/**
 * @param {XMLHttpRequest} reply
 * @returns {Promise<Problem>}
 */
async function problemOf(reply) {
  // A proxy in front answers in its own way.
  return reply.getResponseHeader('Content-Type')?.startsWith('application/problem+json')
    ? JSON.parse(await reply.response.text())
    : { detail: `The server answered ${reply.status} ${reply.statusText}` };
}

/**
 * Waits out a busy server and a missing token. Throws a Refusal for any other failure.
 * @param {string} url
 * @param {CallOptions} [options]
 * @returns {Promise<Blob>}
 */
export async function call(url, options = {}) {
  for (let attempt = 1; ; attempt++) {
    const reply = await send(url, options);
    if (reply.status < 300) return reply.response;
    const problem = await problemOf(reply);
    if (reply.status === 401 && credentials) {
      await credentials.renew(problem.detail);
    } else if (reply.status === 503 && attempt < ATTEMPTS_WHILE_BUSY) {
      const seconds = Number(reply.getResponseHeader('Retry-After')) || 1;
      await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
    } else {
      throw new Refusal(problem);
    }
  }
}

/**
 * @param {string} url
 * @param {CallOptions} [options]
 * @returns {Promise<any>}
 */
export async function callForJson(url, options) {
  return JSON.parse(await (await call(url, options)).text());
}

/**
 * @param {string} id
 * @param {string} [part] Such as "/material".
 * @param {Parameters} [parameters]
 */
export function skyAddress(id, part = '', parameters = {}) {
  return address(`skyboxes/${encodeURIComponent(id)}${part}`, parameters);
}

/**
 * @param {unknown} error
 * @returns {Problem}
 */
export function problemIn(error) {
  if (error instanceof Refusal) return error.problem;
  return { detail: error instanceof Error ? error.message : String(error) };
}
