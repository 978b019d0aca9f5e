// Files that are too large for local storage, in IndexedDB. The content under an id never changes.

import { createStore, del, entries, get, set, type UseStore } from "idb-keyval";

const CHUNK_BYTES = 1 << 20;

let store: UseStore | undefined;
/** The files that this page is still writing. */
const pendingFiles = new Map<string, Blob>();
/** Every file that `retainFiles` has seen. A handle stays readable after its entry is deleted. */
const knownFiles = new Map<string, Blob>();
let retention = Promise.resolve();

function getStore(): UseStore {
  return (store ??= createStore("discern.v1", "files"));
}

/** Resolves to `false` if the storage is full or blocked. */
export async function putFile(id: string, blob: Blob): Promise<boolean> {
  pendingFiles.set(id, blob);
  try {
    // A `File` may be stored as a reference to its path, which breaks when that file changes.
    await set(id, await new Response(blob.stream()).blob(), getStore());
    return true;
  } catch {
    return false;
  } finally {
    pendingFiles.delete(id);
  }
}

export async function getFile(id: string): Promise<File | undefined> {
  const blob = pendingFiles.get(id) ?? (await get<Blob>(id, getStore()));
  return blob && new File([blob], "");
}

export async function deleteFile(id: string): Promise<void> {
  await del(id, getStore());
}

export async function hasSameContent(first: Blob, second: Blob): Promise<boolean> {
  if (first.size !== second.size) return false;
  for (let offset = 0; offset < first.size; offset += CHUNK_BYTES) {
    const readChunk = async (blob: Blob): Promise<Uint8Array> => new Uint8Array(await blob.slice(offset, offset + CHUNK_BYTES).arrayBuffer());
    const [left, right] = await Promise.all([readChunk(first), readChunk(second)]);
    if (left.some((byte, index) => byte !== right[index])) return false;
  }
  return true;
}

async function synchronize(ids: string[]): Promise<void> {
  const stored = new Map(await entries<string, Blob>(getStore()));
  for (const [id, blob] of stored) knownFiles.set(id, blob);
  for (const [id, blob] of knownFiles) {
    if (stored.has(id) && !ids.includes(id)) await deleteFile(id);
    if (!stored.has(id) && ids.includes(id)) await set(id, blob, getStore());
  }
}

/** Deletes the files that are not in `ids`, and restores those of `ids` that an earlier call deleted. */
export function retainFiles(ids: string[]): void {
  // After a failure, opening the model reports that its file is missing.
  retention = retention.then(() => synchronize(ids)).catch(() => undefined);
}
