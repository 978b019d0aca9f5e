// The JS package: the site's engine, called directly. `docs/api.md` describes it.

import init, { Engine as Core } from "./engine.js";
import type * as Types from "./engine.js";
import type { Diagnostic } from "./engine.js";

export type { ApplyResult, CheckResult, Choice, ConformsResult, Diagnostic, DotKind, Equivalence, FigureResult, Format, LocalSequencesResult, MarkResult, PdsResult, PolicyResult, QuotientResult, ReadingSummary, RefusalsResult, RelateResult, Relation } from "./engine.js";

type Task<Name, Fields> = Omit<Fields, "source"> & { task: Name; source: string | Uint8Array };
type Result<Fields> = Fields & Types.ReadingSummary;

export type QuotientRequest = Task<"quotient", Types.QuotientTask>;
export type CheckRequest = Task<"check", Types.CheckTask>;
export type AdsRequest = Task<"ads", Types.AdsTask>;
export type PdsRequest = Task<"pds", Types.PdsTask>;
export type ApplyRequest = Task<"apply", Types.ApplyTask>;
export type RelateRequest = Task<"relate", Types.RelateTask>;
export type LocalSequencesRequest = Task<"local-sequences", Types.LocalSequencesTask>;
export type PolicyRequest = Task<"policy", Types.PolicyTask>;
export type RefusalsRequest = Task<"refusals", Types.RefusalsTask>;
export type ConformsRequest = Task<"conforms", Types.ConformsTask>;
export type MarkRequest = Task<"mark", Types.MarkTask>;
export type ConvertRequest = Task<"convert", Types.ConvertTask>;
export type FigureRequest = Task<"figure", Types.FigureTask>;

/** A leaf names the state that the machine started in. */
export type AdsTree = { input: string; next: Record<string, AdsTree> } | { state: string };

export interface AdsResult {
  /** Null if the budget ran out. */
  exists: boolean | null;
  depth: number | null;
  tree?: AdsTree;
  mergedOutputs: boolean;
}

export interface Engine {
  run(request: QuotientRequest): Result<Types.QuotientResult>;
  run(request: CheckRequest): Result<Types.CheckResult>;
  run(request: AdsRequest): Result<AdsResult>;
  run(request: PdsRequest): Result<Types.PdsResult>;
  run(request: ApplyRequest): Result<Types.ApplyResult>;
  run(request: RelateRequest): Result<Types.RelateResult>;
  run(request: LocalSequencesRequest): Result<Types.LocalSequencesResult>;
  run(request: PolicyRequest): Result<Types.PolicyResult>;
  run(request: RefusalsRequest): Result<Types.RefusalsResult>;
  run(request: ConformsRequest): Result<Types.ConformsResult>;
  run(request: MarkRequest): Types.MarkResult;
  run(request: FigureRequest | ConvertRequest): Result<Types.FigureResult>;
}

/** Bad input. The message and place are those of the first mistake. */
export class InputError extends Error {
  declare readonly line?: number;
  declare readonly column?: number;
  readonly diagnostics: Diagnostic[];

  constructor(diagnostics: Diagnostic[]) {
    super(diagnostics[0]?.message);
    this.name = "InputError";
    this.diagnostics = diagnostics;
    const place = diagnostics[0]?.place;
    if (place) [this.line, this.column] = [place.line, place.column];
  }
}

/** The input is valid, but a task without a verdict field exhausted its budget. */
export class BudgetError extends Error {
  override readonly name = "BudgetError";
}

function bytesOf(source: unknown): Uint8Array {
  if (typeof source === "string") return new TextEncoder().encode(source);
  if (ArrayBuffer.isView(source)) return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
  throw new InputError([{ severity: "error", message: "source must be a string or a Uint8Array." }]);
}

function parseError(json: string): InputError | BudgetError {
  const diagnostics = JSON.parse(json) as Diagnostic[];
  const [first] = diagnostics;
  return first?.budgetExhausted ? new BudgetError(first.message) : new InputError(diagnostics);
}

function run({ source, ...request }: { source: unknown }): unknown {
  const bytes = bytesOf(source);
  const core = new Core();
  try {
    const answer = core.run(JSON.stringify(request), bytes);
    core.free();
    return JSON.parse(new TextDecoder().decode(answer));
  } catch (thrown) {
    if (typeof thrown !== "string") throw thrown;
    core.free();
    throw parseError(thrown);
  }
}

export async function load(): Promise<Engine> {
  const url = new URL("engine_bg.wasm", import.meta.url);
  // Node cannot fetch a file. The name is no literal, so that bundlers leave the import alone.
  const files = "node:fs/promises";
  const read = async (): Promise<Uint8Array> => ((await import(files)) as typeof import("node:fs/promises")).readFile(url);
  await init({ module_or_path: url.protocol === "file:" ? await read() : url });
  return { run } as Engine;
}
