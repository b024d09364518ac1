// The planner's guess at a call's time: max(flops / compute rate, bytes / bandwidth) + overhead, and then its copies.
import type { KernelRecord } from '../../records.ts';
import type { QueryFit } from './fit.ts';
import { amountOf, combine, known, unknown, type Amount, type FormulaScope } from './formula.ts';
import type { Query } from './query.ts';

/** Per nanosecond. The rates are Fuel's defaults; a copy's launch takes what its contracts most often declare. */
const CPU = { flops: 1, bytes: 4, launchNs: 40 };
const GPU = { flops: 30, bytes: 40, launchNs: 4000 };

const BITS = new Map(
  Object.entries({
    4: 'F4',
    6: 'F6E2M3 F6E3M2',
    8: 'U8 I8 F8E4M3 F8E8M0 F8E6M2',
    16: 'I16 F16 BF16',
    32: 'U32 I32 F32',
    64: 'I64 F64',
  }).flatMap(([bits, dtypes]) => dtypes.split(' ').map((dtype) => [dtype, Number(bits)] as const)),
);

export interface Estimate {
  kernelNs: Amount;
  copyNs: Amount;
  totalNs: Amount;
  /** Its own and its copies'. Breaks ties. */
  memoryBytes: Amount;
}

const sum = (...values: number[]): number => values.reduce((a, b) => a + b, 0);
const product = (values: number[]): number => values.reduce((a, b) => a * b, 1);
const bytesOf = (dtype: string): number => BITS.get(dtype)! / 8;

/** The call's dims, with what its dtypes and shapes imply. */
export function scopeFor(
  { dtypes, planning }: KernelRecord,
  { dims, layouts }: Pick<Query, 'dims' | 'layouts'>,
): FormulaScope {
  const scope = new Map([['dtype_bytes', bytesOf(dtypes.at(-1)!)]]);
  planning.inputs.forEach(({ name, elements }, i) => {
    const shape = layouts[i]?.shape;
    shape?.forEach((extent, axis) => {
      scope.set(`${name}.dim[${axis}]`, extent).set(`${name}.dim[${axis - shape.length}]`, extent);
    });
    // Of inputs that are broadcast together, the largest.
    if (shape && elements === 'n') scope.set('n', Math.max(product(shape), scope.get('n') ?? 0));
  });
  return new Map([...scope, ...dims]);
}

export function estimate(record: KernelRecord, fits: QueryFit[], query: Query): Estimate {
  const { planning, dtypes } = record;
  const rates = record.backend === 'Cpu' ? CPU : GPU;
  const scope = scopeFor(record, query);
  const stated = (text: string | null): Amount => (text === null ? known(0) : amountOf(text, scope));
  const kernelNs =
    record.cost.kind === 'unknown'
      ? unknown('its contract gives neither `flops` nor `bytes_moved`')
      : combine(
          [planning.flops, planning.bytesMoved, planning.overheadNs].map(stated),
          (flops, bytes, overhead) => Math.max(flops / rates.flops, bytes / rates.bytes) + overhead,
        );

  const copies = planning.inputs.flatMap(({ name, elements }, i) => {
    if (fits[i]!.handling !== 'copy') return [];
    const shape = query.layouts[i]?.shape;
    const count = shape
      ? known(product(shape))
      : elements === null
        ? unknown(`the copy needs the shape of \`${name}\`, given as in \`strided:64x128\``)
        : amountOf(elements, scope);
    return combine([count], (elements) => elements * bytesOf(dtypes[i]!));
  });
  // A copy reads and writes every byte once.
  const copyNs = combine(copies, (...sizes) => sum(...sizes.map((size) => (2 * size) / rates.bytes + rates.launchNs)));
  return {
    kernelNs,
    copyNs,
    totalNs: combine([kernelNs, copyNs], sum),
    memoryBytes: combine([stated(planning.deviceBytes), ...copies], sum),
  };
}
