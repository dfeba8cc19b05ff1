// Calls to the query API, with the credentials that this tab holds.

// Relative to this file, so that an API mounted under a prefix works too.
const ROOT = new URL("..", import.meta.url);
const CREDENTIALS = ["token", "nonce"];

/** An error that the API answered with. Any other failure of a call means that the game was not reached. */
export class Refusal extends Error {
  constructor(status, body) {
    super(body.message);
    this.status = status;
    this.code = body.error;
  }
}

export function remember(name, value) {
  if (/^[!-~]+$/.test(value)) sessionStorage.setItem(`talos.${name}`, value);
  else sessionStorage.removeItem(`talos.${name}`);
}

export const recall = (name) => sessionStorage.getItem(`talos.${name}`);

/** Take `#token=…&nonce=…` out of the address. A browser sends no fragment to a server. */
export function adoptCredentials() {
  const given = new URLSearchParams(location.hash.slice(1));
  const names = CREDENTIALS.filter((name) => given.has(name));
  for (const name of names) remember(name, given.get(name));
  if (names.length) history.replaceState(null, "", location.pathname);
}

async function call(path, query, options) {
  const url = new URL(path, ROOT);
  for (const [name, values] of Object.entries(query)) {
    for (const value of [values ?? []].flat()) url.searchParams.append(name, value);
  }
  const headers = {};
  if (recall("token")) headers.authorization = `Bearer ${recall("token")}`;
  if (recall("nonce")) headers["x-argus-nonce"] = recall("nonce");
  const response = await fetch(url, { ...options, headers, cache: "no-store" });
  const body = await response.json();
  if (!response.ok) throw new Refusal(response.status, body);
  const [artifact, frame, revision, structure] = response.headers.get("x-argus-stamp").split(".").map(Number);
  return { body, stamp: { artifact, frame, revision, structure } };
}

export const get = (path, query = {}) => call(path, query, {});
export const post = (path, body, query = {}) => call(path, query, { method: "POST", body: JSON.stringify(body) });
export const entityPath = (id) => `entity/${encodeURIComponent(id)}`;
