import type { Span } from '../../base/diagnostic.ts';
import type { LoweredStep } from '../../engine/queries/inspect.ts';
import type { TypeRequest } from '../../wgsl/generics/request.ts';
import { matcher } from '../ui/search.tsx';

/** A site with more requests starts closed, so that it does not bury the others. */
const OPEN_UP_TO = 16;

/** For a function, `type` is its name with its arguments. */
interface Request extends Omit<TypeRequest, 'kind' | 'struct'> {
  kind: TypeRequest['kind'] | 'function';
  emitted: string;
}

export interface Leaf {
  key: string;
  request: Request;
  /** The lowered text of the first step that makes the request. */
  wgsl: string;
}

export interface RequestSite {
  key: string;
  span: Span;
  leaves: Leaf[];
}

/** A row of the tree: a site, or one of its requests. */
export interface TreeRow {
  key: string;
  site: RequestSite;
  leaf: Leaf | null;
  open: boolean;
  /** Its place among its siblings, from 1, and their count. */
  place: [number, number];
}

function requestsOf({ requests, functionRequests }: LoweredStep): Request[] {
  const plain = { kind: 'function' as const, arrayIndices: [], familyType: null };
  return [
    ...functionRequests.map((one) => ({ ...one, ...plain, type: one.function })),
    ...requests.map((one) => ({ ...one, emitted: one.struct })),
  ];
}

/** In the order of the source. A request that several steps make is listed once. */
export function sitesOf(steps: LoweredStep[]): RequestSite[] {
  const sites = new Map<string, RequestSite>();
  const seen = new Set<string>();
  for (const step of steps) {
    for (const request of requestsOf(step)) {
      const { site: span, type, kind, arrayIndices, familyType } = request;
      const at = `${span.file}:${span.line}:${span.column}`;
      const key = JSON.stringify([at, type, kind, arrayIndices, familyType]);
      if (seen.has(key)) continue;
      seen.add(key);
      if (!sites.has(at)) sites.set(at, { key: at, span, leaves: [] });
      sites.get(at)!.leaves.push({ key, request, wgsl: step.wgsl });
    }
  }
  return [...sites.values()].sort(
    ({ span: a }, { span: b }) => a.file.localeCompare(b.file) || a.line - b.line || a.column - b.column,
  );
}

export function matching(sites: RequestSite[], search: string): RequestSite[] {
  if (search.trim() === '') return sites;
  const matches = matcher(search);
  return sites.flatMap((site) => {
    const leaves = site.leaves.filter(({ request }) => matches(site.key, request.type, request.kind));
    return leaves.length > 0 ? { ...site, leaves } : [];
  });
}

/** `opened` holds the sites that the visitor has opened or closed. */
export function rowsOf(sites: RequestSite[], opened: ReadonlyMap<string, boolean>): TreeRow[] {
  return sites.flatMap((site, index): TreeRow[] => {
    const { key, leaves } = site;
    const open = opened.get(key) ?? leaves.length <= OPEN_UP_TO;
    const rows = (open ? leaves : []).map((leaf, index): TreeRow => ({
      key: leaf.key,
      site,
      leaf,
      open,
      place: [index + 1, leaves.length],
    }));
    return [{ key, site, leaf: null, open, place: [index + 1, sites.length] }, ...rows];
  });
}

/** The declaration that is emitted for a request. The printer ends one with a brace at a line's start, unless it is empty. */
export function declarationOf({ request: { kind, emitted }, wgsl }: Leaf): string | undefined {
  const start = wgsl.indexOf(kind === 'function' ? `fn ${emitted}(` : `struct ${emitted} {`);
  return start < 0 ? undefined : /^(.*\}$|[^]*?^\})/m.exec(wgsl.slice(start))?.[0];
}
