// The address bar. Browsers ignore a page that rewrites it too often, so writes are gathered.

const PAUSE_MS = 150;
const RELOAD_KEY = "discern.pending-key";

interface Entry {
  fragment: string;
  /** The front end's own data, as JSON. It survives Back and reload, and is not part of a link. */
  state?: string | undefined;
  /** The key of saved work that is newer than `fragment`. */
  pendingKey?: string | undefined;
}

let pending: { entry: Entry; timer: ReturnType<typeof setTimeout> } | undefined;

function url(fragment: string): string {
  return location.pathname + location.search + (fragment ? `#${fragment}` : "");
}

function getCurrentEntry(): Entry {
  return { ...(history.state as Partial<Entry> | null), fragment: location.hash.slice(1) };
}

function isCurrent({ fragment, state, pendingKey }: Entry): boolean {
  const current = getCurrentEntry();
  return fragment === current.fragment && state === current.state && pendingKey === current.pendingKey;
}

function discard(): void {
  clearTimeout(pending?.timer);
  pending = undefined;
}

function replace(entry: Entry): void {
  if (!isCurrent(entry)) history.replaceState({ state: entry.state, pendingKey: entry.pendingKey }, "", url(entry.fragment));
}

export function remember(fragment: string, isNew: boolean, state?: string): void {
  const previous = pending?.entry ?? getCurrentEntry();
  const entry = { fragment, state };
  discard();
  if (isNew) {
    replace({ ...previous, pendingKey: undefined });
    if (!isCurrent(entry)) history.pushState({ state }, "", url(fragment));
  } else {
    const timer = setTimeout(() => {
      discard();
      replace(entry);
    }, PAUSE_MS);
    pending = { entry, timer };
  }
}

/** With no link in the address, a reload opens the saved work, which is never out of date. */
export function forget(): void {
  discard();
  replace({ ...getCurrentEntry(), fragment: "" });
}

export function setPendingKey(pendingKey: string): void {
  if (pending) pending.entry.pendingKey = pendingKey;
  replace({ ...getCurrentEntry(), pendingKey });
}

/** A reload fixes its URL at `beforeunload`, but the page runs on, and may clear `pendingKey` from the entry. */
export function keepPendingKeyForReload(): void {
  try {
    sessionStorage.setItem(RELOAD_KEY, getCurrentEntry().pendingKey ?? "");
  } catch {
    // Where storage is blocked, there is no saved work to open.
  }
}

function takeReloadKey(): string | undefined {
  try {
    const key = sessionStorage.getItem(RELOAD_KEY);
    sessionStorage.removeItem(RELOAD_KEY);
    const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
    return key && navigation?.type === "reload" ? key : undefined;
  } catch {
    return undefined;
  }
}

export function getPendingKey(): string | undefined {
  return takeReloadKey() ?? getCurrentEntry().pendingKey;
}

export function getHistoryState(): string | undefined {
  return getCurrentEntry().state;
}

// A write meant for the entry that was left must not land on the one that was reached.
addEventListener("popstate", discard);
