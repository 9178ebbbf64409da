// Asks for the server's token, and keeps it until the tab is closed.
import { ask, find } from './dom.js';

const STORAGE_KEY = 'skyboxd-token';

const dialog = find('token-dialog', HTMLDialogElement);
const input = find('token', HTMLInputElement);
const complaint = find('token-complaint', HTMLElement);

/** @type {Promise<void> | undefined} Shared by all the calls that are refused meanwhile. */
let asking;

export function token() {
  return sessionStorage.getItem(STORAGE_KEY);
}

/** @param {string} detail */
async function askForToken(detail) {
  complaint.textContent = token() ? detail : '';
  // Nothing works without it, so Escape only brings the question back.
  while ((await ask(dialog)) !== 'unlock');
  sessionStorage.setItem(STORAGE_KEY, input.value.trim());
  input.value = '';
  asking = undefined;
}

/** @param {string} detail The server's words for what was wrong with the last one. */
export function renew(detail) {
  return (asking ??= askForToken(detail));
}
