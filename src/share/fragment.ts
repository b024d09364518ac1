// A link is BASE#KEY=VERSION.LENGTH.DATA.CHECKSUM (see docs/reference/links.md). The length tells a link that was cut off
// from one that was altered, and says where it ends. The checksum comes last because it is hexadecimal: chat programs
// leave a final `-` or `_` out of a link.
import { concatBytes } from '@noble/hashes/utils.js';
import { deflateSync, Inflate } from 'fflate';
import { fromUint8Array, toUint8Array } from 'js-base64';
import { formatNumber } from '../base/count.ts';
import { digest } from '../base/digest.ts';

/** One kind of link. */
export interface LinkFormat {
  key: string;
  /** For messages: what such a link is called, what it holds, and `maxBytes` in words. */
  words: { link: string; content: string; most: string };
  /** Versions count from 1, and have one digit. */
  newest: number;
  /** Of the payload, once inflated. */
  maxBytes: number;
}

export interface Refusal {
  ok: false;
  message: string;
}

const CHECKSUM_LENGTH = 8;
/** Deflate expands at most 1032 times, so one step passes the cap by 4 MiB at most. */
const INFLATE_STEP = 4096;
const ASK_AGAIN = 'Ask the sender for the whole link.';

function checksum(data: string): string {
  return digest(data).slice(0, CHECKSUM_LENGTH);
}

export function writeLink({ key }: LinkFormat, base: string, version: number, payload: Uint8Array): string {
  const data = fromUint8Array(deflateSync(payload), true);
  return `${base.split('#')[0]}#${key}=${version}.${data.length}.${data}.${checksum(data)}`;
}

/** What follows `#KEY=`, without what mail and chat add: escapes, line breaks, quoting, invisible characters. */
export function fragmentOf(key: string, text: string): string | undefined {
  const plain = text
    .replace(/%(?:25)*([0-9a-f]{2})/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)))
    .replace(/[^\w.#=-]/g, '');
  const marker = new RegExp(`(^|#)${key}=`).exec(plain);
  return marker ? plain.slice(marker.index + marker[0].length).replace(/[#=]/g, '') : undefined;
}

/** Undefined once the output passes the cap. Throws on what is not a deflate stream. */
function inflateCapped(compressed: Uint8Array, maxBytes: number): Uint8Array | undefined {
  const parts: Uint8Array[] = [];
  let size = 0;
  const inflate = new Inflate((part) => {
    parts.push(part);
    size += part.length;
  });
  for (let at = 0; at < compressed.length; at += INFLATE_STEP) {
    inflate.push(compressed.subarray(at, at + INFLATE_STEP), at + INFLATE_STEP >= compressed.length);
    if (size > maxBytes) return undefined;
  }
  return concatBytes(...parts);
}

export function refusal(message: string): Refusal {
  return { ok: false, message };
}

type Read = { ok: true; version: number; payload: Uint8Array } | Refusal;

function readData({ words, maxBytes }: LinkFormat, data: string, version: number): Read {
  let payload: Uint8Array | undefined;
  try {
    payload = inflateCapped(toUint8Array(data), maxBytes);
  } catch {
    return refusal(`The link holds no valid ${words.content}: its data cannot be decompressed.`);
  }
  if (payload) return { ok: true, version, payload };
  return refusal(`The link is too large: it inflates to more than ${words.most}, the most allowed.`);
}

export function readLink(format: LinkFormat, urlOrFragment: string): Read {
  const { key, words, newest } = format;
  const fragment = fragmentOf(key, urlOrFragment);
  if (fragment === undefined) return refusal(`This is not ${words.link}: it has no \`#${key}=\` part.`);

  const version = Number(/^\d{1,6}(?!\d)/.exec(fragment)?.[0]);
  if (version > newest) {
    return refusal(
      `The link was made by a newer Assay: it is version ${version}, and this one reads up to version ${newest}. Update Assay, or reload the page.`,
    );
  }
  if (/^([1-9](\.\d*)?)?$/.test(fragment)) return refusal(`The link is cut off before its data. ${ASK_AGAIN}`);
  const header = /^[1-9]\.(\d{1,9})\./.exec(fragment);
  if (!header) return refusal(`The link was altered: it does not start with a version and a length. ${ASK_AGAIN}`);

  const dataEnd = header[0].length + Number(header[1]);
  const end = dataEnd + 1 + CHECKSUM_LENGTH;
  if (fragment.length < end) {
    const missing = end - fragment.length;
    const what = missing === 1 ? '1 character is' : `${formatNumber(missing)} characters are`;
    return refusal(`The link is cut off: ${what} missing. ${ASK_AGAIN}`);
  }
  const data = fragment.slice(header[0].length, dataEnd);
  if (fragment.slice(dataEnd, end) === `.${checksum(data)}`) return readData(format, data, version);
  return refusal(`The link was altered on its way: its checksum does not match. ${ASK_AGAIN}`);
}
