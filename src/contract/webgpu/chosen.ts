// `chosen`: the candidates that a section has adopted. A mistake in it stops exports, and leaves the kernel running.
import { error, type Diagnostic } from '../../base/diagnostic.ts';
import { didYouMean, listed, respelling } from '../../base/suggest.ts';
import type { Field } from '../field.ts';
import { casesNamed, type Chosen, type ChosenCall, type Configured, type Kernel, type Key } from '../kernel.ts';
import { LIMITS } from '../limits.ts';
import { read } from '../read.ts';
import type { WrittenName } from '../steps.ts';
import { writtenName } from './names.ts';
import { apart } from './parts.ts';
import { CHOSEN } from './schema.ts';

const SHOWN = 20;

/** The error for a name that is none of `known`. */
export function unknownName(sentence: string, { name, span }: WrittenName, known: string[]): Diagnostic {
  const choices = known.length > 0 ? ` There are: ${listed(known.slice(0, SHOWN))}.` : '';
  return error('binding', sentence + (didYouMean(name, known) || choices), span, respelling(name, known, span));
}

/** What `kernel` lacks of a candidate. */
function diagnosticsOf(
  { variant: wanted, config }: Configured,
  kernel: Pick<Kernel, 'name' | 'variants'>,
): Diagnostic[] {
  const variant = kernel.variants.find(({ name }) => name === wanted.name);
  const variants = kernel.variants.map(({ name }) => name);
  if (!variant) return [unknownName(`\`${kernel.name}\` has no variant \`${wanted.name}\`.`, wanted, variants)];
  // Its lists may be incomplete, and its own error says more.
  if (variant.diagnostics.length > 0) return [];
  return config.flatMap((set) => {
    const list = variant.tune.find(({ name }) => name === set.name);
    const names = variant.tune.map(({ name }) => name);
    if (!list) return unknownName(`\`${variant.name}\` has no tune value \`${set.name}\`.`, set, names);
    if (list.values.includes(set.value)) return [];
    const values = list.values.slice(0, SHOWN).join(', ');
    return error(
      'binding',
      `\`${variant.name}\` does not list ${set.value} for \`${set.name}\`: it lists ${values}.`,
      set.span,
    );
  });
}

/** What the project lacks of a called kernel's candidate. */
export function callDiagnostics(call: ChosenCall, kernels: Map<string, Kernel>): Diagnostic[] {
  const kernel = kernels.get(call.kernel.name);
  if (kernel) return diagnosticsOf(call, kernel);
  return [unknownName(`No kernel is called \`${call.kernel.name}\`.`, call.kernel, [...kernels.keys()])];
}

function readConfigured(at: Field): Configured {
  const config = at.at('config').entries();
  return {
    variant: writtenName(at.at('variant')),
    config: config.flatMap(([name, { node, value, keySpan }]) =>
      node ? { name, value: Number(value), span: keySpan } : [],
    ),
  };
}

/** One dtype alone is the first input's, as in a variant's `dtypes`. */
function keysOf(at: Field, written: string[] | undefined, { keys }: Kernel): Key[] {
  if (!written) return keys;
  const wanted = written.join(', ').toUpperCase();
  const found = keys.filter(({ dtypes }) => dtypes.join(', ') === wanted || dtypes[0] === wanted);
  const known = listed(keys.slice(0, SHOWN).map(({ dtypes }) => `[${dtypes.join(', ')}]`));
  if (found.length === 0) at.error('binding', `This section has no dtype key \`[${wanted}]\`. There are: ${known}.`);
  return found;
}

function readItem(at: Field, kernel: Kernel): Chosen | undefined {
  const written = read(at, CHOSEN, 'assay');
  if (!written) return undefined;
  const calls = at.itemsAt('calls');
  const missing = [at.at('variant'), ...calls.flatMap((call) => [call.at('kernel'), call.at('variant')])].find(
    ({ node }) => !node,
  );
  if (missing) return missing.error('binding', `This item needs a ${missing.label}.`);

  const named = written.case === undefined ? null : writtenName(at.at('case'));
  const cases = casesNamed(kernel, named?.name).map(({ name }) => name);
  const known = kernel.cases.map(({ name }) => name);
  if (named && cases.length === 0)
    at.report([
      unknownName(`\`chosen\` names a case \`${named.name}\`, which this section does not have.`, named, known),
    ]);
  const configured = readConfigured(at);
  at.report(diagnosticsOf(configured, kernel));
  return {
    ...configured,
    span: at.span,
    cases,
    keys: keysOf(at.at('dtypes'), written.dtypes, kernel).map(({ dtypes }) => String(dtypes)),
    calls: calls.map((call) => ({ kernel: writtenName(call.at('kernel')), ...readConfigured(call) })),
  };
}

export function readChosen(list: Field, kernel: Kernel): NonNullable<Kernel['chosen']> {
  const [, diagnostics] = apart(list, (at) => {
    if (!at.isList) at.error('Yaml', '`chosen` must be a list: start each item with `- `.');
    if (at.items().length > LIMITS.chosen)
      at.error('LimitExceeded', `\`chosen\` may have at most ${LIMITS.chosen} items.`);
  });
  const items = (diagnostics.length > 0 ? [] : list.items()).flatMap((item) => {
    const [chosen, own] = apart(item, (at) => readItem(at, kernel));
    diagnostics.push(...own);
    return chosen && own.length === 0 ? chosen : [];
  });
  return { items, diagnostics };
}
