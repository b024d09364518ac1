// Lowers a valid section to what a planner chooses among.
import { isPlaceholder, type PrecisionClaim, type RecordCost } from './claims.ts';
import type { Dialect } from './expr-parser.ts';
import type { DtypeCombination } from './fanout.ts';
import type { Field } from './field.ts';
import { planningOf, type Planning } from './fuel/registry/planning.ts';
import { lowerLayout, type LayoutFlags } from './layout.ts';
import type { WrittenSection } from './schema.ts';

/** One candidate for the dispatch key (`id`, `dtypes`, `backend`). */
export interface KernelRecord {
  kind: 'primitive' | 'fused';
  /** The op, as written. */
  id: string;
  dtypes: string[];
  backend: string;
  caps: { stridedInput: boolean; requiresBroadcast: boolean };
  /** One for each declared input, an omitted one too. */
  layouts: LayoutFlags[];
  precision: PrecisionClaim;
  cost: RecordCost;
  /** The entry point, followed by the dtype where one varies. */
  kernel: string;
  kernelSource: string;
  /** 16 hex digits. */
  revision: string;
  variant: string | null;
  bundleSlotNames: string[];
  planning: Planning;
}

/** What a record takes from elsewhere than the section's op and operands. */
type Implementation = Pick<
  KernelRecord,
  'backend' | 'precision' | 'cost' | 'kernel' | 'kernelSource' | 'revision' | 'variant'
> & { writtenCost: WrittenSection['cost'] };

/** The rules that a describe-only section is spared, beside those of fan-out. */
export function checkRegistrable(section: WrittenSection, root: Field, dialect: Dialect): void {
  const ops = [section.op_kind, section.fused_op].filter((op) => op?.trim()).length;
  if (ops === 2) root.at('fused_op').error('OpTargetAmbiguous', 'Give `op_kind` or `fused_op`, not both.');
  if (ops === 0 && dialect === 'fkc') root.error('OpTargetAmbiguous', 'This section needs `op_kind` or `fused_op`.');
  if (dialect === 'fkc' && section.precision && isPlaceholder(section.precision))
    root.at('precision').error('PlaceholderPrecision', '`precision` says nothing: give a bound, a flag or `notes`.');
  section.accept?.inputs?.forEach(({ fdx }, i) => {
    const family = fdx?.quant?.family;
    if (family !== 'MX' && family !== 'AFFINE_BLOCK') return;
    const message = `\`${family}\` inputs cannot be registered yet. Set \`registrable: false\` to describe the kernel only.`;
    root.at('accept', 'inputs', i, 'fdx', 'quant', 'family').error('MxNotYetRegistrable', message);
  });
}

export function recordsOf(
  section: WrittenSection,
  passes: DtypeCombination[],
  implementation: Implementation,
): KernelRecord[] {
  const { backend, precision, cost, kernel, kernelSource, revision, variant } = implementation;
  const fused = Boolean(section.fused_op?.trim());
  const kind = fused ? 'fused' : 'primitive';
  const id = (fused ? section.fused_op : section.op_kind?.trim() && section.op_kind) || section.kernel!;
  const layouts = (section.accept?.inputs ?? []).map((input) => lowerLayout(input.layout));
  const caps = {
    stridedInput: layouts.every((layout) => layout.strided === 'accepted' && layout.broadcastStride0 === 'accepted'),
    requiresBroadcast: layouts.some((layout) => layout.broadcastStride0 === 'required'),
  };
  const bundleSlotNames = (fused && section.return?.bundle?.map((slot, i) => slot.name ?? `slot${i}`)) || [];
  const planning = planningOf(section, implementation.writtenCost, backend);
  return passes.map(({ key, varying, omits }) => ({
    kind,
    id,
    dtypes: key,
    backend,
    caps,
    layouts,
    precision,
    cost,
    kernel: varying ? `${kernel}_${varying.toLowerCase()}` : kernel,
    kernelSource,
    revision,
    variant,
    bundleSlotNames,
    planning: omits ? { ...planning, inputs: planning.inputs.slice(0, -1) } : planning,
  }));
}
