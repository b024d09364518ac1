// Resolves one block. Nothing here depends on another file, so the result can be kept until its own file changes.
import { error, isError, type Diagnostic } from '../base/diagnostic.ts';
import { capture, fail } from '../base/outcome.ts';
import { lowerCost, lowerPrecision, readCost } from './claims.ts';
import { fanOut } from './fanout.ts';
import type { Field } from './field.ts';
import type { FrontMatter } from './front-matter.ts';
import { LIMITS } from './limits.ts';
import type { FkcBlock } from './markdown.ts';
import { read } from './read.ts';
import { checkRegistrable, recordsOf, type KernelRecord } from './records.ts';
import { revisionOf } from './revision.ts';
import { SECTION } from './schema.ts';
import { validate } from './validate.ts';
import { backendNamed, BACKENDS, WEBGPU } from './vocabulary.ts';
import { resolveWebGpu, type RunnableSection } from './webgpu/section.ts';
import { parseYaml, type Yaml } from './yaml.ts';

export interface Section {
  file: string;
  /** The opening and the closing fence. */
  line: number;
  endLine: number;
  /** Empty where none is written. */
  kernel: string;
  backend: string;
  outcome: 'resolved' | 'describe-only' | 'rejected';
  records: KernelRecord[];
}

export interface Resolved {
  section: Section;
  /** Of a resolved WebGpu section, whose records still lack their revisions. */
  runnable?: RunnableSection;
  diagnostics: Diagnostic[];
}

/** Undefined for a section that is rejected. */
export type LoweredSection = { records: KernelRecord[]; runnable?: RunnableSection } | 'describe-only' | undefined;

export function resolveSection(block: FkcBlock, front: FrontMatter): Resolved {
  const found: Diagnostic[] = [];
  const parsed = capture(() => {
    if (!block.closed) fail('MissingFkcBlock', 'This block is never closed: end it with a line of ```.', block.opening);
    return parseYaml(block, found);
  });
  const root = parsed.ok ? parsed.value.root : undefined;
  // A block that does not parse is still listed under its name and backend, if they can be seen.
  const topLevel = (key: string): string | undefined =>
    root ? root.at(key).text : new RegExp(`^${key}: +["']?([^\\s"']+)`, 'm').exec(block.text)?.[1];
  const backend = backendNamed(topLevel('backend') ?? front.provider.backend);

  let lowered: LoweredSection;
  if (!parsed.ok) found.push(...parsed.diagnostics);
  else if (front.broken) found.push(error(front.broken, "The file's front matter must be fixed first.", block.opening));
  else {
    const read = capture(() => lower(parsed.value, backend, front, found));
    if (read.ok) lowered = read.value;
    else found.unshift(...read.diagnostics);
  }

  const { file, line } = block.opening;
  const outcome = typeof lowered === 'object' ? 'resolved' : (lowered ?? 'rejected');
  const { records, runnable } = typeof lowered === 'object' ? lowered : { records: [] };
  return {
    section: { file, line, endLine: block.endLine, kernel: topLevel('kernel') ?? '', backend, outcome, records },
    runnable,
    diagnostics: firstFew(found),
  };
}

function lower({ root, norway }: Yaml, backend: string, front: FrontMatter, found: Diagnostic[]): LoweredSection {
  for (const { word, span, fix } of norway) {
    // `n` and `y` are the commonest names in a kernel.
    if (backend === WEBGPU && word.length === 1) continue;
    const message = `Some YAML readers take \`${word}\` for a boolean. Write \`true\` or \`false\`, or quote it.`;
    root.error('NorwayToken', message, span, fix);
  }
  const sound = (): boolean => !found.some(isError);
  if (backend === WEBGPU) return resolveWebGpu(root, front.provider, sound);

  root.at('backend').oneOf(BACKENDS, 'UnknownBackend', 'warn');
  if (front.lacks)
    root.at('backend').error('MalformedFrontMatter', `A section for \`${backend}\` needs ${front.lacks}.`);
  return resolveFkc(root, backend, front, sound);
}

function resolveFkc(root: Field, backend: string, { provider }: FrontMatter, sound: () => boolean): LoweredSection {
  const section = read(root, SECTION, 'fkc');
  if (!section) return undefined;
  validate(section, root, 'fkc');
  const cost = readCost(section.cost, root.at('cost'), 'fkc');
  if (section.registrable === false) return sound() ? 'describe-only' : undefined;
  checkRegistrable(section, root, 'fkc');
  const passes = fanOut(section, root, 'fkc');
  if (!sound()) return undefined;
  const records = recordsOf(section, passes, {
    backend,
    precision: lowerPrecision(section.precision),
    cost: lowerCost(cost),
    writtenCost: section.cost,
    kernel: section.entry_point!,
    kernelSource: section.kernel_source ?? provider.kernel_source!,
    revision: revisionOf(section, provider.revision_base),
    variant: section.variant ?? null,
  });
  return { records };
}

/** Errors before warnings, where there are too many to show. */
export function firstFew(diagnostics: Diagnostic[]): Diagnostic[] {
  if (diagnostics.length <= LIMITS.diagnostics) return diagnostics;
  return [...diagnostics.filter(isError), ...diagnostics.filter((d) => !isError(d))].slice(0, LIMITS.diagnostics);
}

export function reject({ section, diagnostics }: Resolved, why: Diagnostic): Resolved {
  return { section: { ...section, outcome: 'rejected', records: [] }, diagnostics: [...diagnostics, why] };
}
