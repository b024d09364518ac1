// NumPy's .npz format: a zip of .npy files, stored or deflated. The offsets are those of PKWARE's APPNOTE.TXT, section 4.3.
//
// A contract is resolved synchronously, and needs only each array's header. zip.js is asynchronous, and fflate's
// `unzipSync` inflates members whole and checks no CRC, so the zip's directory is read here.
import CRC32 from 'crc-32';
import { Inflate } from 'fflate';
import { openNpy } from './npy.ts';
import { viewOf, type Archive, type Reject } from './stored.ts';

const SIGNATURES = { local: 0x04034b50, entry: 0x02014b50, end: 0x06054b50, end64: 0x06064b50, locator: 0x07064b50 };
const STORED = 0;
const DEFLATED = 8;
/** A field that holds this has its value among the zip64 fields. */
const IN_ZIP64 = 0xffffffff;
/** Of one array, once inflated. */
const MAX_ARRAY_BYTES = 2 ** 31;
/** Deflate makes at most this many bytes of one. */
const MOST_EXPANSION = 1032;
/** How much is inflated at a time, and so how far past its declared size a member can go. */
const CHUNK = 2 ** 13;

interface Member {
  name: string;
  encrypted: boolean;
  method: number;
  crc: number;
  size: number;
  storedSize: number;
  offset: number;
}

/** Little-endian fields, any of which a damaged zip may place outside itself. */
function fieldsOf(bytes: Uint8Array, reject: Reject): (at: number, size: 2 | 4 | 8) => number {
  const view = viewOf(bytes);
  return (at, size) => {
    if (at < 0 || at + size > bytes.length) reject('is damaged: its directory points outside it');
    if (size === 8) return Number(view.getBigUint64(at, true));
    return size === 4 ? view.getUint32(at, true) : view.getUint16(at, true);
  };
}

function membersOf(bytes: Uint8Array, reject: Reject): Member[] {
  const field = fieldsOf(bytes, reject);
  // The last record may be followed by a comment.
  let end = bytes.length - 22;
  const least = Math.max(0, end - 0xffff);
  while (end >= least && field(end, 4) !== SIGNATURES.end) end--;
  if (end < least) reject('is cut off: the directory at the end of the zip is missing');
  const end64 = end >= 20 && field(end - 20, 4) === SIGNATURES.locator ? field(end - 12, 8) : null;
  if (end64 !== null && field(end64, 4) !== SIGNATURES.end64) reject('is damaged: its directory cannot be found');
  const count = end64 === null ? field(end + 10, 2) : field(end64 + 32, 8);
  let at = end64 === null ? field(end + 16, 4) : field(end64 + 48, 8);

  const members: Member[] = [];
  while (members.length < count) {
    if (field(at, 4) !== SIGNATURES.entry) reject('is damaged: its directory cannot be read');
    const extra = at + 46 + field(at + 28, 2);
    const comment = extra + field(at + 30, 2);
    let block = extra;
    while (block + 4 <= comment && field(block, 2) !== 1) block += 4 + field(block + 2, 2);
    let wide = block + 4 - 8;
    const [size, storedSize, offset] = [24, 20, 42].map((place) =>
      field(at + place, 4) === IN_ZIP64 && block + 4 <= comment ? field((wide += 8), 8) : field(at + place, 4),
    ) as [number, number, number];
    const name = new TextDecoder().decode(bytes.subarray(at + 46, extra));
    const encrypted = (field(at + 8, 2) & 1) === 1;
    members.push({ name, encrypted, method: field(at + 10, 2), crc: field(at + 16, 4), size, storedSize, offset });
    at = comment + field(at + 32, 2);
  }
  return members;
}

/** The first `count` bytes, or null where the stream is broken or shorter. */
function inflated(stored: Uint8Array, count: number): Uint8Array | null {
  const bytes = new Uint8Array(count);
  let filled = 0;
  const inflate = new Inflate((part) => {
    const kept = part.subarray(0, count - filled);
    bytes.set(kept, filled);
    filled += kept.length;
  });
  try {
    for (let at = 0; at < stored.length && filled < count; at += CHUNK)
      inflate.push(stored.subarray(at, at + CHUNK), at + CHUNK >= stored.length);
  } catch {
    return null;
  }
  return filled === count ? bytes : null;
}

/** Gives a function for the member's first so many bytes. */
function contentOf(zip: Uint8Array, member: Member, reject: Reject): (count: number) => Uint8Array {
  const { encrypted, method, crc, size, storedSize, offset } = member;
  const damaged = (): never => reject('is damaged: it is not what the zip says it is');
  if (encrypted) reject('has a password');
  if (method !== STORED && method !== DEFLATED) reject('is compressed by another method than Deflate');
  const field = fieldsOf(zip, reject);
  if (field(offset, 4) !== SIGNATURES.local) damaged();
  const start = offset + 30 + field(offset + 26, 2) + field(offset + 28, 2);
  const stored = zip.subarray(start, start + storedSize);
  if (stored.length < storedSize || size > storedSize * (method === STORED ? 1 : MOST_EXPANSION)) damaged();
  if (size > MAX_ARRAY_BYTES) reject(`takes over ${MAX_ARRAY_BYTES / 2 ** 30} GiB once it is inflated`);
  return (count) => {
    const bytes = (method === STORED ? stored.subarray(0, count) : inflated(stored, count)) ?? damaged();
    return count < size || CRC32.buf(bytes) >>> 0 === crc ? bytes : damaged();
  };
}

export function openNpz(bytes: Uint8Array, reject: Reject): Archive {
  const members = membersOf(bytes, reject);
  const arrays = members.filter(({ name }) => name.endsWith('.npy'));
  if (arrays.length === 0 && members.some(({ name }) => name.endsWith('.pkl')))
    reject('holds a pickle, as `torch.save` writes. Use `numpy.savez`, or `safetensors.torch.save_file`');
  return new Map(
    arrays.map((member) => {
      const name = member.name.slice(0, -'.npy'.length);
      const rejectArray: Reject = (cause) => reject(`has an array \`${name}\` that ${cause}`);
      return [name, () => openNpy(member.size, contentOf(bytes, member, rejectArray), rejectArray)];
    }),
  );
}
