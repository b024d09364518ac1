// What `check` costs over `run`, for each example. Each starts on a new device, with nothing compiled.
import { exampleProjects } from '../../scripts/examples.ts';
import type { Project } from '../../src/base/project.ts';
import { Engine } from '../../src/engine/engine.ts';
import { openGpu } from '../../src/node/dawn.ts';
import { callReference } from '../../src/node/reference.ts';
import { formatTime } from '../../src/verify/format.ts';
import { printRatio } from './report.ts';

/** Answers are kept by the reference's text, and the second command must not find those of the first. */
function uncached(project: Project, mark: string): Project {
  return new Map([...project].map(([path, text]) => [path, path.endsWith('.js') ? `${text}\n// ${mark}` : text]));
}

export async function checkTime(only?: string[]): Promise<void> {
  const gpu = (await openGpu())!;
  console.log('\nTime of `check` over `run`, without the start of the process');
  for (const { name, project } of exampleProjects(only)) {
    const timed = async (command: 'run' | 'check'): Promise<{ ms: number; text: string }> => {
      const engine = new Engine({ gpu, callReference });
      await engine.adapter();
      const started = performance.now();
      const { results } = await engine[command](uncached(project, command));
      const ms = performance.now() - started;
      await engine.dispose();
      const wrong = results.filter(({ verdict }) => verdict === 'fail' || verdict === 'error').length;
      return {
        ms,
        text: `${results.length} results${wrong > 0 ? `, ${wrong} FAILED,` : ''} in ${formatTime(ms * 1e6)}`,
      };
    };
    const [run, check] = [await timed('run'), await timed('check')];
    printRatio(`${name} (${check.text}, against ${run.text})`, check.ms / run.ms, { most: 10 });
  }
}
