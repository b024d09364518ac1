// A failure is the layout's where the same values pass when they lie densely.
import { error, type Diagnostic } from '../base/diagnostic.ts';
import { listed } from '../base/suggest.ts';
import type { Case, Data, Variant } from '../contract/kernel.ts';
import type { Tensor, Workload } from '../plan/workload.ts';
import { decode } from '../tensor/dtype.ts';
import { overlaps } from '../tensor/layout.ts';

/** It has the very elements that the kernel saw, `held`, which a stride of 0 makes fewer. */
export function denseTwin({ case: chosen, inputs }: Workload, held: ReadonlyMap<string, Uint8Array>): Case {
  const seen = inputs
    .filter(({ layout }) => overlaps(layout))
    .map(({ name, dtype, span }): [string, Data] => [
      name,
      { kind: 'values', values: [...decode(dtype, held.get(name)!)], span },
    ]);
  return { ...chosen, inputs: new Map([...chosen.inputs, ...seen]), placements: new Map() };
}

export function layoutClaim(variant: Variant, strided: Tensor[], cause: Diagnostic): Diagnostic {
  const how = strided.map(
    ({ name, layout }) => `\`${name}\` with strides [${layout.strides.join(', ')}] and offset ${layout.offset}`,
  );
  const head = `\`${variant.name}\` accepts ${how.join(' and ')}, and fails on that.`;
  const fix = `Read through ${listed(strided.map(({ name }) => `${name}_load`))}, or accept fewer layouts.`;
  return error('layout-claim', `${head} It is right on the same values laid out densely. ${fix}`, cause);
}
