// `node alone.js REQUEST FILE` prints the milliseconds, the bytes of wasm memory and the result of
// one request. It has a process to itself, so that memory is its peak.

import { readFileSync } from "node:fs";

import { Engine, init } from "./core.js";

const { memory } = await init();
const [request, source] = [process.argv[2], readFileSync(process.argv[3])];
const [before, start] = [memory.buffer.byteLength, performance.now()];
const answer = new TextDecoder().decode(new Engine().run(request, source));
const { states, depth } = JSON.parse(answer);
console.log(JSON.stringify([performance.now() - start, memory.buffer.byteLength - before, states ?? depth]));
