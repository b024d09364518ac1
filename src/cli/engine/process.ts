// The process that holds the GPU: see client.ts. It does one job, and its parent then ends it.
import { Engine } from '../../run/engine.ts';
import { selectionProblem } from '../../run/select.ts';
import { openGpu } from '../dawn.ts';
import { callReference } from '../reference.ts';
import type { Job, Notice } from './messages.ts';

function tell(notice: Notice): void {
  process.send!(notice);
}

async function work({ project, selection }: Job): Promise<Notice> {
  const message = selectionProblem(project, selection);
  if (message !== undefined) return { kind: 'usage', message };

  const engine = new Engine({ gpu: await openGpu(), callReference });
  const adapter = await engine.adapter();
  if (adapter === null) return { kind: 'no-adapter' };
  tell({ kind: 'adapter', adapter });
  const report = await engine.run(project, {
    selection,
    onProgress: (progress) => tell({ kind: 'progress', progress }),
    onResult: (result) => tell({ kind: 'result', result }),
  });
  return { kind: 'report', report };
}

// An orderly exit would wait for whatever the GPU is still doing.
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
process.once('message', async (job: Job) => tell(await work(job)));
