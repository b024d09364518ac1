// What the sanitizers' findings have in common.
import type { Code } from '../../base/codes.ts';
import { error, type Diagnostic, type Span } from '../../base/diagnostic.ts';
import type { Plan } from '../../plan/plan.ts';
import type { Launch } from '../../simulator/listener.ts';
import type { Mode } from '../../simulator/sites.ts';
import { walk } from '../../wgsl/syntax/tree.ts';

export const VERBS: Record<Mode, string> = { read: 'reads', write: 'writes', update: 'updates' };

export const lineOf = ({ file, line }: Span): string => `${file}:${line}`;
export const sentence = (text: string): string => text[0]!.toUpperCase() + text.slice(1);

/** The same for each unrolled or generic copy of an expression. */
export const placeOf = (span: Span): string => `${lineOf(span)}:${span.column}:${span.endColumn}:${span.origin?.first}`;

/** Null for a shader of Assay's own, such as a dense copy, which the sanitizers leave alone. */
export function labelOf({ plan, dispatch }: Launch): string | null {
  return plan.origins[plan.dispatches[dispatch]!.shader]!.label;
}

/** An error about these threads. It names the dispatch where there are several. */
export function findingOf(code: Code, message: string, at: Span, launch: Launch, threads: number[]): Diagnostic {
  const { plan, dispatch } = launch;
  const where = plan.dispatches.length > 1 ? ` This is in dispatch ${dispatch}, of \`${labelOf(launch)}\`.` : '';
  return { ...error(code, message + where, at), threads: threads.map((thread) => ({ dispatch, thread })) };
}

/** With a sentence more, which goes before the lines that say which copy of the code it is in. */
export function withNote(finding: Diagnostic, note: string): Diagnostic {
  return note === '' ? finding : { ...finding, message: finding.message.replace(/$/m, () => ` ${note}`) };
}

/** Where a marked Plan calls the built-in functions whose names match. */
export function callsIn({ shaders }: Plan, name: RegExp): Span[] {
  const calls = new Map<string, Span>();
  for (const module of shaders.flatMap(({ marked }) => marked?.module ?? [])) {
    walk(module, (node) => {
      if (node.kind === 'call' && name.test(node.callee.name)) calls.set(placeOf(node.span), node.span);
    });
  }
  return [...calls.values()];
}
