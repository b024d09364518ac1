// Finds accesses that are out of bounds: the first read and the first write at each line.
import { withoutVia, type Diagnostic, type Span } from '../../base/diagnostic.ts';
import type { Project } from '../../base/project.ts';
import { plainText } from '../../base/text.ts';
import type { Launch, Listener, Thread } from '../../simulator/listener.ts';
import type { AccessSite, Site, Stray } from '../../simulator/sites.ts';
import { sizeOf, strideOf, typeText } from '../../wgsl/sema/types.ts';
import { tokenize } from '../../wgsl/syntax/lexer.ts';
import { findingOf, labelOf, lineOf, sentence, VERBS } from './findings.ts';
import { threadText } from './threads.ts';

const WAIVER = /^\/\/.*\bassay-allow:\s*out-of-bounds(?![\w-])/;

/** Whether a read at this place may go out of bounds. */
export type Waived = (span: Span) => boolean;

/** The lines of a project that end in `// assay-allow: out-of-bounds`. */
export function waiversIn(project: Project): Waived {
  const byFile = new Map<string, number[]>();
  const linesOf = (file: string): number[] => {
    const content = project.get(file);
    if (typeof content !== 'string' || !content.includes('assay-allow')) return [];
    const text = plainText(content);
    const lines: number[] = [];
    let line = 1;
    let at = 0;
    tokenize(content, file, (start, end) => {
      for (; at < start; at++) if (text[at] === '\n') line++;
      if (WAIVER.test(text.slice(start, end))) lines.push(line);
    });
    return lines;
  };
  return ({ file, line, endLine }) => {
    if (!byFile.has(file)) byFile.set(file, linesOf(file));
    return byFile.get(file)!.some((waived) => waived >= line && waived <= endLine);
  };
}

export function contains(outer: Span, inner: Span): boolean {
  if (outer.origin && inner.origin)
    return outer.origin.first <= inner.origin.first && inner.origin.last <= outer.origin.last;
  const starts = (inner.line - outer.line || inner.column - outer.column) >= 0;
  const ends = (inner.endLine - outer.endLine || inner.endColumn - outer.endColumn) <= 0;
  return outer.file === inner.file && starts && ends;
}

/** Where a finding goes: to the indexing, or, for a pointer that was taken elsewhere, to its use. */
export function faultySite(site: AccessSite, stray: Stray): Site {
  return contains(site.span, stray.site.span) ? stray.site : site;
}

/** The hint for an array of 3-vectors whose index would be in bounds if they lay packed, as a tensor's rows do. */
function strideHint(launch: Launch, { variable }: AccessSite, { type, index }: Stray): string | undefined {
  if (variable.space !== 'storage' || type?.kind !== 'array' || type.element.kind !== 'vector') return undefined;
  const { plan, dispatch } = launch;
  const { tensor } = plan.buffers[plan.dispatches[dispatch]!.bound[variable.binding]!.buffer]!;
  const count = tensor!.shape.reduce((product, extent) => product * extent, 1);
  // A shape that ends in 4 has room for the padding.
  const packed = count % 3 === 0 && tensor!.shape.at(-1) !== 4;
  if (type.element.size !== 3 || !packed || index < 0 || index >= count / 3) return undefined;
  const apart = `The elements of \`${typeText(type)}\` are ${strideOf(type)} bytes apart`;
  const fix = `Use a struct of three \`${type.element.scalar}\` members, or index an \`array<${type.element.scalar}>\``;
  return `${apart}, and the triples of \`${tensor!.name}\` are ${sizeOf(type.element)}. ${fix}.`;
}

function strayText(launch: Launch, site: AccessSite, stray: Stray): string {
  const { index, length, axis } = stray;
  const { text } = faultySite(site, stray);
  const wrapped = index >= 2 ** 31 ? ` As an i32 that is ${index | 0}: a u32 has gone below 0.` : '';
  if (axis === 'level') return `calls \`${text}\` at level ${index}, and \`${site.variable.name}\` has only level 0.`;
  if (typeof axis === 'string') {
    const advice = site.mode === 'read' ? 'Clamp the coordinates, or test them first.' : 'Test the coordinates first.';
    return `calls \`${text}\` with ${axis} = ${index}, and \`${site.variable.name}\` ends at ${length - 1}.${wrapped} ${advice}`;
  }
  if (axis !== null) {
    const advice = 'Under `clamp_undefined`, test the index first, or choose another clamp.';
    return `calls \`${text}\` with index ${index} on axis ${axis}, whose length is ${length}. ${advice}`;
  }
  const pointer = `, through a pointer to \`${stray.site.text}\` from line ${stray.site.span.line},`;
  const through = contains(site.span, stray.site.span) ? '' : pointer;
  const advice = strideHint(launch, site, stray) ?? 'Test the index first, with `if` or `&&`.';
  return `${VERBS[site.mode]} \`${text}\`${through} at index ${index}, and the length is ${length}.${wrapped} ${advice}`;
}

export class Bounds implements Listener {
  /** By line. An update counts as a write. */
  readonly reads = new Map<string, Diagnostic>();
  readonly writes = new Map<string, Diagnostic>();
  /** Both, in the order in which they were met. */
  readonly findings: Diagnostic[] = [];
  private readonly seen = new Map<AccessSite, Set<Span>>();
  private launch!: Launch;

  constructor(private readonly waived: Waived = () => false) {}

  startDispatch(launch: Launch): void {
    this.launch = launch;
  }

  outside(site: AccessSite, stray: Stray, thread: Thread): void {
    const seen = this.seen.get(site) ?? new Set();
    if (seen.has(stray.site.span)) return;
    this.seen.set(site, seen.add(stray.site.span));
    const { launch } = this;
    const { span } = faultySite(site, stray);
    const reads = site.mode === 'read';
    const byLine = reads ? this.reads : this.writes;
    if (labelOf(launch) === null || byLine.has(lineOf(span)) || (reads && this.waived(site.span))) return;
    const message = `${sentence(threadText(launch, thread.index))} ${strayText(launch, site, stray)}`;
    const finding = findingOf('out-of-bounds', message, span, launch, [thread.index]);
    if (!contains(site.span, stray.site.span))
      finding.related = [{ ...withoutVia(stray.site.span), message: 'The pointer is taken here.' }];
    byLine.set(lineOf(span), finding);
    this.findings.push(finding);
  }
}
