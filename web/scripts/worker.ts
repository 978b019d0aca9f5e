// Runs the engine. It is a classic worker and is handed its wasm, so that it starts from file://.

import init, { Engine } from "./engine.js";
import { describeCrash } from "./crash.js";
import type { Question, Reply } from "./messages.js";

const PROGRESS_INTERVAL_MS = 100;

let engine: Engine | undefined;
let lastProgress = 0;

function reply(message: Reply, transfer: Transferable[] = []): void {
  postMessage(message, { transfer });
}

function report(progress: string): void {
  if (performance.now() - lastProgress < PROGRESS_INTERVAL_MS) return;
  lastProgress = performance.now();
  reply({ progress });
}

async function answer({ request, file, wasm }: Question): Promise<Uint8Array> {
  if (wasm) await init({ module_or_path: wasm });
  engine ??= new Engine();
  if (file && !engine.holds(file.token)) {
    engine.attach(file.token, new Uint8Array(await file.blob.arrayBuffer()));
  }
  lastProgress = performance.now();
  return engine.run(request, undefined, report);
}

addEventListener("message", ({ data }: MessageEvent<Question>) => {
  answer(data).then(
    (bytes) => {
      reply({ answer: bytes }, [bytes.buffer]);
    },
    (thrown: unknown) => {
      reply(typeof thrown === "string" ? { failure: thrown } : { crash: describeCrash(thrown) });
    },
  );
});
