// Whether the browser may evict saved work, and the request that it does not.

const REQUESTED_KEY = "discern.persistence-requested";

export function isFramed(): boolean {
  return window.top !== window.self;
}

/** Resolves to whether storage is persistent. With `shouldRequest` it asks for that, once a tab, since Firefox shows a prompt. */
export async function checkPersistence(shouldRequest: boolean): Promise<boolean> {
  try {
    if (await navigator.storage.persisted()) return true;
    if (!shouldRequest || sessionStorage.getItem(REQUESTED_KEY)) return false;
    sessionStorage.setItem(REQUESTED_KEY, "true");
    return await navigator.storage.persist();
  } catch {
    // `navigator.storage` exists only in a secure context, and storage may be blocked.
    return false;
  }
}
