// What `open` gives: a project whose methods take a command's options and give its JSON document. The command line
// prints these same documents. node/index.ts and browser/index.ts supply what differs between hosts.
import * as z from 'zod';
import { distinct, error, startOf, type Diagnostic } from '../base/diagnostic.ts';
import { AssayError, type Outcome } from '../base/outcome.ts';
import { contentOf, contractsOf, resolvePath, type FileContent, type Project } from '../base/project.ts';
import { didYouMean } from '../base/suggest.ts';
import { BUDGET, REPORT } from '../bench/report.ts';
import type { CheckReport } from '../check/types.ts';
import type { Export } from '../export/export.ts';
import type { ExportedFile } from '../export/types.ts';
import type { AdapterDetails } from '../gpu/adapter.ts';
import { decodeLink, hasLink } from '../share/link.ts';
import { listingMistake } from '../share/listing.ts';
import type { CellTrace } from '../threads/document.ts';
import { POLICY, type PolicyInput } from '../tune/policy.ts';
import type { PreparedKernel } from '../export/prepare.ts';
import type { Peaks, TuneReport } from '../tune/types.ts';
import type { Selection } from '../verify/select.ts';
import type { OldVersion } from './against.ts';
import type { ArrayName, NpyArray } from './arrays.ts';
import type { Engine } from './engine.ts';
import { PartialValue } from './partial.ts';
import type { Controls, EventOf, RequestKind, RequestOf, Server, ValueOf } from './protocol.ts';
import type { Report } from './run.ts';

/** A project's files by their paths: text, or the bytes of a file. */
export type Files = Readonly<Record<string, FileContent>> | Project;

export interface OpenOptions {
  /** Work runs on this device, within its own features and limits. Assay never destroys it. */
  device?: GPUDevice;
  /** `simulator` runs kernels on Assay's own WGSL machine, with no WebGPU. It gives verdicts and no times. */
  adapter?: 'simulator';
}

/** Whether the options ask for the simulator. */
export function wantsSimulator({ adapter, device }: OpenOptions): boolean {
  if (adapter !== undefined && adapter !== 'simulator')
    throw new AssayError('usage', "The option `adapter` of `open` must be `'simulator'`, or be left out.");
  if (adapter && device) throw new AssayError('usage', 'The simulator uses no device. Give `device` or `adapter`.');
  return adapter !== undefined;
}

type Narrowing = Pick<Selection, 'kernel' | 'variant' | 'case' | 'dtypes'>;

interface Search extends Narrowing, PolicyInput {
  /** The file in which decisions are kept. The default is `.assay/tuning.json` in a folder, and otherwise memory. */
  cache?: string;
  /** Search even where the cache has a decision. */
  fresh?: boolean;
}

export interface RunOptions extends Narrowing, Pick<Selection, 'set'>, Controls<'run'> {
  /** False gives verdicts only, each with a null `medianNs`. */
  timing?: boolean;
  /** A folder for the inputs, the expected outputs and the outputs, as .npy files. */
  save?: string;
  /** Another version of the project to time each variant against: a git revision, or anything that `open` takes. */
  against?: string | Files;
  /** With `against`, a time that is shown to be more than this many times the other version's is an error. */
  maxSlowdown?: number;
}

export interface CheckOptions extends Narrowing, Pick<Selection, 'set'>, Controls<'check'> {
  /** Picks the generated cases' data. */
  seed?: number;
}

export interface TestOptions extends CheckOptions {
  /** A file for the report, as JUnit XML. */
  junit?: string;
}

export interface TraceOptions extends Narrowing, Pick<Selection, 'set'>, Omit<Controls<'debug'>, 'stop'> {
  /** An element of an output, such as `out[15]` or `c[2, 3]`. */
  cell: string;
}

export interface TuneOptions extends Search, Controls<'tune'> {
  /** Also measure the adapter's bandwidth and arithmetic peak. */
  peaks?: boolean;
}

export interface PrepareOptions extends Search, Controls<'tune'> {
  /** A prepared kernel has no loop guard, so one with loops takes other inputs than its case's only with this. */
  trustInputs?: boolean;
}

export interface ExportOptions extends Search, Pick<Selection, 'set'>, Omit<Controls<'export'>, 'stop'> {
  /** The folder for the files. The default is `.assay/export` in a folder, and otherwise nothing is written. */
  out?: string;
  /** Dims and params that the module takes at run time, beside those that the contract's `dynamic` lists. */
  dynamic?: string[];
}

interface Document {
  adapter: AdapterDetails;
  diagnostics: Diagnostic[];
}

/** `files` are those of `save`. */
export type RunDocument = Document & Report & { files?: (ArrayName & { path: string })[] };
export type CheckDocument = Document & CheckReport;
/** A null `trace` comes with an error. */
export type TraceDocument = Document & { trace: CellTrace | null };
export type TuneDocument = Document & TuneReport & { stopped: boolean; peaks?: Peaks | null };

export interface ExportDocument extends Document {
  /** Null comes with an error. */
  export: (Omit<Export, 'stem' | 'files'> & { name: string }) | null;
  /** A file that was not written has its `text`. */
  files: { path: string; kind: ExportedFile['kind']; bytes: number; text?: string }[];
}

/** Writes an export's files, and gives their paths. */
export type ExportSaver = (made: Export) => Outcome<string[]>;

/** Writes an array, and gives its path. */
export type ArraySaver = (array: NpyArray) => string;

/** What differs between hosts. `cache` and `out` are the options as the caller gave them. */
export interface Host {
  server(cache: string | undefined): Promise<Server>;
  /** Undefined where the files are not to be written. It throws where they could not be. */
  saver(out: string | undefined): Promise<ExportSaver | undefined>;
  /** These three throw on a host without files. */
  arraySaver(folder: string): Promise<ArraySaver>;
  reportSaver(file: string): Promise<(report: CheckReport) => void>;
  /** The project in a folder, or at a git revision. */
  version(name: string): Promise<Project>;
  /** The engine in this process, on which a kernel is prepared. */
  engine(cache: string | undefined): Promise<Engine>;
  /** What to do about having no adapter. */
  noAdapter: string;
  /** The simulator stands in for the adapter. */
  simulator: boolean;
  close(): Promise<void>;
}

export const DEVICE_LOST = 'The device that was given to `open` is lost. Open the project again with a new one.';

const NAME = z.string().optional();
const FLAG = z.boolean().optional();
const SIGNAL = z.instanceof(AbortSignal).optional();
const SET = z.record(z.string(), z.number()).optional();
const COMMON = {
  kernel: NAME,
  variant: NAME,
  case: NAME,
  dtypes: z.array(z.string()).optional(),
  signal: SIGNAL,
  onEvent: z.function().optional(),
};
const SEARCH = { ...COMMON, ...POLICY.shape, cache: NAME, fresh: FLAG };
const PATH = z.string().min(1).optional();
const CHECK = { ...COMMON, set: SET, stop: SIGNAL, seed: z.int().min(0).optional() };
const VERSION = z.union([z.string().min(1), z.instanceof(Map), z.record(z.string(), z.unknown())]).optional();
const OPTIONS = {
  bench: {
    signal: SIGNAL,
    stop: SIGNAL,
    onEvent: COMMON.onEvent,
    budget: z.number().min(BUDGET.least).max(BUDGET.most).optional(),
    kernels: z.array(z.string()).min(1).optional(),
    against: z.optional(REPORT),
  },
  run: {
    ...COMMON,
    set: SET,
    stop: SIGNAL,
    timing: FLAG,
    save: PATH,
    against: VERSION,
    maxSlowdown: z.number().positive().optional(),
  },
  check: CHECK,
  test: { ...CHECK, junit: PATH },
  trace: { ...COMMON, set: SET, cell: z.string() },
  tune: { ...SEARCH, stop: SIGNAL, peaks: FLAG },
  prepare: { ...SEARCH, stop: SIGNAL, trustInputs: FLAG },
  export: { ...SEARCH, set: SET, out: NAME, dynamic: z.array(z.string()).optional() },
};

/** Plain JavaScript has no compiler to say that an option is misspelt, and one that was ignored would mislead. */
export function checkOptions(method: keyof typeof OPTIONS, options: unknown): void {
  const issue = z.strictObject(OPTIONS[method]).safeParse(options, { jitless: true }).error?.issues[0];
  if (issue?.code === 'unrecognized_keys') {
    const name = issue.keys[0]!;
    const hint = didYouMean(name, Object.keys(OPTIONS[method]));
    throw new AssayError('usage', `\`${method}\` has no option \`${name}\`.${hint}`);
  }
  if (!issue) return;
  const what = issue.path.length > 0 ? `The option \`${issue.path.join('.')}\`` : 'The argument';
  throw new AssayError('usage', `${what} of \`${method}\` is not valid. ${issue.message}.`);
}

function selectionOf({ kernel, variant, case: name, dtypes, set }: Selection): Selection {
  return { kernel, variant, case: name, dtypes, set };
}

function searchOf(options: Search): Pick<RequestOf<'tune'>, 'selection' | 'policy' | 'fresh'> {
  const policy = Object.fromEntries(Object.entries(options).filter(([name]) => name in POLICY.shape));
  return { selection: selectionOf(options), policy, fresh: options.fresh };
}

/** The project in a link, or in files that a program holds. */
export function projectOf(source: string | Files): Project {
  if (typeof source === 'string') {
    const opened = decodeLink(source);
    if (opened.ok) return opened.project;
    throw new AssayError('link', opened.message);
  }
  const given: [string, unknown][] = source instanceof Map ? [...source] : Object.entries(source ?? {});
  const files = given.map(([name, content]) => {
    if (typeof content !== 'string' && !(content instanceof Uint8Array))
      throw new AssayError('usage', `The file \`${name}\` must be a string or a Uint8Array.`, name);
    const bytes = typeof content === 'string' ? new TextEncoder().encode(content) : new Uint8Array(content);
    return { path: resolvePath('', name) ?? name, size: bytes.length, bytes };
  });
  const problem = listingMistake(files);
  if (problem !== undefined) throw new AssayError('usage', `These files are not a project: ${problem}.`);
  const project = new Map(files.map(({ path, bytes }) => [path, contentOf(path, bytes)]));
  if (contractsOf(project).length > 0) return project;
  throw new AssayError('no-contract', 'These files hold no contract (a file ending in .fkc.md).');
}

/**
 * A wrong kernel is a result, and a mistake in the project is a diagnostic. A method rejects, with an `AssayError`,
 * only where its command could not start. Calls take turns, since two at once would spoil each other's times.
 */
export class OpenProject {
  private queue: Promise<unknown> = Promise.resolve();
  private closing: Promise<void> | undefined;
  private readonly prepared = new Set<PreparedKernel>();

  /** `skipped` is about the files of a folder that were left out. */
  constructor(
    private readonly host: Host,
    private readonly project: Project,
    private readonly skipped: Diagnostic[] = [],
  ) {}

  /** Verifies, then times, every variant on every case. */
  run(options: RunOptions = {}): Promise<RunDocument> {
    return this.enqueue('run', options, async () => {
      const against = await this.oldVersion(options);
      const save = options.save === undefined ? undefined : await this.host.arraySaver(options.save);
      const files: RunDocument['files'] = [];
      const onEvent = (event: EventOf<'run'>): void => {
        if (event.kind !== 'array') return options.onEvent?.(event);
        const { kernel, case: name, dtypes, kind, variant, operand } = event.array;
        files.push({ path: save!(event.array), kernel, case: name, dtypes, kind, variant, operand });
      };
      const request = { selection: selectionOf(options), timing: options.timing, against, arrays: save !== undefined };
      const { adapter, value } = await this.ask({ kind: 'run', trusted: true, ...request }, { ...options, onEvent });
      const { results, diagnostics } = value;
      return { adapter, results, ...(save && { files }), diagnostics: this.withSkipped(diagnostics) };
    });
  }

  /** Runs, then tries to break each claim on generated cases, with sanitizers. */
  check(options: CheckOptions = {}): Promise<CheckDocument> {
    return this.enqueue('check', options, () => this.askCheck(options, false));
  }

  /** `check` with no timing, in which a variant that is unverified, or that ran on no case, is an error. */
  test(options: TestOptions = {}): Promise<CheckDocument> {
    return this.enqueue('test', options, async () => {
      const save = options.junit === undefined ? undefined : await this.host.reportSaver(options.junit);
      const document = await this.askCheck(options, true);
      save?.(document);
      return document;
    });
  }

  /** Follows the thread that wrote a cell, on the first variant, case and dtype key of those that are selected. */
  trace(options: TraceOptions): Promise<TraceDocument> {
    return this.enqueue('trace', options, async () => {
      const request = { selection: selectionOf(options), aim: { kind: 'cell', cell: options.cell } as const };
      const { adapter, value } = await this.ask({ kind: 'debug', trusted: true, ...request }, options);
      if (value.mistake !== null) throw new AssayError('usage', value.mistake);
      const trace = (await import('../threads/document.ts')).cellTraceOf(value);
      const stopped = value.threads.flatMap((thread) => thread.stopped);
      return { adapter, trace, diagnostics: this.withSkipped([...value.diagnostics, ...stopped]) };
    });
  }

  /** Picks the fastest correct candidate for each case. */
  tune(options: TuneOptions = {}): Promise<TuneDocument> {
    return this.enqueue('tune', options, async () => {
      const { adapter, value } = await this.ask({ kind: 'tune', trusted: true, ...searchOf(options) }, options);
      const { decisions, diagnostics } = value;
      const { signal, stop, cache } = options;
      const measures = options.peaks && !stop?.aborted;
      const peaks = measures ? (await this.ask({ kind: 'peaks' }, { signal, cache })).value : null;
      const stopped = stop?.aborted ?? false;
      if (stopped && decisions.length === 0)
        diagnostics.push(error('stopped', 'The search was stopped before any candidate was verified.', startOf('')));
      const document = { adapter, decisions, stopped, ...(options.peaks && { peaks }) };
      return { ...document, diagnostics: this.withSkipped(diagnostics) };
    });
  }

  /** Tunes one case and dtype key, and makes the winner ready to execute. It rejects where there is no winner. */
  prepare(options: PrepareOptions = {}): Promise<PreparedKernel> {
    return this.enqueue('prepare', options, async () => {
      const { signal, stop, onEvent, trustInputs } = options;
      const search = searchOf(options);
      const engine = await this.host.engine(options.cache);
      const mistake = (await import('../verify/select.ts')).selectionMistake(this.project, search.selection);
      if (mistake !== undefined) throw new AssayError('usage', mistake);
      const adapter = await engine.adapter();
      if (!adapter) throw new AssayError('no-adapter', this.host.noAdapter);
      onEvent?.({ kind: 'adapter', adapter });
      const outcome = await engine.prepare(this.project, { ...search, signal, stop, onEvent, trustInputs });
      if (!outcome.ok) throw AssayError.of(outcome.diagnostics);
      this.prepared.add(outcome.value);
      return outcome.value;
    });
  }

  /** Tunes one case, and makes the winner's WGSL, TypeScript module and HTML page. */
  export(options: ExportOptions = {}): Promise<ExportDocument> {
    return this.enqueue('export', options, async () => {
      if (options.set && options.variant === undefined)
        throw new AssayError('usage', '`set` fixes the choice in place of tuning, so it needs `variant` too.');
      const save = await this.host.saver(options.out);
      const request = { ...searchOf(options), dynamic: options.dynamic };
      const { adapter, value } = await this.ask({ kind: 'export', trusted: true, ...request }, options);
      const { made } = value;
      const saved = made && save?.(made);
      const diagnostics = this.withSkipped([...value.diagnostics, ...(saved?.ok === false ? saved.diagnostics : [])]);
      if (!made || saved?.ok === false) return { adapter, export: null, files: [], diagnostics };
      const { stem, files: texts, ...exported } = made;
      const files = texts.map(({ name, kind, text }, index) => {
        const bytes = new TextEncoder().encode(text).length;
        return saved ? { path: saved.value[index]!, kind, bytes } : { path: name, kind, bytes, text };
      });
      return { adapter, export: { ...exported, name: stem }, files, diagnostics };
    });
  }

  /** Waits for the calls under way, disposes of what was prepared, and destroys the device if Assay opened it. */
  close(): Promise<void> {
    return (this.closing ??= this.queue.then(() => {
      for (const operation of this.prepared) operation.dispose();
      return this.host.close();
    }));
  }

  private enqueue<T>(method: keyof typeof OPTIONS, options: unknown, work: () => Promise<T>): Promise<T> {
    if (this.closing) return Promise.reject(new AssayError('usage', 'This project is closed. Open it again.'));
    if (this.host.simulator && !['run', 'check', 'test', 'trace'].includes(method)) {
      const message = `\`${method}\` picks a kernel by its time on an adapter, and the simulator gives no times. It serves only \`run\`, \`check\`, \`test\` and \`trace\`.`;
      return Promise.reject(new AssayError('usage', message));
    }
    const done = this.queue.then(() => checkOptions(method, options)).then(work);
    this.queue = done.catch(() => undefined);
    return done;
  }

  private async oldVersion({ against, maxSlowdown, timing }: RunOptions): Promise<OldVersion | undefined> {
    if (against === undefined) {
      if (maxSlowdown === undefined) return undefined;
      throw new AssayError('usage', 'A limit on the slowdown needs `against`, the version to compare with.');
    }
    if (timing === false || this.host.simulator) {
      const why = timing === false ? 'timing is turned off' : 'the simulator gives none';
      throw new AssayError('usage', `\`against\` compares times, and ${why}.`);
    }
    if (typeof against !== 'string' || hasLink(against))
      return { project: projectOf(against), name: 'the other version', maxSlowdown };
    return { project: await this.host.version(against), name: against, maxSlowdown };
  }

  private async askCheck(options: CheckOptions, strict: boolean): Promise<CheckDocument> {
    const request = { selection: selectionOf(options), seed: options.seed, strict };
    const { adapter, value } = await this.ask({ kind: 'check', trusted: true, ...request }, options);
    const { results, audits, diagnostics } = value;
    return { adapter, results, audits, diagnostics: this.withSkipped(diagnostics) };
  }

  private async ask<Kind extends RequestKind>(
    request: { kind: Kind } & RequestOf<Kind>,
    { cache, signal, stop, onEvent }: Controls<NoInfer<Kind>> & { cache?: string },
  ): Promise<{ adapter: AdapterDetails; value: ValueOf<Kind> }> {
    const serve = await this.host.server(cache);
    const partial = new PartialValue();
    let adapter: AdapterDetails | undefined;
    const answer = await serve<Kind>(this.project, request, {
      signal,
      stop,
      onEvent(event) {
        if (event.kind === 'adapter') adapter = event.adapter;
        partial.add(event);
        onEvent?.(event);
      },
    });
    if (answer.status === 'done') return { adapter: adapter!, value: answer.value };
    if (answer.status === 'bad-selection') throw new AssayError('usage', answer.message);
    // Each request here is trusted.
    if (answer.status !== 'stopped' && answer.status !== 'crashed')
      throw new AssayError('no-adapter', this.host.noAdapter);
    const stopped = adapter
      ? 'This was stopped before its end, so some cases did not run.'
      : 'This was stopped before anything ran.';
    const ended = new AssayError(answer.status, answer.status === 'crashed' ? answer.message : stopped);
    // A trace has no events to give.
    if (!adapter || request.kind === 'debug') throw ended;
    const { selection = {} } = request as { selection?: Selection };
    const diagnostics = (await import('../verify/select.ts')).diagnosticsOf(this.project, selection, ended.diagnostics);
    return { adapter, value: partial.of(request.kind, diagnostics) as ValueOf<Kind> };
  }

  private withSkipped(diagnostics: Diagnostic[]): Diagnostic[] {
    return distinct([...this.skipped, ...diagnostics]);
  }
}
