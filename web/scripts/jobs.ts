// The page's side of the workers. A busy worker hears nothing, so jobs queue here, and cancelling
// one ends its worker. The next job starts a new one; only caches are lost.

import { assetUrl, fetchAsset, lazily } from "./assets.js";
import type { Question, Reply } from "./messages.js";
import { prepared } from "./starter.js";

/** A job that takes longer shows its progress, and is worth stopping when it is no longer wanted. */
const SLOW_MS = 300;

/** The bytes are kept, so a worker can be restarted without the network. */
export const engineWasm = lazily(async () => (await fetchAsset("engine_bg.wasm")).arrayBuffer());

function failure(message: string): string {
  return JSON.stringify([{ severity: "error", message }]);
}

export class Job {
  /** Fails with the diagnostics as JSON; there are none if it was cancelled. */
  readonly answer: Promise<Uint8Array>;
  resolve!: (answer: Uint8Array) => void;
  reject!: (diagnostics: string) => void;
  useless = false;
  slow = false;

  constructor(
    readonly lane: Lane,
    readonly question: Question,
    /** Hears progress as JSON, and `null` at the end. */
    readonly report: (progress: string) => void,
  ) {
    this.answer = new Promise((resolve, reject) => {
      [this.resolve, this.reject] = [resolve, reject];
    });
  }

  cancel(): void {
    this.lane.drop(this);
  }

  supersede(useless: boolean): void {
    this.useless = useless;
    if (this.lane.current !== this || !this.lane.isStarted || (useless && this.slow)) this.cancel();
  }
}

/** One worker with its queue. */
export class Lane {
  current: Job | undefined;
  private queue: Job[] = [];
  private worker: Worker | undefined;
  private timer: ReturnType<typeof setTimeout> | undefined;

  get isStarted(): boolean {
    return this.worker !== undefined;
  }

  add(job: Job): void {
    this.queue.push(job);
    void this.advance();
  }

  drop(job: Job): void {
    this.queue = this.queue.filter((queued) => queued !== job);
    if (this.current === job) this.abort("[]");
    else job.reject("[]");
  }

  /** Gives the memory of an idle worker back. */
  release(): void {
    if (!this.current) this.stopWorker();
  }

  private async advance(): Promise<void> {
    if (this.current) return;
    const job = (this.current = this.queue.shift());
    if (!job) return;
    const known = this.worker || job.question.file ? undefined : prepared.get(job.question.request);
    if (known !== undefined) {
      this.hear({ answer: new TextEncoder().encode(known) });
      return;
    }
    this.timer = setTimeout(() => {
      this.slowed(job, JSON.stringify({ message: this.worker ? "Working" : "Loading the engine" }));
    }, SLOW_MS);
    try {
      const wasm = this.worker ? undefined : await engineWasm();
      if (this.current !== job) return;
      this.worker ??= this.startWorker();
      this.worker.postMessage({ ...job.question, wasm } satisfies Question);
    } catch {
      if (this.current === job) this.abort(failure("The engine could not be started. Check the connection."));
    }
  }

  private slowed(job: Job, progress: string): void {
    clearTimeout(this.timer);
    job.slow = true;
    if (job.useless) job.cancel();
    else job.report(progress);
  }

  private startWorker(): Worker {
    const worker = new Worker(assetUrl("worker.js"));
    worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      this.hear(data);
    };
    worker.onerror = (event) => {
      event.preventDefault();
      this.hear({ crash: `The engine stopped (${event.message || "it could not be loaded"}).` });
    };
    return worker;
  }

  private hear(reply: Reply): void {
    if ("crash" in reply) {
      this.abort(failure(`${reply.crash} Your model is unchanged.`));
    } else if ("progress" in reply) {
      if (this.current) this.slowed(this.current, reply.progress);
    } else {
      if ("answer" in reply) this.current?.resolve(reply.answer);
      else this.current?.reject(reply.failure);
      this.finish();
    }
  }

  private stopWorker(): void {
    if (this.worker) this.worker.onmessage = null;
    this.worker?.terminate();
    this.worker = undefined;
  }

  private abort(diagnostics: string): void {
    this.stopWorker();
    this.current?.reject(diagnostics);
    this.finish();
  }

  private finish(): void {
    clearTimeout(this.timer);
    if (this.current?.slow) this.current.report("null");
    this.current = undefined;
    void this.advance();
  }
}

/** Every widget of a page shares one worker. A large model gets one of its own, and so does other long work. */
const lanes = { shared: new Lane(), long: new Lane(), file: new Lane() };
const tokens = new WeakMap<Blob, string>();
let files = 0;

export function start(request: string, blob: Blob | undefined, long: boolean, report?: (progress: string) => void): Job {
  if (blob && !tokens.has(blob)) tokens.set(blob, String(++files));
  const lane = blob ? lanes.file : long ? lanes.long : lanes.shared;
  // Only a session's jobs report, and a session that has moved on needs no large model kept.
  if (report && !blob) lanes.file.release();
  const file = blob && { token: tokens.get(blob) ?? "", blob };
  const job = new Job(lane, { request, file }, report ?? (() => undefined));
  lane.add(job);
  return job;
}
