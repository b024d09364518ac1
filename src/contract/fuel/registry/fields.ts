// A record field by field, each with the place in its contract that it came from.
import type { Span } from '../../../base/diagnostic.ts';
import { capture } from '../../../base/outcome.ts';
import type { Field } from '../../field.ts';
import type { LayoutFlags } from '../../layout.ts';
import { outlineMarkdown } from '../../markdown.ts';
import type { KernelRecord } from '../../records.ts';
import { LAYOUT_FLAGS } from '../../vocabulary.ts';
import { parseYaml } from '../../yaml.ts';
import { describePrecision } from './floor.ts';
import { amountOf, type Amount, type FormulaScope } from './formula.ts';

export interface RecordField {
  name: string;
  text: string;
  /** Null for a default. */
  source: Span | null;
  /** The value of a formula. */
  amount?: Amount;
}

function describeLayout(layout: LayoutFlags): string {
  const flags = [layout.contiguous, layout.strided, layout.broadcastStride0, layout.startOffset, layout.reverseStrides];
  const groups = ['required', 'accepted', 'rejected', 'n/a'].flatMap((value) => {
    const those = LAYOUT_FLAGS.filter((_, i) => flags[i] === value);
    return those.length > 0 ? `${value}: ${those.join(', ')}` : [];
  });
  return groups.join('\n');
}

export function recordFieldsOf(record: KernelRecord, { root, front }: Written, scope: FormulaScope): RecordField[] {
  const { planning, caps } = record;
  const variant = root.itemsAt('variants').find((item) => item.at('variant').text?.trim() === record.variant);
  const first = (...places: (Field | undefined)[]): Field | undefined => places.find((place) => place?.node);
  const own = (key: string): Field | undefined => first(variant?.at(key), root.at(key));
  const provided = (key: string): Field | undefined => first(root.at(key), front?.at('provider', key));
  const field = (name: string, text: string | null, ...places: (Field | undefined)[]): RecordField[] =>
    text ? [{ name, text, source: first(...places)?.span ?? null }] : [];
  const formula = (key: string, text: string | null): RecordField[] =>
    text ? [{ name: key, text, source: own('cost')?.at(key).span ?? null, amount: amountOf(text, scope) }] : [];
  const inputs = root.at('accept', 'inputs');
  // Or a file that says `bit_stable_on_same_hardware: true` would seem to be misread.
  const described = describePrecision(record.precision);
  const voided = described === 'no claim' && own('precision')?.at('audited').value === false;

  return [
    ...field(`${record.kind} op`, record.id, root.at('fused_op'), root.at('op_kind'), root.at('kernel')),
    ...field('dtypes', record.dtypes.join(', '), inputs.at(0, 'dtypes'), inputs.at(0, 'dtype_class')),
    ...field('backend', record.backend, provided('backend')),
    ...field('variant', record.variant, own('variant')),
    ...field('kernel', record.kernel, own('entry_point')),
    ...field('kernel source', record.kernelSource, provided('kernel_source')),
    ...field('revision', record.revision, root.at('kernel_revision_hash'), variant?.at('variant'), own('entry_point')),
    ...field('cost', record.cost.kind === 'unknown' ? 'unknown' : null, own('cost')),
    ...formula('flops', planning.flops),
    ...formula('bytes_moved', planning.bytesMoved),
    ...formula('overhead_ns', planning.overheadNs),
    ...field('precision', voided ? 'unaudited (audited: false)' : described, own('precision')),
    ...field('strided input', caps.stridedInput ? 'yes' : 'no', inputs.at(0, 'layout')),
    ...planning.inputs.flatMap(({ name }, i) =>
      field(`layout of ${name}`, describeLayout(record.layouts[i]!), inputs.at(i, 'layout')),
    ),
    ...field('bundle slots', record.bundleSlotNames.join(', '), root.at('return', 'bundle')),
  ];
}

export interface Written {
  root: Field;
  front: Field | undefined;
}

/** Reads again the section whose opening fence is on `line`. Doing so on demand keeps spans out of every resolution. */
export function writtenAt(file: string, text: string, line: number): Written | undefined {
  const { blocks, frontMatter } = outlineMarkdown(file, text);
  const [root, front] = [blocks.find(({ opening }) => opening.line === line), frontMatter].map((fenced) => {
    const parsed = typeof fenced === 'object' ? capture(() => parseYaml(fenced, []).root) : undefined;
    return parsed?.ok ? parsed.value : undefined;
  });
  return root && { root, front };
}
