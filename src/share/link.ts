// A link is BASE#assay=VERSION.LENGTH.DATA.CHECKSUM (see docs/reference/links.md). The length tells a link that was cut off
// from one that was altered, and says where it ends. The checksum comes last because it is hexadecimal: chat programs
// leave a final `-` or `_` out of a link.
import { concatBytes } from '@noble/hashes/utils.js';
import { deflateSync, Inflate } from 'fflate';
import { fromUint8Array, toUint8Array } from 'js-base64';
import { formatNumber } from '../base/count.ts';
import { digest } from '../base/digest.ts';
import type { Project } from '../base/project.ts';
import type { Extras } from './extras.ts';
import { mebibytes, quoted } from './listing.ts';
import { MAX_PAYLOAD_BYTES, packPayload, payloadMistake, unpackPayload, type Unpacked } from './payload.ts';

const NEWEST_VERSION = 2;
/** The only files that version 1 holds. Version 2 differs in nothing but that a file may have any ending. */
const IN_VERSION_1 = /\.(fkc\.md|wgsl|m?js|npy)$/i;
const CHECKSUM_LENGTH = 8;
/** Chromium opens no URL past 2 MiB. This leaves room for the base. */
const MAX_FRAGMENT_LENGTH = 2_000_000;
/** Deflate expands at most 1032 times, so one step passes the cap by 4 MiB at most. */
const INFLATE_STEP = 4096;
const ASK_AGAIN = 'Ask the sender for the whole link.';

function checksum(data: string): string {
  return digest(data).slice(0, CHECKSUM_LENGTH);
}

/** The first file that takes version 2. Any other project gets version 1, which every release opens. */
function pastVersion1(project: Project): string | undefined {
  return [...project.keys()].find((path) => !IN_VERSION_1.test(path));
}

/** Ask `linkMistake` first: this encodes any project, also one that no reader would take. */
export function encodeLink(project: Project, base: string, extras: Extras = {}): string {
  const data = fromUint8Array(deflateSync(packPayload(project, extras)), true);
  const version = pastVersion1(project) === undefined ? 1 : 2;
  return `${base.split('#')[0]}#assay=${version}.${data.length}.${data}.${checksum(data)}`;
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

/** What follows `#assay=`, without what mail and chat add: escapes, line breaks, quoting, invisible characters. */
function fragmentOf(text: string): string | undefined {
  const plain = text
    .replace(/%(?:25)*([0-9a-f]{2})/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)))
    .replace(/[^\w.#=-]/g, '');
  const marker = /(^|#)assay=/.exec(plain);
  return marker ? plain.slice(marker.index + marker[0].length).replace(/[#=]/g, '') : undefined;
}

/** Whether this URL is meant to hold a project, even if it is damaged. */
export function hasLink(url: string): boolean {
  return fragmentOf(url) !== undefined;
}

/** Undefined once the output passes the cap. Throws on what is not a deflate stream. */
function inflateCapped(compressed: Uint8Array): Uint8Array | undefined {
  const parts: Uint8Array[] = [];
  let size = 0;
  const inflate = new Inflate((part) => {
    parts.push(part);
    size += part.length;
  });
  for (let at = 0; at < compressed.length; at += INFLATE_STEP) {
    inflate.push(compressed.subarray(at, at + INFLATE_STEP), at + INFLATE_STEP >= compressed.length);
    if (size > MAX_PAYLOAD_BYTES) return undefined;
  }
  return concatBytes(...parts);
}

function failure(message: string): Unpacked {
  return { ok: false, message };
}

function openData(data: string, version: number): Unpacked {
  let payload: Uint8Array | undefined;
  try {
    payload = inflateCapped(toUint8Array(data));
  } catch {
    return failure('The link holds no valid project: its data cannot be decompressed.');
  }
  if (!payload)
    return failure(
      `The link is too large: it inflates to more than ${mebibytes(MAX_PAYLOAD_BYTES)}, the most allowed.`,
    );
  const opened = unpackPayload(payload);
  const stray = opened.ok && version === 1 ? pastVersion1(opened.project) : undefined;
  if (stray === undefined) return opened;
  return failure(
    `The link holds no valid project: in version 1, ${quoted(stray)} must end in .fkc.md, .wgsl, .js or .npy.`,
  );
}

export function decodeLink(urlOrFragment: string): Unpacked {
  const fragment = fragmentOf(urlOrFragment);
  if (fragment === undefined) return failure('This is not an Assay link: it has no `#assay=` part.');

  const version = Number(/^\d{1,6}(?!\d)/.exec(fragment)?.[0]);
  if (version > NEWEST_VERSION) {
    return failure(
      `The link was made by a newer Assay: it is version ${version}, and this one reads up to version ${NEWEST_VERSION}. Update Assay, or reload the page.`,
    );
  }
  if (/^([12](\.\d*)?)?$/.test(fragment)) return failure(`The link is cut off before its data. ${ASK_AGAIN}`);
  const header = /^[12]\.(\d{1,9})\./.exec(fragment);
  if (!header) return failure(`The link was altered: it does not start with a version and a length. ${ASK_AGAIN}`);

  const dataEnd = header[0].length + Number(header[1]);
  const end = dataEnd + 1 + CHECKSUM_LENGTH;
  if (fragment.length < end) {
    const missing = end - fragment.length;
    const what = missing === 1 ? '1 character is' : `${formatNumber(missing)} characters are`;
    return failure(`The link is cut off: ${what} missing. ${ASK_AGAIN}`);
  }
  const data = fragment.slice(header[0].length, dataEnd);
  if (fragment.slice(dataEnd, end) === `.${checksum(data)}`) return openData(data, version);
  return failure(`The link was altered on its way: its checksum does not match. ${ASK_AGAIN}`);
}
