// Reads the zip container. fflate's `unzipSync` would, but it checks no CRC, silently cuts a file at its declared size,
// and goes on inflating past it. A damaged zip would open as wrong data, and a bomb would hold the page for minutes.
import { Inflate, ZipPassThrough } from 'fflate';
import { formatNumber } from '../base/count.ts';
import { quoted, type Entry } from './listing.ts';

/** Its message is a clause about the zip. */
export class BadZip extends Error {}

export interface Member extends Entry {
  packedSize: number;
  /** Where its local header is. */
  offset: number;
  method: number;
  crc: number;
  isEncrypted: boolean;
  isLink: boolean;
}

const MAX_MEMBERS = 100_000;
const SIGNATURE = { local: 0x04034b50, member: 0x02014b50, end: 0x06054b50, locator64: 0x07064b50 };
const [STORED, DEFLATED] = [0, 8];
/** In a 32-bit field: the value is in the Zip64 extra field. */
const WIDE = 0xffffffff;
/** Deflate expands at most 1032 times, so one step passes a declared size by 16 MiB at most. */
const STEP = 2 ** 14;
/** No real stream gives nothing for so long. fflate would copy all that follows a stream's end at each step. */
const MAX_IDLE_STEPS = 16;
/** Bytes read and written between pauses, in which the page can draw. */
const BURST = 2 ** 22;

/** A little-endian number. */
function field(zip: Uint8Array, at: number, bytes: number): number {
  if (at + bytes > zip.length) throw new BadZip('it is damaged');
  let value = 0;
  for (let i = bytes - 1; i >= 0; i--) value = value * 256 + zip[at + i]!;
  return value;
}

function findDirectory(zip: Uint8Array): { count: number; start: number } {
  // The end record is 22 bytes, and a comment may follow it.
  for (let at = zip.length - 22; at >= Math.max(0, zip.length - 22 - 0xffff); at--) {
    if (field(zip, at, 4) !== SIGNATURE.end) continue;
    if (at < 20 || field(zip, at - 20, 4) !== SIGNATURE.locator64) {
      return { count: field(zip, at + 10, 2), start: field(zip, at + 16, 4) };
    }
    const end64 = field(zip, at - 12, 8);
    return { count: field(zip, end64 + 32, 8), start: field(zip, end64 + 48, 8) };
  }
  throw new BadZip('it is not a zip file, or it is cut off');
}

export function readDirectory(zip: Uint8Array): Member[] {
  const { count, start } = findDirectory(zip);
  if (count > MAX_MEMBERS) throw new BadZip(`it has more than ${formatNumber(MAX_MEMBERS)} entries`);
  const members: Member[] = [];
  for (let at = start; members.length < count;) {
    if (field(zip, at, 4) !== SIGNATURE.member) throw new BadZip('it is damaged');
    const extras = at + 46 + field(zip, at + 28, 2);
    const comment = extras + field(zip, at + 30, 2);
    let extra = extras;
    while (extra < comment && field(zip, extra, 2) !== 1) extra += 4 + field(zip, extra + 2, 2);
    let wide = extra + 4;
    const [size, packedSize, offset] = [24, 20, 42].map((place) => {
      const value = field(zip, at + place, 4);
      return value === WIDE && extra < comment ? field(zip, (wide += 8) - 8, 8) : value;
    }) as [number, number, number];
    members.push({
      // Whatever the flag says, since macOS writes UTF-8 without it.
      path: new TextDecoder().decode(zip.subarray(at + 46, extras)),
      size,
      packedSize,
      offset,
      method: field(zip, at + 10, 2),
      crc: field(zip, at + 16, 4),
      isEncrypted: (field(zip, at + 8, 2) & 1) === 1,
      isLink: field(zip, at + 40, 2) >> 12 === 0o12,
    });
    at = comment + field(zip, at + 32, 2);
  }
  return members;
}

function packedBytes(zip: Uint8Array, { path, offset, packedSize, method, isEncrypted }: Member): Uint8Array {
  if (isEncrypted) throw new BadZip(`${quoted(path)} has a password. Zip it again without one`);
  if (method !== STORED && method !== DEFLATED) {
    throw new BadZip(`${quoted(path)} is compressed by another method than Deflate. Unpack it, and open the folder`);
  }
  if (field(zip, offset, 4) !== SIGNATURE.local) throw new BadZip(`${quoted(path)} is damaged`);
  const start = offset + 30 + field(zip, offset + 26, 2) + field(zip, offset + 28, 2);
  return zip.subarray(start, start + packedSize);
}

/** Each member's bytes, which are exactly as many as it declared. */
export async function* extract(zip: Uint8Array, members: Member[]): AsyncGenerator<[string, Uint8Array]> {
  // Members that share their bytes could make a small file a long job.
  if (members.reduce((sum, { packedSize }) => sum + packedSize, 0) > zip.length) throw new BadZip('it is damaged');
  let sincePause = 0;
  for (const member of members) {
    const damaged = new BadZip(`${quoted(member.path)} is damaged: it is not what the zip says it is`);
    const packed = packedBytes(zip, member);
    const bytes = new Uint8Array(member.size);
    const checksum = Object.assign(new ZipPassThrough(''), { ondata: () => {} });
    let [filled, idle] = [0, 0];
    const take = (part: Uint8Array): void => {
      // Throws past the declared size.
      bytes.set(part, filled);
      checksum.push(part);
      filled += part.length;
      sincePause += part.length;
      idle = part.length > 0 ? 0 : idle + 1;
    };
    const stream = member.method === STORED ? { push: take } : new Inflate(take);
    for (let at = 0; at < packed.length && idle < MAX_IDLE_STEPS; at += STEP) {
      try {
        stream.push(packed.subarray(at, at + STEP), at + STEP >= packed.length);
      } catch {
        throw damaged;
      }
      if ((sincePause += STEP) < BURST) continue;
      sincePause = 0;
      await new Promise((resume) => setTimeout(resume));
    }
    checksum.push(new Uint8Array(), true);
    if (filled !== member.size || checksum.crc >>> 0 !== member.crc) throw damaged;
    yield [member.path, bytes];
  }
}
