// The requests by which the page reads and writes the served folder: see share/disk.ts.
import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { z } from 'zod';
import type { FileContent } from '../../base/project.ts';
import { WriteFailure } from '../../node/write.ts';
import { STATUS, TAG_HEADER, TOKEN_HEADER } from '../../share/disk.ts';
import { limitMistake } from '../../share/listing.ts';
import { Disk } from './disk.ts';
import { HttpError } from './write.ts';

export interface Reply {
  status?: number;
  body?: FileContent;
  headers?: Record<string, string>;
}

export const API_PREFIX = 'project/';

const PATHS = z.array(z.string());

/** Browsers name the origin of every request that writes, and of every one that another site could read. */
function isOwnPage({ method, headers }: IncomingMessage): boolean {
  if ((headers['sec-fetch-site'] ?? 'same-origin') !== 'same-origin') return false;
  return headers.origin === undefined ? method === 'GET' : headers.origin === `http://${headers.host}`;
}

async function bodyOf(request: IncomingMessage, path: string): Promise<Uint8Array> {
  const size = Number(request.headers['content-length']);
  const mistake = Number.isNaN(size) ? 'its length is not given' : limitMistake([{ path, size }]);
  if (mistake) throw new HttpError(mistake);
  return buffer(request);
}

export class FolderApi {
  /** From the site's root. It names the folder, so that a page left open cannot write to the next one on its port. */
  readonly address: string;
  readonly #disk: Disk;
  readonly #token = randomBytes(32).toString('hex');

  constructor(folder: string) {
    this.#disk = new Disk(folder);
    this.address = `${API_PREFIX}${createHash('sha256').update(this.#disk.root).digest('hex').slice(0, 32)}/`;
  }

  async answer(request: IncomingMessage, url: URL): Promise<Reply> {
    try {
      return await this.#answer(request, url);
    } catch (thrown) {
      const body = thrown instanceof WriteFailure ? thrown.why : (thrown as Error).message;
      return { status: thrown instanceof HttpError ? thrown.status : STATUS.refused, body };
    }
  }

  async #answer(request: IncomingMessage, { pathname, searchParams }: URL): Promise<Reply> {
    if (!isOwnPage(request)) throw new HttpError('only Assay’s own page may ask', STATUS.forbidden);
    if (!pathname.startsWith(`/${this.address}`)) throw new HttpError('another folder is served', STATUS.otherFolder);
    const route = `${request.method} ${pathname.slice(1 + this.address.length)}`;
    if (route === 'GET token') return { body: this.#token };
    if (!this.#isToken(request.headers[TOKEN_HEADER])) throw new HttpError('the token is wrong', STATUS.noToken);

    const [path, over] = [searchParams.get('path') ?? '', searchParams.get('over') ?? undefined];
    if (route === 'POST files') {
      const holds = PATHS.parse(JSON.parse(new TextDecoder().decode(await bodyOf(request, 'the list of files'))));
      return { body: JSON.stringify(this.#list(holds)) };
    }
    if (route === 'GET file') {
      const { content, tag } = this.#disk.read(path);
      return { body: content, headers: { [TAG_HEADER]: tag } };
    }
    if (route === 'PUT file') this.#disk.write(path, await bodyOf(request, path), over);
    else if (route === 'DELETE file') this.#disk.write(path, null, over);
    else throw new HttpError('there is no such request', STATUS.absent);
    return {};
  }

  #list(holds: string[]): [string, string][] {
    try {
      return this.#disk.list(holds);
    } catch {
      // Another editor's save can take a file away in the middle of a listing.
      return this.#disk.list(holds);
    }
  }

  #isToken(given: unknown): boolean {
    const [a, b] = [Buffer.from(String(given)), Buffer.from(this.#token)];
    return a.length === b.length && timingSafeEqual(a, b);
  }
}
