// The process that holds the GPU: see client.ts. It does one job, and its parent then ends it.
import { listed } from '../../base/suggest.ts';
import { Engine } from '../../engine/engine.ts';
import { problemsOf, selectionProblem } from '../../engine/select.ts';
import type { RunOptions } from '../../engine/types.ts';
import { dawnVersion, openGpu } from '../../node/dawn.ts';
import { callReference } from '../../node/reference.ts';
import { TuningFile } from '../../node/tuning-file.ts';
import type { TuneOptions } from '../../tune/types.ts';
import { STOP, type Job, type Notice } from './messages.ts';

const stopping = new AbortController();

function emit(notice: Notice): void {
  process.send!(notice);
}

function keyProblem({ project, selection: { dtypes, ...rest } }: Job): string | undefined {
  const keys = new Set(dtypes && problemsOf(project, rest).map(({ key }) => String(key.dtypes)));
  if (keys.size === 0 || keys.has(String(dtypes))) return undefined;
  return `There is no key \`${String(dtypes)}\`. There are: ${listed([...keys])}.`;
}

async function work(job: Job): Promise<Notice> {
  const { project, selection, exporting, checking, tuning } = job;
  const message = selectionProblem(project, selection) ?? keyProblem(job);
  if (message !== undefined) return { kind: 'usage', message };

  const tuningStore = tuning && new TuningFile(tuning.cache);
  const engine = new Engine({ gpu: await openGpu(), callReference, tuningStore, runtime: dawnVersion() });
  const adapter = await engine.adapter();
  if (adapter === null) return { kind: 'no-adapter' };
  emit({ kind: 'adapter', adapter });
  if (tuning) {
    const { policy, fresh } = tuning;
    const stop = stopping.signal;
    const asked: TuneOptions = { policy, fresh, stop, onEvent: (event) => emit({ kind: 'event', event }) };
    if (exporting) {
      return { kind: 'exported', report: await engine.export(project, { ...asked, selection }) };
    }
    const report = await engine.tune(project, { ...asked, selection });
    return { kind: 'tuned', report, peaks: tuning.peaks && !stop.aborted ? await engine.peaks() : null };
  }
  const options: RunOptions = {
    selection,
    onProgress: (progress) => emit({ kind: 'progress', progress }),
    onResult: (result) => emit({ kind: 'result', result }),
  };
  const report = await (checking
    ? engine.check(project, { ...options, ...checking, onSummary: (summary) => emit({ kind: 'audit', summary }) })
    : engine.run(project, options));
  return { kind: 'report', report };
}

// An orderly exit would wait for whatever the GPU is still doing.
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
process.on('message', async (job: Job | typeof STOP) => (job === STOP ? stopping.abort() : emit(await work(job))));
