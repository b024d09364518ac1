// A project as a link.
import { formatNumber } from '../base/count.ts';
import type { Project } from '../base/project.ts';
import type { Extras } from './extras.ts';
import { fragmentOf, readLink, refusal, writeLink, type LinkFormat } from './fragment.ts';
import { mebibytes, quoted } from './listing.ts';
import { MAX_PAYLOAD_BYTES, packPayload, payloadMistake, unpackPayload, type Unpacked } from './payload.ts';

const FORMAT: LinkFormat = {
  key: 'assay',
  words: { link: 'an Assay link', content: 'project', most: mebibytes(MAX_PAYLOAD_BYTES) },
  newest: 2,
  maxBytes: MAX_PAYLOAD_BYTES,
};
export const REPORT_KEY = 'report';
/** The only files that version 1 holds. Version 2 differs in nothing but that a file may have any ending. */
const IN_VERSION_1 = /\.(fkc\.md|wgsl|m?js|npy)$/i;
/** Chromium opens no URL past 2 MiB. This leaves room for the base. */
const MAX_FRAGMENT_LENGTH = 2_000_000;

/** The first file that takes version 2. Any other project gets version 1, which every release opens. */
function pastVersion1(project: Project): string | undefined {
  return [...project.keys()].find((path) => !IN_VERSION_1.test(path));
}

/** Ask `linkMistake` first: this encodes any project, also one that no reader would take. */
export function encodeLink(project: Project, base: string, extras: Extras = {}): string {
  return writeLink(FORMAT, base, pastVersion1(project) === undefined ? 1 : 2, packPayload(project, extras));
}

/** Why this project cannot be shared as a link, if it cannot. */
export function linkMistake(project: Project, extras: Extras = {}): string | undefined {
  const mistake = payloadMistake(project, extras);
  if (mistake !== undefined) return `This project cannot be a link: ${mistake}.`;
  const { length } = encodeLink(project, '', extras);
  if (length <= MAX_FRAGMENT_LENGTH) return undefined;
  const [has, may] = [length, MAX_FRAGMENT_LENGTH].map(formatNumber);
  return `This project is too large for a link: it would take ${has} characters, and browsers open about ${may}. Use smaller data files, or send the files themselves.`;
}

/** Whether this URL is meant to hold a project, even if it is damaged. */
export function hasLink(url: string): boolean {
  return fragmentOf(FORMAT.key, url) !== undefined;
}

/** The same for a benchmark's report, which bench/link.ts reads. */
export function hasReports(url: string): boolean {
  return fragmentOf(REPORT_KEY, url) !== undefined;
}

export function decodeLink(urlOrFragment: string): Unpacked {
  const read = readLink(FORMAT, urlOrFragment);
  if (!read.ok) return read;
  const opened = unpackPayload(read.payload);
  const stray = opened.ok && read.version === 1 ? pastVersion1(opened.project) : undefined;
  if (stray === undefined) return opened;
  return refusal(
    `The link holds no valid project: in version 1, ${quoted(stray)} must end in .fkc.md, .wgsl, .js or .npy.`,
  );
}
