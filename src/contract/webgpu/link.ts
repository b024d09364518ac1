// Joins a WebGpu section to the files that it names. A variant's revision covers those files, so it is in two parts:
// a fingerprint of the contract's text, which is cached with the contract, and the files' digests, added here.
import type { Code } from '../../base/codes.ts';
import { replacement, type Diagnostic } from '../../base/diagnostic.ts';
import { digest } from '../../base/digest.ts';
import { getOrInsert } from '../../base/maps.ts';
import { capture } from '../../base/outcome.ts';
import { kindOf, readBytes, readText, type FileRef, type Project } from '../../base/project.ts';
import { nearest } from '../../base/suggest.ts';
import { includedBy, Listing } from '../../wgsl/preprocess/includes.ts';
import { scriptsOf, type Variant } from '../kernel.ts';
import { toLines } from '../markdown.ts';
import type { Provider } from '../schema.ts';
import type { Resolved } from '../section.ts';
import { filesOf } from '../steps.ts';
import { extraDimChecker } from './extra-dims.ts';
import { withFileDims } from './file-dims.ts';
import { relativePath, splitEntry, withKernel } from './parts.ts';
import type { WrittenKernel } from './schema.ts';
import type { ReadVariant } from './variants.ts';

const PROSE = new Set(['blurb', 'note', 'notes', 'constraint']);

function canonical(value: object): string {
  return JSON.stringify(value, (key, item: unknown) =>
    PROSE.has(key) ? undefined : item instanceof Map ? [...item] : item,
  );
}

export function fingerprints(section: WrittenKernel, provider: Provider, variants: ReadVariant[]): string[] {
  // Each variant holds the claims that apply to it.
  const shared = digest(
    canonical([{ ...section, cost: null, precision: null, determinism: null }, provider.revision_base]),
  );
  return variants.map(({ written }) => shared + canonical({ ...written }));
}

/** Gives a function that fills in a section's revisions and reports its missing files. It reads each file once. */
export function linker(project: Project): (resolved: Resolved) => Resolved {
  const digests = new Map<string, string>();
  const contracts = new Map<string, string[]>();

  const checkExtraDims = extraDimChecker(project);

  const linesIn = (file: string): string[] => getOrInsert(contracts, file, () => toLines(project.get(file) as string));

  const listing = new Listing(project);
  function withIncluded(variant: Variant): Variant {
    const roots = filesOf(variant).map(({ path }) => path);
    const { found } = includedBy(project, roots, variant.span.file, listing);
    // One that is not text is reported by the branch that includes it.
    const included = [...found].flatMap(([path, span]) =>
      typeof project.get(path) === 'string' ? { path, span } : [],
    );
    return included.length > 0 ? { ...variant, included } : variant;
  }

  /** Suggests the file that was likely meant, and keeps any `::function` after it. */
  function withFix({ path, span }: FileRef, diagnostic: Diagnostic): Diagnostic {
    const meant = nearest(path, project.keys());
    if (!meant || meant === path || kindOf(meant) !== kindOf(path)) return diagnostic;
    const [written] = splitEntry(linesIn(span.file)[span.line - 1]!.slice(span.column - 1, span.endColumn - 1));
    if (!kindOf(written)) return diagnostic;
    const at = { ...span, endColumn: span.column + written.length };
    return { ...diagnostic, fix: replacement(at, relativePath(span.file, meant)) };
  }

  return (resolved) => {
    if (!resolved.runnable) return resolved;
    const { kernel, fingerprints } = resolved.runnable;
    const diagnostics: Diagnostic[] = [...resolved.diagnostics];

    function digestOf(file: FileRef, code: Code): string {
      if (!digests.has(file.path)) {
        const text = capture(() => readText(project, file, code));
        if (text.ok) digests.set(file.path, digest(toLines(text.value).join('\n')));
        else diagnostics.push(withFix(file, text.diagnostics[0]!));
      }
      return digests.get(file.path) ?? 'missing';
    }

    // The cases of a sweep share their data.
    for (const mapping of new Set(kernel.cases.flatMap(({ inputs, outputs }) => [inputs, outputs]))) {
      for (const data of mapping.values()) {
        if (data.kind !== 'file') continue;
        const bytes = capture(() => readBytes(project, data.file, 'binding'));
        if (!bytes.ok) diagnostics.push(withFix(data.file, bytes.diagnostics[0]!));
      }
    }

    const cases = kernel.cases.map((one) => {
      const { settled, found } = withFileDims(one, kernel, project);
      // A file that is missing has been reported, with a fix.
      diagnostics.push(...found.filter(({ message }) => !diagnostics.some((other) => other.message === message)));
      return settled;
    });

    const { reference, lesson } = kernel;
    // Only to report it missing: it bears on no result.
    if (lesson?.solution) digestOf(lesson.solution, 'binding');
    const own = new Map<string, string>();
    const variants = kernel.variants.map(withIncluded);
    variants.forEach((variant, i) => {
      const files = filesOf(variant).map((file) => digestOf(file, 'binding'));
      own.set(variant.name, fingerprints[i]! + files.join());
    });
    const scripts = scriptsOf(kernel).map(({ file }) => file);
    const judges = [reference, ...kernel.cases.map((one) => one.reference)].flatMap((one) =>
      one?.kind === 'variant' ? one.variant : [],
    );
    const ofReference = String([
      ...scripts.map((file) => digestOf(file, 'reference')),
      ...[...new Set(judges)].map((name) => own.get(name)),
    ]);
    const revised = variants.map((variant) => {
      return { ...variant, revision: digest(own.get(variant.name)! + ofReference).slice(0, 16) };
    });
    const { file, line, endLine } = resolved.section;
    const code = [...variants.flatMap(filesOf), ...scripts];
    const buffers = [...kernel.inputs, ...kernel.outputs, ...kernel.variants.flatMap(({ scratch }) => scratch)];
    const sources = buffers.some(({ element }) => element) && { sources: project };
    return checkExtraDims(
      withRevisions(withKernel(resolved, { cases, ...sources }, diagnostics), revised),
      code.map(({ path }) => path),
      () => linesIn(file).slice(line, endLine).join('\n'),
    );
  };
}

/** A section with `variants` in place of its own, and their revisions in its records. */
export function withRevisions({ section, runnable, diagnostics }: Resolved, variants: Variant[]): Resolved {
  const revisions = new Map(variants.map(({ name, revision }) => [name, revision]));
  const records = section.records.map((record) => ({ ...record, revision: revisions.get(record.variant!)! }));
  const kernel = { ...runnable!.kernel, variants };
  return { section: { ...section, records }, runnable: { ...runnable!, kernel }, diagnostics };
}
