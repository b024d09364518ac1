import { listed } from '../../base/suggest.ts';
import { causeOf, notify } from '../session/page.ts';
import { core } from '../session/scheduler.ts';
import { useSession } from '../session/store.ts';
import { nameMistake } from './actions.ts';

const KEY = 'rename';

const complain = (text: string): void => notify({ key: KEY, tone: 'error', text });

/** Resolves to the files whose text changed, unless there was something to complain of. */
async function move(from: string, to: string): Promise<string[] | void> {
  const { project, closed } = useSession.getState();
  const problem = project.has(from) ? nameMistake(project, to, from) : 'It is no longer in the project.';
  if (problem) return complain(`\`${from}\` was not renamed. ${problem}`);
  const { texts, left } = await core().renaming(from, to);
  if (closed.aborted) return;
  if (useSession.getState().project !== project) return move(from, to);

  // In two steps, since the editor knows a renamed file by its text.
  const moved = new Map([...project].map(([path, content]) => [path === from ? to : path, content]));
  useSession.setState({ project: moved, file: to });
  if (texts.size > 0) useSession.setState({ project: new Map([...moved, ...texts]) });
  if (left.length === 0) return [...texts.keys()];
  const places = listed(left.map(({ file, line }) => `${file}:${line}`));
  const text = `Renamed \`${from}\` to \`${to}\`, but could not update ${places}. Correct that by hand.`;
  notify({ key: KEY, tone: 'error', text, action: undoing(from, to) });
}

/** Renaming back keeps whatever was typed meanwhile, in any file. */
const undoing = (from: string, to: string): { label: string; run: () => void } => ({
  label: 'Undo',
  run: () => void renameFile(to, from),
});

/** Also renames the file wherever a contract or a shader names it. */
export async function renameFile(from: string, to: string): Promise<void> {
  const changed = await move(from, to).catch((thrown) => complain(`\`${from}\` was not renamed (${causeOf(thrown)}).`));
  if (!changed) return;
  const text = `Renamed \`${from}\` to \`${to}\`${changed.length > 0 ? `, and updated ${listed(changed)}` : ''}.`;
  notify({ key: KEY, tone: 'info', text, action: undoing(from, to) });
}
