import { wrap, type Remote } from 'comlink';
import type { Project } from '../../../base/project.ts';
import type { OnScreen } from '../../../language-service/types.ts';
import { useSession } from '../../session/store.ts';
import { chosenRow } from '../../session/variant.ts';
import { selectionOf } from '../../worker/outline.ts';
import { deltaOf, NO_FILES } from '../../workspace/delta.ts';
import type { LanguageService } from './worker.ts';

/** A worker that takes longer is stuck on untrusted text, or never loaded. The next question starts another. */
const PATIENCE_MS = 20_000;

/** Only a data file's name is needed, and its bytes may be many. */
const NO_BYTES = new Uint8Array();

interface Connection {
  worker: Worker;
  remote: Remote<LanguageService>;
  sent: Project;
}

let connection: Connection | undefined;

function connect(): Connection {
  const worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module', name: 'assist' });
  return { worker, remote: wrap<LanguageService>(worker), sent: NO_FILES };
}

export function chosen(): OnScreen {
  const session = useSession.getState();
  const { outline, choice, rows, focus } = session;
  const selection = selectionOf(outline?.kernels ?? [], choice);
  const picked = focus.variant === null ? undefined : chosenRow(session);
  const results = [...rows.toReversed(), ...(picked ? [picked] : [])].map(({ result }) => result);
  const configs = Object.fromEntries(results.map(({ variant, config }) => [variant, config]));
  if (!picked) return { ...selection, configs };
  const { variant, case: name, dtypes } = picked.result;
  return { ...selection, variant, case: name, dtypes, configs };
}

/** The answer for the project as it is now, or undefined if none comes. The first question starts the worker. */
export async function ask<T>(question: (service: Remote<LanguageService>) => Promise<T>): Promise<T | undefined> {
  const used = (connection ??= connect());
  const { project } = useSession.getState();
  const files: Project = new Map(
    [...project].map(([path, content]) => [path, typeof content === 'string' ? content : NO_BYTES]),
  );
  void used.remote.update(deltaOf(files, used.sent));
  used.sent = files;

  let timer: number | undefined;
  const abandoned = new Promise<undefined>((resolve) => {
    timer = window.setTimeout(() => {
      used.worker.terminate();
      if (connection === used) connection = undefined;
      resolve(undefined);
    }, PATIENCE_MS);
  });
  return Promise.race([question(used.remote), abandoned]).finally(() => clearTimeout(timer));
}
