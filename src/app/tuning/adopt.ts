import type { Decision } from '../../tune/types.ts';
import { rewrite } from '../files/rewrite.ts';
import { core } from '../runs/runner.ts';
import { useWorkspace } from '../workspace/store.ts';
import { useTuning } from './store.ts';

/** Writes a decision's winner into the contract, with what was chosen for the kernels that it calls. */
export async function adopt({ kernel, winner, calls }: Decision): Promise<void> {
  const { project } = useWorkspace.getState();
  const outcome = await core().adoption([{ kernel, ...winner! }, ...calls]);
  const say = (note: string): void => useTuning.setState({ note });
  if (useWorkspace.getState().project !== project) return say('The text changed meanwhile, so nothing was written.');
  if (!outcome.ok) return say(`Nothing was written. ${outcome.problems[0]!.message}`);
  const { files, at } = outcome.value;
  if (!at) return say('These values are first in their lists already, so nothing was written.');
  rewrite(files, at);
  const unpinned = calls.length > 0 ? ' A step calls a kernel’s first eligible variant, unless it names another.' : '';
  say(
    `The winner’s values are now first in \`${at.file}\`, so untuned runs pick them. The editor can undo it.${unpinned}`,
  );
}
