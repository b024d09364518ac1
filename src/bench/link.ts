// One report as a link, or two to be shown side by side. The payload is their list, as JSON.
import { strFromU8, strToU8 } from 'fflate';
import { readLink, refusal, writeLink, type LinkFormat, type Refusal } from '../share/fragment.ts';
import { list } from '../share/extras.ts';
import { REPORT_KEY } from '../share/link.ts';
import { REPORT, type BenchReport } from './report.ts';

export type Reports = [BenchReport] | [BenchReport, BenchReport];

const FORMAT: LinkFormat = {
  key: REPORT_KEY,
  words: { link: 'a link to a benchmark report', content: 'report', most: '256 KiB' },
  newest: 1,
  maxBytes: 2 ** 18,
};

export function encodeReports(reports: Reports, base: string): string {
  return writeLink(FORMAT, base, FORMAT.newest, strToU8(JSON.stringify(reports)));
}

function parseJson(payload: Uint8Array): unknown {
  try {
    return JSON.parse(strFromU8(payload));
  } catch {
    return undefined;
  }
}

export function decodeReports(url: string): { ok: true; reports: Reports } | Refusal {
  const read = readLink(FORMAT, url);
  if (!read.ok) return read;
  const { data, error } = list(REPORT, 2).safeParse(parseJson(read.payload));
  if (data?.length) return { ok: true, reports: data as Reports };
  // Only the first key is surely the format's own, and no stranger's word.
  const [, field] = error?.issues[0]?.path ?? [];
  const why =
    field === undefined ? 'it is not a list of one or two reports' : `its \`${String(field)}\` cannot be read`;
  return refusal(`The link holds no valid report: ${why}.`);
}
