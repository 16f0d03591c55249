// Calls the server. Addresses are relative, so they carry the token.

import { state } from './state.js';

/** An address for the selection as it is now in the repository. */
export function address(path, query = {}) {
  const given = Object.entries({ repo: state.repo, ...state.asked, ...query }).filter(([, value]) => value);
  return `api/${path}?${new URLSearchParams(given)}`;
}

/** An address for the snapshot that is on the page. */
export const shown = (path, query = {}) => address(path, { snapshot: state.change.snapshot, ...query });

export async function call(url, { method = 'GET', body, signal } = {}) {
  const response = await fetch(url, { method, signal, body: body && JSON.stringify(body) }).catch((error) => {
    throw signal?.aborted ? error : new Error('The server does not answer. Is `review serve` still running?');
  });
  const isJSON = response.headers.get('Content-Type') === 'application/json';
  const value = await (isJSON ? response.json() : response.text());
  if (!response.ok) throw new Error(value.error ?? value);
  return value;
}
