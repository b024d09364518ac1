// The page's end of share/disk.ts.
import { contentOf, type FileContent } from '../../../base/project.ts';
import { STATUS, TAG_HEADER, TOKEN_HEADER } from '../../../share/disk.ts';

export interface Tagged {
  content: FileContent;
  tag: string;
}

/** The server's no. Its message is a clause. */
export class Refused extends Error {
  constructor(
    why: string,
    readonly status: number,
  ) {
    super(why);
  }
}

/** Each call throws `Refused`, or something else where the server is gone. */
export interface Remote {
  /** The folder's project, and those of `holds` that exist. */
  list(holds: string[]): Promise<Map<string, string>>;
  read(path: string): Promise<Tagged>;
  /** No content deletes the file. No `over` says that it is new. */
  write(path: string, content: FileContent | undefined, over: string | undefined): Promise<void>;
}

/** A suspended server takes connections and never answers. The largest project needs a few seconds. */
const PATIENCE_MS = 30_000;

export function remoteAt(address: string): Remote {
  let token = '';

  async function ask(route: string, init: RequestInit = {}, retry = true): Promise<Response> {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    const response = await fetch(address + route, { ...init, signal, headers: { [TOKEN_HEADER]: token } });
    if (response.ok) return response;
    const why = await response.text();
    // Each start of the server has its own token.
    if (response.status === STATUS.noToken && retry) {
      await signIn();
      return ask(route, init, false);
    }
    if (response.status === STATUS.otherFolder) throw new Error('The server no longer serves this folder.');
    throw new Refused(why.slice(0, 500).replace(/\.$/, ''), response.status);
  }

  async function signIn(): Promise<void> {
    token = await (await ask('token', {}, false)).text();
  }

  return {
    async list(holds) {
      if (!token) await signIn();
      const response = await ask('files', { method: 'POST', body: JSON.stringify(holds) });
      return new Map((await response.json()) as [string, string][]);
    },
    async read(path) {
      const response = await ask(`file?${new URLSearchParams({ path })}`);
      const content = contentOf(path, new Uint8Array(await response.arrayBuffer()));
      return { content, tag: response.headers.get(TAG_HEADER)! };
    },
    async write(path, content, over) {
      const route = `file?${new URLSearchParams({ path, ...(over && { over }) })}`;
      await ask(route, content === undefined ? { method: 'DELETE' } : { method: 'PUT', body: content as BodyInit });
    },
  };
}
