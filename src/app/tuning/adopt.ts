import type { Decision } from '../../tune/types.ts';
import { rewrite } from '../files/rewrite.ts';
import { core } from '../session/scheduler.ts';
import { update, useSession } from '../session/store.ts';

/** Writes a decision's winner into the contract, with what was chosen for the kernels that it calls. */
export async function adopt({ kernel, case: name, dtypes, winner, calls }: Decision): Promise<void> {
  const { project } = useSession.getState();
  const outcome = await core().adoption({ kernel, case: name, dtypes, ...winner!, calls });
  const say = (note: string): void => update('tuning', { note });
  if (useSession.getState().project !== project) return say('The text changed meanwhile, so nothing was written.');
  if (!outcome.ok) return say(`Nothing was written. ${outcome.diagnostics[0]!.message}`);
  const { file, text, at } = outcome.value;
  rewrite([[file, text]], at);
  say(
    `The winner is now under \`chosen\` in \`${file}\`, so runs and exports of this case use it. The editor can undo it.`,
  );
}
