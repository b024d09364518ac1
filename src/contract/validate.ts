// FKC's rules for every section, describe-only ones too.
import type { Code } from '../base/codes.ts';
import { nearest } from '../base/suggest.ts';
import { checkDeterminism } from './claims.ts';
import type { Dialect } from './expr-parser.ts';
import type { Field } from './field.ts';
import { checkFdx } from './fuel/fdx.ts';
import { checkLayout } from './layout.ts';
import type { WrittenSection } from './schema.ts';
import { DTYPE_CLASSES, DTYPE_RULES, FKC_DTYPES, parseRule } from './vocabulary.ts';

const SLOT_RANK = 6;

export function validate(section: WrittenSection, root: Field, dialect: Dialect): void {
  checkRequired(section, root, dialect);
  checkDeterminism(section, root, dialect);
  if (!/^(auto|(0x)?0*[\da-f]{1,16})$/i.test(section.kernel_revision_hash?.trim() ?? 'auto'))
    root
      .at('kernel_revision_hash')
      .malformed(
        'Yaml',
        '`kernel_revision_hash` must be `auto` or up to 16 hex digits.',
        section.kernel_revision_hash!,
        ['auto'],
      );

  const inputs = section.accept?.inputs ?? [];
  const names = inputs.flatMap((input) => input.name ?? []);
  inputs.forEach((input, i) => {
    const at = root.at('accept', 'inputs', i);
    input.dtypes?.forEach((dtype, k) => checkDtype(dtype, at.at('dtypes', k), 'FdxTokenNotInTable'));
    // Where it leaves the input with no dtypes, that is the error.
    at.at('dtype_class').oneOf([...DTYPE_CLASSES.keys()], 'UnknownValue', 'warn');
    if (input.layout) checkLayout(input.layout, at.at('layout'));
    checkFdx(input, at, names);
  });

  section.return?.outputs?.forEach((output, i) => {
    const { name, args } = parseRule(output.dtype_rule ?? '');
    const at = root.at('return', 'outputs', i, 'dtype_rule');
    if (name === 'fixed') checkDtype(args.join(), at, 'FdxTokenNotInTable');
    // Fuel takes a rule that it does not know to add no dtype, so a slip would silently change the key.
    else if (dialect === 'fkc' && name !== 'passthrough' && nearest(name, DTYPE_RULES))
      at.malformed(
        'UnknownValue',
        `\`${name}\` is no rule, so this output adds no dtype to the key.`,
        name,
        DTYPE_RULES,
        'warn',
      );
  });
  section.return?.bundle?.forEach(({ shape }, i) => {
    if (Array.isArray(shape) && shape.length > SLOT_RANK)
      root.at('return', 'bundle', i, 'shape').error('BundleSlotRankExceeded', `A slot has at most ${SLOT_RANK} axes.`);
  });
}

export function checkDtype(dtype: string, at: Field, code: Code): void {
  if (!FKC_DTYPES.includes(dtype)) at.unknown(code, `\`${dtype}\` is not a dtype.`, dtype, FKC_DTYPES);
}

function checkRequired(section: WrittenSection, root: Field, dialect: Dialect): void {
  const need = (present: unknown, what: string, at: Field, code: Code = 'MissingRequiredField'): void => {
    if (!present) at.error(code, `This section needs ${what}.`);
  };
  const { accept, return: result } = section;
  need(section.kernel?.trim(), 'a name under `kernel`', root.at('kernel'));
  need(accept?.inputs?.length || section.registrable === false, 'an input under `accept.inputs`', root.at('accept'));
  need(
    result?.outputs?.length || result?.bundle?.length,
    'an output under `return.outputs` or `return.bundle`',
    root.at('return'),
  );
  if (dialect === 'assay') return;
  need(section.blurb?.trim(), 'a one-line `blurb`', root.at('blurb'), 'MissingBlurb');
  need(section.entry_point?.trim(), 'an `entry_point`', root.at('entry_point'));
  need(section.cost, 'a `cost`', root.at('cost'));
  need(section.precision, 'a `precision`', root.at('precision'));
  need(section.determinism?.trim(), 'a `determinism`', root.at('determinism'));
}
