// Content is stored once, under its SHA-256, however many projects and snapshots hold it.
import { bytesToHex } from '@noble/hashes/utils.js';
import { digest } from '../../base/digest.ts';
import { contentOf, kindOf, type FileContent, type Project } from '../../base/project.ts';

/** The key of each file of a project, by path. */
export type ContentKeys = ReadonlyMap<string, string>;

const ofData = new WeakMap<Uint8Array, string>();

/** A data file's key, if it has been saved or read. */
export function knownKey(content: FileContent | undefined): string | undefined {
  return typeof content === 'object' ? ofData.get(content) : undefined;
}

/** Says what a data file's key is, so that it need not be hashed. */
export function knownAs<Content extends FileContent>(key: string, content: Content): Content {
  if (typeof content !== 'string') ofData.set(content, key);
  return content;
}

/** Text and data of the same bytes, such as two empty files, share a key. The path says which is meant. */
export function asFile(path: string, content: FileContent): FileContent {
  if (typeof content !== 'string') return contentOf(path, content);
  return kindOf(path) === 'data' ? new TextEncoder().encode(content) : content;
}

/** What `digest` gives, but without holding up the page. Pages served over plain HTTP lack `crypto.subtle`. */
export async function contentKey(content: FileContent): Promise<string> {
  const known = knownKey(content);
  if (known) return known;
  const bytes = typeof content === 'string' ? new TextEncoder().encode(content) : content;
  const key = crypto.subtle
    ? bytesToHex(new Uint8Array(await crypto.subtle.digest('SHA-256', bytes as BufferSource)))
    : digest(bytes);
  knownAs(key, content);
  return key;
}

export async function keysOf(files: Project | [string, FileContent][]): Promise<ContentKeys> {
  return new Map(
    await Promise.all([...files].map(async ([path, content]) => [path, await contentKey(content)] as const)),
  );
}
