// What a contract tells the preprocessor.
import type { Span } from '../../base/diagnostic.ts';
import { fail } from '../../base/outcome.ts';
import type { ProvidedValue } from '../environment.ts';
import { failAsDynamic } from '../passes/dynamic.ts';

export interface Define {
  value: string;
  /** Of its name. */
  span: Span;
}

/** A value that the contract provides. */
export type Provided = Pick<ProvidedValue, 'value' | 'dynamic' | 'runtime'> & { kind: 'dim' | 'tuned' | 'other' };

export interface Settings {
  /** The path of the contract, beside which imports are sought. */
  contract: string;
  defines: ReadonlyMap<string, Define>;
  provided?: (name: string) => Provided | undefined;
}

/** A condition can read any provided value, but a param that is called `small` must not turn on `#ifdef small`. */
export function isDefinedValue({ provided }: Settings, name: string): boolean {
  return (provided?.(name)?.kind ?? 'other') !== 'other';
}

/** The value of a name in a condition. Like C, it takes 0 for one that nothing gives. */
export function conditionValue({ provided }: Settings, name: string, span: Span, keyword: string): number {
  const { value = 0, dynamic, runtime } = provided?.(name) ?? {};
  if (runtime)
    fail('compile', `\`${name}\` changes as the kernel runs, so \`${keyword}\` cannot test it. Use \`if\`.`, span);
  if (dynamic) failAsDynamic({ name, span }, `\`${keyword}\` needs a constant`);
  const [number, second] = [value].flat();
  if (second === undefined && Number.isSafeInteger(number)) return number!;
  return fail(
    'compile',
    `\`${keyword}\` works on whole numbers, and \`${name}\` is ${[value].flat().join(', ')} here.`,
    span,
  );
}
