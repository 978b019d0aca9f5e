// Runs a scene's batches on a worker for each core, and adds up their counts.

import { Job, Lane } from "./jobs.js";

const UPDATE_MS = 300;

export class Pool {
  private waiting: number[];
  private running = new Set<Job>();
  private tally: number[] = [];
  private done = 0;
  private lastUpdate = 0;

  constructor(
    /** A batch's request, whose `index` is filled in here. */
    private request: string,
    private count: number,
    /** Hears `[tally, batches done, whether it is running, diagnostics]` as JSON. */
    private onUpdate: (json: string) => void,
  ) {
    this.waiting = Array.from({ length: count }, (_, index) => index);
    this.resume();
  }

  resume(): void {
    const cores = Math.min(navigator.hardwareConcurrency || 2, this.waiting.length);
    for (let core = this.running.size; core < cores; core++) void this.work(new Lane());
  }

  /** Batches that are under way are run again later, so the sum is the same. */
  stop(): void {
    for (const job of this.running) job.cancel();
  }

  /** Stops for good, and without a word. */
  close(): void {
    this.onUpdate = () => undefined;
    this.stop();
  }

  private async work(lane: Lane): Promise<void> {
    let diagnostics: unknown = [];
    for (let index = this.waiting.shift(); index !== undefined; index = this.waiting.shift()) {
      const request = JSON.stringify({ ...(JSON.parse(this.request) as object), index });
      const job = new Job(lane, { request }, () => undefined);
      this.running.add(job);
      lane.add(job);
      if (performance.now() - this.lastUpdate > UPDATE_MS) this.update([]);
      try {
        const counts = JSON.parse(new TextDecoder().decode(await job.answer)) as number[];
        this.tally = counts.map((count, at) => count + (this.tally[at] ?? 0));
        this.done++;
      } catch (failure) {
        this.waiting.unshift(index);
        diagnostics = JSON.parse(failure as string);
        break;
      } finally {
        this.running.delete(job);
      }
    }
    lane.release();
    this.update(diagnostics);
  }

  private update(diagnostics: unknown): void {
    this.lastUpdate = performance.now();
    const isRunning = this.running.size > 0 && this.done < this.count;
    // Later, since the front end may be in the middle of creating this pool.
    queueMicrotask(() => {
      this.onUpdate(JSON.stringify([this.tally, this.done, isRunning, diagnostics]));
    });
  }
}
