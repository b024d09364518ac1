// The library's `bench`. It is about a device and not about a project, so it is no method of one.
import { error, startOf, type Diagnostic } from '../base/diagnostic.ts';
import { AssayError } from '../base/outcome.ts';
import { didYouMean, listed } from '../base/suggest.ts';
import type { BenchResult } from '../bench/bench.ts';
import type { Gallery } from '../bench/gallery.ts';
import { casesIn, type BenchReport } from '../bench/report.ts';
import type { AdapterDetails } from '../gpu/adapter.ts';
import { checkOptions, type Host } from './library.ts';
import type { Controls } from './protocol.ts';

export interface BenchOptions extends Controls<'bench'> {
  /** In seconds. */
  budget?: number;
  /** Folders of the gallery, in place of all of them. */
  kernels?: string[];
  /** No case will be larger than in this report, so that the two can be compared. */
  against?: BenchReport;
}

export interface BenchDocument {
  adapter: AdapterDetails;
  report: BenchReport;
  diagnostics: Diagnostic[];
}

async function narrowed(examples: Gallery, kernels: string[] | undefined): Promise<Gallery> {
  if (!kernels) return examples;
  const { benchedKernel } = await import('../bench/gallery.ts');
  const isKernel = (name: string): boolean => examples.has(name) && benchedKernel(examples.get(name)!) !== undefined;
  const stray = kernels.find((name) => !isKernel(name));
  if (stray === undefined) return new Map(kernels.map((name) => [name, examples.get(name)!]));
  const names = [...examples.keys()].filter(isKernel);
  const message = `The gallery has no kernel \`${stray}\`.${didYouMean(stray, names)} There are: ${listed(names)}.`;
  throw new AssayError('usage', message);
}

/** `examples` holds the gallery, and may hold more. */
export async function benchOn(host: Host, examples: Gallery, options: BenchOptions): Promise<BenchDocument> {
  checkOptions('bench', options);
  const { budget, kernels, against, signal, stop, onEvent } = options;
  const request = { gallery: await narrowed(examples, kernels), budget, cases: against && casesIn(against) };
  let adapter: AdapterDetails | undefined;
  let latest: BenchResult | undefined;
  const serve = await host.server(undefined);
  const answer = await serve(
    new Map(),
    { kind: 'bench', ...request },
    {
      signal,
      stop,
      onEvent(event) {
        if (event.kind === 'adapter') adapter = event.adapter;
        if (event.kind === 'report') latest = event;
        onEvent?.(event);
      },
    },
  );
  if (answer.status === 'done') return { adapter: adapter!, ...answer.value };
  if (answer.status !== 'stopped' && answer.status !== 'crashed') throw new AssayError('no-adapter', host.noAdapter);
  const message = answer.status === 'crashed' ? answer.message : 'The benchmark was stopped before its end.';
  if (!latest) throw new AssayError(answer.status, message);
  const diagnostics = [...latest.diagnostics, error(answer.status, message, startOf(''))];
  return { adapter: adapter!, report: latest.report, diagnostics };
}
