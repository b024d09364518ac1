// What ranking needs of a section beyond Fuel's own record. Formulas stay text here: few records are ever ranked.
import type { WrittenInput, WrittenSection } from '../../schema.ts';
import { parseRule, WEBGPU } from '../../vocabulary.ts';

export interface PlannedInput {
  name: string;
  /** Its own `awkward_layout_strategy`, else that of `caps`, else the backend's default. */
  strategy: string;
  broadcastAxes: number[];
  /** A formula for its element count, where the contract implies one. */
  elements: string | null;
}

export interface Planning {
  /** Those that the record's key has. */
  inputs: PlannedInput[];
  flops: string | null;
  bytesMoved: string | null;
  overheadNs: string | null;
  deviceBytes: string | null;
}

export function planningOf(section: WrittenSection, cost: WrittenSection['cost'], backend: string): Planning {
  // Assay's runner goes by the flags alone.
  const fallback = backend === WEBGPU ? 'handles_strided' : 'requires_contiguous';
  const rule = parseRule((section.return?.outputs ?? section.return?.bundle)?.[0]?.shape_rule ?? '');
  const batched = /\bbatch\b/.test(cost?.flops ?? '');

  function elementsOf(input: WrittenInput & { shape?: string[] }): string | null {
    if (input.shape) return input.shape.map((extent) => `(${extent})`).join(' * ') || '1';
    const place = rule.args.indexOf(input.name ?? '');
    if (rule.name === 'matmul') return place < 0 ? null : `${batched ? 'batch * ' : ''}${place ? 'k * n' : 'm * k'}`;
    if (rule.name !== 'same_as' && rule.name !== 'broadcast') return null;
    const twin = /^same_as=(\w+)\s*(;|$)/.exec(input.shape_constraint ?? '')?.[1];
    return place >= 0 || twin === 'out' || rule.args.includes(twin ?? '') ? 'n' : null;
  }

  return {
    inputs: (section.accept?.inputs ?? []).map((input, i) => ({
      name: input.name ?? `input${i + 1}`,
      strategy: input.layout?.awkward_layout_strategy ?? section.caps?.awkward_layout_strategy ?? fallback,
      broadcastAxes: input.layout?.broadcast_axes ?? [],
      elements: elementsOf(input),
    })),
    flops: cost?.flops?.trim() || null,
    bytesMoved: cost?.bytes_moved?.trim() || null,
    overheadNs: cost?.overhead_ns?.trim() || null,
    deviceBytes: cost?.memory?.device_bytes?.trim() || null,
  };
}
