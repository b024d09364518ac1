// From the inputs' lists of dtypes to the section's keys. Inputs that vary do so together: there is no cross product.
import { listed } from '../base/suggest.ts';
import type { Dialect } from './expr-parser.ts';
import type { Field } from './field.ts';
import type { WrittenInput, WrittenOutput, WrittenSection } from './schema.ts';
import { checkDtype } from './validate.ts';
import { DTYPE_CLASSES, parseRule } from './vocabulary.ts';

/** One combination of dtypes. */
export interface DtypeCombination {
  /** The dtype that the varying inputs take; null where none varies. */
  varying: string | null;
  /** Of every input, an absent one too. */
  inputs: string[];
  /** Of every output and then every slot of the bundle, where its rule gives one. */
  outputs: (string | undefined)[];
  /** Whether the last input, which is optional, is left out. */
  omits: boolean;
  /** The record's `dtypes`. */
  key: string[];
}

/** A dtype, or the index of the input whose dtype it is. */
type Origin = string | number | undefined;

/** The outputs, then the slots of the bundle, with where each is written. */
export function outputsAndSlots<Output>(
  result: { outputs?: Output[]; bundle?: Output[] } = {},
  root: Field,
): [output: Output, at: Field][] {
  return (['outputs', 'bundle'] as const).flatMap(
    (list) => result[list]?.map((output, i): [Output, Field] => [output, root.at('return', list, i)]) ?? [],
  );
}

export function dtypesOf({ dtypes, dtype_class }: WrittenInput): string[] {
  return dtypes?.length ? dtypes : (DTYPE_CLASSES.get(dtype_class ?? '') ?? []);
}

export function fanOut(section: WrittenSection, root: Field, dialect: Dialect): DtypeCombination[] {
  const inputs = section.accept?.inputs ?? [];
  const lists = inputs.map(dtypesOf);
  const varying = lists.find((list) => list.length > 1);
  inputs.forEach((input, i) => {
    const at = root.at('accept', 'inputs', i);
    const list = lists[i]!;
    if (list.length === 0)
      at.at(input.dtype_class ? 'dtype_class' : 'dtypes').malformed(
        'BadScalarType',
        'This input has no dtypes: list them under `dtypes`.',
        input.dtype_class ?? '',
        [...DTYPE_CLASSES.keys()],
      );
    if (input.optional && i < inputs.length - 1)
      at.at('optional').error('OptionalOperandNotLast', 'Only the last input may be optional.');
    if (varying && list.length > 1 && list.join() !== varying.join()) {
      const message = `Inputs with several dtypes must list the same ones in the same order; an earlier one has ${listed(varying)}.`;
      at.at(input.dtypes?.length ? 'dtypes' : 'dtype_class').error('FanoutDtypeMismatch', message);
    }
  });

  // A bundle is one buffer to Fuel, so only its first slot is in the key.
  const plain = section.return?.outputs?.length ?? 0;
  const origins = outputsAndSlots(section.return, root).map(([output, at], i) => {
    const origin = originOf(output, at.at('dtype_rule'), inputs, i <= plain, dialect);
    if (i === plain && typeof origin === 'string') checkDtype(origin, at.at('dtype_rule'), 'BadScalarType');
    return origin;
  });

  return (varying ?? [null]).flatMap((dtype) => {
    const taken = lists.map((list) => (list.length > 1 ? dtype! : list[0]!));
    const outputs = origins.map((origin) => (typeof origin === 'number' ? taken[origin] : origin));
    const slots = outputs.slice(0, plain + 1).filter((slot) => slot !== undefined);
    return (inputs.at(-1)?.optional ? [false, true] : [false]).map((omits) => {
      const key = [...(omits ? taken.slice(0, -1) : taken), ...slots];
      return { varying: dtype, inputs: taken, outputs, omits, key };
    });
  });
}

function originOf(output: WrittenOutput, at: Field, inputs: WrittenInput[], inKey: boolean, dialect: Dialect): Origin {
  const { name, args } = parseRule(output.dtype_rule ?? '');
  if (name === 'fixed' && args.length > 0) return args.join();
  if (name !== 'passthrough' || args.length === 0) return undefined;
  const role = args.join();
  const index = inputs.findIndex((input) => input.name === role);
  if (index < 0) {
    const names = inputs.flatMap((input) => input.name ?? []);
    const sentence = `No input is called \`${role}\``;
    if (dialect === 'assay') at.unknown('UnknownOperand', `${sentence}.`, role, names);
    else at.unknown('UnknownOperand', `${sentence}, so the first input's dtype is used.`, role, names, 'warn');
  } else if (inKey && inputs[index]!.optional)
    at.error(
      'PassthroughNamesOptionalOperand',
      `\`${role}\` is optional, so an output cannot take its dtype.`,
      at.spanOf(role),
    );
  return Math.max(index, 0);
}
