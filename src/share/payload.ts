// What a link holds once inflated: one line of JSON that lists the files, then their bytes, one after another.
import { z } from 'zod';
import { contentOf, type Project } from '../base/project.ts';
import { listingProblem, mebibytes, type Entry } from './listing.ts';

export type Unpacked = { ok: true; project: Project } | { ok: false; message: string };

export const MAX_PAYLOAD_BYTES = 32 * 2 ** 20;
/** Room for the most files with the longest paths, and little enough to parse at once. */
const MAX_MANIFEST_BYTES = 2 * 2 ** 20;
const NEWLINE = 10;

/** Keys that this does not name are ignored, so a later release can add optional ones within version 1. */
const Manifest = z.object({ files: z.array(z.unknown()) });
const ManifestEntry = z.object({ path: z.string(), size: z.int().nonnegative() });

export function concatenate(parts: Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(sizeOf(parts));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

function sizeOf(parts: Uint8Array[]): number {
  return parts.reduce((sum, part) => sum + part.length, 0);
}

function layOut(project: Project): { files: Entry[]; parts: Uint8Array[] } {
  const encoder = new TextEncoder();
  const bodies = [...project.values()].map((body) => (typeof body === 'string' ? encoder.encode(body) : body));
  const files = [...project.keys()].map((path, index) => ({ path, size: bodies[index]!.length }));
  return { files, parts: [encoder.encode(`${JSON.stringify({ files })}\n`), ...bodies] };
}

export function pack(project: Project): Uint8Array {
  return concatenate(layOut(project).parts);
}

/** Why a reader would refuse this project's payload: a clause for a message. */
export function payloadProblem(project: Project): string | undefined {
  const { files, parts } = layOut(project);
  const size = sizeOf(parts);
  if (size <= MAX_PAYLOAD_BYTES) return listingProblem(files);
  return `its files take ${mebibytes(size)}, and a link may hold ${mebibytes(MAX_PAYLOAD_BYTES)}`;
}

function readManifest(line: Uint8Array): Entry[] | undefined {
  try {
    // Entry by entry, to stop at the first bad one: a list of a million would take seconds to describe.
    return Manifest.parse(JSON.parse(new TextDecoder().decode(line))).files.map((file) => ManifestEntry.parse(file));
  } catch {
    return undefined;
  }
}

export function unpack(payload: Uint8Array): Unpacked {
  const refused = (why: string): Unpacked => ({ ok: false, message: `The link holds no valid project: ${why}.` });
  let at = payload.subarray(0, MAX_MANIFEST_BYTES).indexOf(NEWLINE) + 1;
  const files = readManifest(payload.subarray(0, at));
  if (files === undefined) return refused('its list of files cannot be read');
  const problem = listingProblem(files);
  if (problem !== undefined) return refused(problem);
  if (files.reduce((end, { size }) => end + size, at) !== payload.length) {
    return refused('its files are not the sizes that it lists');
  }
  // slice() gives each data file an aligned buffer of its own.
  const entries = files.map(({ path, size }) => [path, contentOf(path, payload.slice(at, (at += size)))] as const);
  return { ok: true, project: new Map(entries) };
}
