// A plain static host for tests and benchmarks. The site is under a sub-path, as on a course server.

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";

const TYPES = { ".html": "text/html; charset=utf-8", ".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm", ".svg": "image/svg+xml" };

/** Serves `folder` at `prefix` on a free port of the loopback address. */
export async function serve(folder, prefix = "/") {
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://127.0.0.1");
    const file = pathname.slice(prefix.length) + (pathname.endsWith("/") ? "index.html" : "");
    const content = pathname.startsWith(prefix) && (await readFile(join(folder, file)).catch(() => false));
    response.writeHead(content ? 200 : 404, { "content-type": TYPES[extname(file)] ?? "application/octet-stream" });
    response.end(content || "");
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const close = () => {
    server.closeAllConnections();
    server.close();
  };
  return { url: `http://127.0.0.1:${server.address().port}${prefix}`, close };
}

export const serveSite = () => serve(new URL("../dist", import.meta.url).pathname, "/courses/discern/");
