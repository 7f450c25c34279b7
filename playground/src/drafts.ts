// Keeps what is typed. Each entry of the browser's history has a draft of its own, so that opening an
// example or a link never replaces one, and Back returns to it.

import examples from "../generated/examples.json";
import { pack, unpack } from "./link";
import { notify } from "./page";
import type { Draft } from "./protocol";

const FIRST_EXAMPLE = "mirror-install";
const KEY_PREFIX = "puzzler draft ";
const MOST_DRAFTS = 50;

/** What an entry of the history holds. It gets a key of its own when it is first edited. */
interface Entry {
  ownKey?: string;
  copiedKey?: string;
  example?: string;
}

interface SavedDraft extends Draft {
  key: string;
  time: number;
}

const entry = (): Entry => history.state ?? {};
const plainAddress = () => location.pathname + location.search;

/** The latest first. */
export function savedDrafts(): SavedDraft[] {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(KEY_PREFIX));
    return keys.map((key) => JSON.parse(localStorage[key])).sort((one, other) => other.time - one.time);
  } catch {
    // The browser forbids storage. Saving says so.
    return [];
  }
}

export function save(draft: Draft) {
  const { ownKey } = entry();
  const key = ownKey ?? KEY_PREFIX + crypto.getRandomValues(new Uint32Array(2)).join("-");
  // The address must not go on naming what has since been changed.
  if (!ownKey || location.hash) history.replaceState({ ownKey: key }, "", plainAddress());
  try {
    if (!ownKey) for (const old of savedDrafts().slice(MOST_DRAFTS - 1)) localStorage.removeItem(old.key);
    localStorage.setItem(key, JSON.stringify({ ...draft, key, time: Date.now() }));
  } catch {
    notify("The browser would not store this draft, so a reload will lose it. Share makes a link that holds it.");
  }
}

/** Makes a new entry of the history for a copy of a saved draft. */
export function visitDraft(key: string) {
  history.pushState({ copiedKey: key }, "", plainAddress());
}

/** Puts a link to the draft in the address bar, and gives it. */
export async function share(draft: Draft) {
  history.replaceState(history.state, "", `#draft=${await pack(draft)}`);
  return location.href;
}

function example(name: string | null | undefined): Draft | undefined {
  const found = examples.find((one) => one.name === name);
  return found && { spec: found.spec, grid: found.grid, bare: false };
}

async function fromAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  const packed = address.get("draft");
  const draft = packed === null ? example(address.get("example")) : await unpack(packed).catch(() => undefined);
  if (!draft && address.size > 0) notify("This link cannot be opened. Was it cut short when it was copied?");
  return draft;
}

/** What this entry of the history shows. A new visit goes on from the latest draft. */
export async function currentDraft(): Promise<Draft> {
  const { ownKey, copiedKey, example: name } = entry();
  const drafts = savedDrafts();
  const known = drafts.find(({ key }) => key === (ownKey ?? copiedKey)) ?? (await fromAddress()) ?? example(name);
  if (known) return known;
  history.replaceState(drafts[0] ? { copiedKey: drafts[0].key } : { example: FIRST_EXAMPLE }, "");
  return drafts[0] ?? example(FIRST_EXAMPLE);
}
