// Why the engine stopped. Its panic hook throws an `Error`, so the only trap left is a failed allocation.

function isOutOfMemory(thrown: unknown): boolean {
  if (thrown instanceof WebAssembly.RuntimeError) return thrown.message.includes("unreachable");
  return thrown instanceof RangeError && /allocat|memory/i.test(thrown.message);
}

export function describeCrash(thrown: unknown): string {
  if (isOutOfMemory(thrown)) return "The engine ran out of memory.";
  if (thrown instanceof DOMException) return `The file could not be read (${thrown.message}).`;
  return `The engine stopped because of an internal error (${String(thrown)}).`;
}
