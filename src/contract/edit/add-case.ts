// Writes one more case into a contract, by a single insertion: all other text stays as it is.
import { dequal } from 'dequal/lite';
import type { YAMLMap } from 'yaml';
import { isError, startOf, type Span } from '../../base/diagnostic.ts';
import { capture, fail, type Outcome } from '../../base/outcome.ts';
import type { Project } from '../../base/project.ts';
import type { Kernel } from '../kernel.ts';
import { kernelNamed, resolveProject } from '../resolve.ts';
import { appendItems, blockAround, inline } from './editing.ts';

export interface CaseInput {
  uniform?: [number, number];
  constant?: number;
  /** One that is not finite is `nan`, `inf` or `-inf`, which JSON can hold too. */
  values?: (number | string)[];
  /** By a path such as `pos` or `bounds.min`. */
  members?: Record<string, CaseInput>;
  file?: string;
  strides?: number[];
  offset?: number;
}

/** An item of `cases`, with the contract's own keys. */
export interface WrittenCase {
  name: string;
  explicit?: true;
  dims?: Record<string, number>;
  params?: Record<string, number>;
  inputs?: Record<string, CaseInput>;
  outputs?: Record<string, Pick<CaseInput, 'file'>>;
  seed?: number;
}

export interface Addition {
  file: string;
  /** The whole file, with the case. */
  text: string;
  /** With a number after it, where the name was taken. */
  name: string;
  /** The name, in `text`. */
  at: Span;
}

function withCase(whole: string, { span, cases }: Kernel, written: WrittenCase): string {
  const { text, root, fileAfter } = blockAround(whole, span);
  // A section that lists no case may run one of its own, which a list would replace.
  const implied = root.itemsAt('cases').length === 0 ? cases.filter(({ diagnostics }) => diagnostics.length === 0) : [];
  const items = [...implied.map(({ name }) => ({ name })), written].map(inline);
  return fileAfter(appendItems(text, root.node as YAMLMap.Parsed, 'cases', items));
}

/** The name of a case that says all that `written` does and no more. */
function nameOfSame(whole: string, { span }: Kernel, written: WrittenCase): string | undefined {
  const listed = blockAround(whole, span).root.itemsAt('cases');
  const wanted = JSON.parse(JSON.stringify(written)) as WrittenCase;
  return listed
    .map(({ node }) => node?.toJSON() as WrittenCase | null)
    .find((one) => one?.name && dequal({ ...one, name: written.name }, wanted))?.name;
}

/** A case that the contract has already, under any name, is not written again. */
export function addCase(project: Project, kernelName: string, written: WrittenCase): Outcome<Addition> {
  return capture(() => {
    const kernel =
      kernelNamed(project, kernelName) ??
      fail('binding', `There is no kernel \`${kernelName}\` now. Check again.`, startOf(''));
    const { file } = kernel.span;
    const whole = project.get(file) as string;
    const sameName = nameOfSame(whole, kernel, written);
    const same = kernel.cases.find((one) => one.name === sameName);
    if (same) return { file, text: whole, name: same.name, at: same.span };
    let { name } = written;
    // A sweep's name is taken too: it selects all the cases of the sweep.
    const isTaken = (): boolean => kernel.cases.some((one) => one.name === name || one.name.startsWith(`${name}[`));
    for (let i = 2; isTaken(); i++) name = `${written.name}_${i}`;
    const text = withCase(whole, kernel, { ...written, name });
    const edited = new Map(project).set(file, text);
    const made = kernelNamed(edited, kernelName)?.cases.find((one) => one.name === name);
    if (made && made.diagnostics.length === 0) return { file, text, name, at: made.span };
    const why = (made?.diagnostics ?? resolveProject(edited).diagnostics).find(isError)?.message ?? '';
    return fail('binding', `This case does not fit the contract as it is now. ${why}`.trimEnd(), kernel.span);
  });
}
