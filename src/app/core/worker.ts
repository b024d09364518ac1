// The core, in a Worker so that typing never waits for it. client.ts is the page's end.
import { expose, transfer } from 'comlink';
import type { Diagnostic } from '../../base/diagnostic.ts';
import type { Project } from '../../base/project.ts';
import { resolveProject } from '../../contract/resolve.ts';
import type { AdapterDetails } from '../../gpu/adapter.ts';
import { consentReason } from '../../run/consent.ts';
import { Engine } from '../../run/engine.ts';
import { lowerProject } from '../../run/lower.ts';
import type { OutputView, Progress, Report, Result, Subject } from '../../run/types.ts';
import { sandboxedReference, type Sandboxes } from '../sandbox/call.ts';
import { applyDelta, NO_FILES, type Delta } from '../workspace/delta.ts';
import { outlineOf, selectionOf, type Choice, type Outline } from './outline.ts';

export interface RunRequest {
  id: number;
  choice: Choice;
  live: boolean;
  trusted: boolean;
}

export type RunEvent =
  | { kind: 'outline'; outline: Outline }
  | { kind: 'adapter'; adapter: AdapterDetails | null }
  | { kind: 'progress'; progress: Progress }
  | { kind: 'result'; result: Result }
  | { kind: 'done'; report: Report }
  /** Nothing ran: there is no adapter, or else `reason` says why a stranger's project waits for a click. */
  | { kind: 'held'; reason: string | null; diagnostics: Diagnostic[] };

export interface Page extends Sandboxes {
  /** Even a run's end comes this way and not as its return value, so that it cannot overtake the events before it. */
  hear(id: number, event: RunEvent): unknown;
}

let page: Page;
let engine: Engine;
let project = NO_FILES;
let running = new AbortController();

/** Makes questions about the project as it is when asked, for code that a run never waits to load. */
function from<Module>(load: () => Promise<Module>) {
  return <Args extends unknown[], Answer>(pick: (module: Module) => (project: Project, ...args: Args) => Answer) =>
    async (...args: Args): Promise<Answer> => {
      const files = project;
      return pick(await load())(files, ...args);
    };
}

const fromCatalog = from(() => import('./catalog.ts'));
const fromInspect = from(() => import('./inspect.ts'));

const core = {
  connect(to: Page): void {
    page = to;
    engine = new Engine({ gpu: navigator.gpu, callReference: sandboxedReference(page) });
  },

  update(delta: Delta): void {
    project = applyDelta(delta, project);
  },

  /** Settles once the run has stopped using the engine, however it ends. */
  async run({ id, choice, live, trusted }: RunRequest): Promise<void> {
    const { signal } = (running = new AbortController());
    const files = project;
    const tell = (event: RunEvent): void => void page.hear(id, event);
    try {
      const resolved = resolveProject(files);
      const kernels = resolved.kernels.map(outlineOf);
      tell({ kind: 'outline', outline: { kernels, diagnostics: resolved.diagnostics } });
      const selection = selectionOf(kernels, choice);
      const adapter = await engine.adapter();
      tell({ kind: 'adapter', adapter });
      if (!adapter)
        return tell({ kind: 'held', reason: null, diagnostics: lowerProject(files, selection).diagnostics });
      const reason = trusted ? undefined : consentReason(files, selection);
      if (reason) return tell({ kind: 'held', reason, diagnostics: [] });
      const report = await engine.run(files, {
        selection,
        live,
        signal,
        onResult: (result) => tell({ kind: 'result', result }),
        onProgress: (progress) => tell({ kind: 'progress', progress }),
      });
      tell({ kind: 'done', report });
    } catch (thrown) {
      if (!signal.aborted) throw thrown;
    }
  },

  abort(): void {
    running.abort();
  },

  outputs(subject: Subject): OutputView[] | null {
    const views = engine.outputs(subject);
    const arrays = views?.flatMap(({ got, want, status }) => (want ? [got, want, status] : [got, status])) ?? [];
    return views && transfer(views, [...new Set(arrays.map((array) => array.buffer))]);
  },

  lowering: fromInspect(({ lowering }) => lowering),
  operands: fromInspect(({ operands }) => operands),
  inputPictures: fromInspect(({ inputPictures }) => inputPictures),

  sections: fromCatalog(({ sections }) => sections),
  detail: fromCatalog(({ detail }) => detail),
  portOf: fromCatalog(({ portOf }) => portOf),
  coverage: fromCatalog(({ coverage }) => coverage),
  recordsIn: fromCatalog(({ recordsIn }) => recordsIn),
  answer: fromCatalog(({ answer }) => answer),
  standings: fromCatalog(({ standings }) => standings),
  ledgerProblem: fromCatalog(({ ledgerProblem }) => ledgerProblem),
};

export type Core = typeof core;

expose(core);
