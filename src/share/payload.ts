// What a link holds once inflated: one line of JSON with the list of files and the extras, then each file's bytes.
import { concatBytes } from '@noble/hashes/utils.js';
import * as z from 'zod/mini';
import { contentOf, withNormalPaths, type Project } from '../base/project.ts';
import { soundExtras, type Extras } from './extras.ts';
import { listingMistake, mebibytes, type ListedFile } from './listing.ts';

export type Unpacked = ({ ok: true; project: Project } & Extras) | { ok: false; message: string };

export const MAX_PAYLOAD_BYTES = 32 * 2 ** 20;
/** Room for the most files with the longest paths, and little enough to parse at once. */
const MAX_MANIFEST_BYTES = 2 * 2 ** 20;
const NEWLINE = 10;

/** Keys that this does not name are ignored, so a later release can add optional ones within version 1. */
const Manifest = z.object({
  files: z.array(z.unknown()),
  name: z.optional(z.unknown()),
  view: z.optional(z.unknown()),
  timings: z.optional(z.unknown()),
});
const ManifestEntry = z.object({ path: z.string(), size: z.int().check(z.gte(0)) });

function layOut(project: Project, extras: Extras): { files: ListedFile[]; parts: Uint8Array[] } {
  const encoder = new TextEncoder();
  const bodies = [...project.values()].map((body) => (typeof body === 'string' ? encoder.encode(body) : body));
  const files = [...project.keys()].map((path, index) => ({ path, size: bodies[index]!.length }));
  return { files, parts: [encoder.encode(`${JSON.stringify({ files, ...soundExtras(extras) })}\n`), ...bodies] };
}

export function packPayload(project: Project, extras: Extras): Uint8Array {
  return concatBytes(...layOut(project, extras).parts);
}

/** Why a reader would reject this project's payload: a clause for a message. */
export function payloadMistake(project: Project, extras: Extras): string | undefined {
  const { files, parts } = layOut(project, extras);
  const size = parts.reduce((sum, part) => sum + part.length, 0);
  if (size > MAX_PAYLOAD_BYTES) {
    return `its files take ${mebibytes(size)}, and a link may hold ${mebibytes(MAX_PAYLOAD_BYTES)}`;
  }
  const crowded = `the names of its files and timings take over ${mebibytes(MAX_MANIFEST_BYTES)}`;
  return listingMistake(files) ?? (parts[0]!.length > MAX_MANIFEST_BYTES ? crowded : undefined);
}

function readManifest(line: Uint8Array): { files: ListedFile[]; extras: Extras } | undefined {
  try {
    const manifest = Manifest.parse(JSON.parse(new TextDecoder().decode(line)));
    // Entry by entry, to stop at the first bad one: a list of a million would take seconds to describe.
    return { files: manifest.files.map((file) => ManifestEntry.parse(file)), extras: soundExtras(manifest) };
  } catch {
    return undefined;
  }
}

export function unpackPayload(payload: Uint8Array): Unpacked {
  const failure = (why: string): Unpacked => ({ ok: false, message: `The link holds no valid project: ${why}.` });
  let at = payload.subarray(0, MAX_MANIFEST_BYTES).indexOf(NEWLINE) + 1;
  const manifest = readManifest(payload.subarray(0, at));
  if (manifest === undefined) return failure('its list of files cannot be read');
  const { files, extras } = manifest;
  const mistake = listingMistake(files);
  if (mistake !== undefined) return failure(mistake);
  if (files.reduce((end, { size }) => end + size, at) !== payload.length) {
    return failure('its files are not the sizes that it lists');
  }
  // slice() gives each data file an aligned buffer of its own.
  const entries = files.map(({ path, size }) => [path, contentOf(path, payload.slice(at, (at += size)))] as const);
  return { ok: true, project: withNormalPaths(new Map(entries)), ...extras };
}
