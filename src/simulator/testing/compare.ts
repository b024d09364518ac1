// Where two executions of a shader leave different values in its buffers.
import { getFloat16 } from '@petamoriken/float16';
import { elementOf, lengthOf, sizeOf, strideOf, type Scalar, type Type } from '../../wgsl/sema/types.ts';
import type { JobShader } from './job.ts';

export interface Element {
  /** `out[3].a[1]` */
  name: string;
  scalar: Scalar;
  dawn: number;
  simulator: number;
}

/** Whether two unequal floats are near enough. `largest` is the greatest finite magnitude in their buffer. */
export type Tolerance = (element: Element, largest: number) => boolean;

type Visit = (name: string, scalar: Scalar, offset: number) => void;

function eachScalar(type: Type, name: string, offset: number, end: number, visit: Visit): void {
  if (type.kind === 'scalar' || type.kind === 'atomic') return visit(name, type.scalar, offset);
  if (type.kind === 'struct') {
    for (const member of type.members)
      eachScalar(member.type, `${name}.${member.name}`, offset + member.offset, end, visit);
    return;
  }
  const length = lengthOf(type) ?? Math.floor((end - offset) / strideOf(type));
  for (let i = 0; i < length; i++)
    eachScalar(elementOf(type), `${name}[${i}]`, offset + i * strideOf(type), end, visit);
}

function read(view: DataView, scalar: Scalar, offset: number): number {
  if (scalar === 'f16') return getFloat16(view, offset, true);
  if (scalar === 'f32') return view.getFloat32(offset, true);
  return scalar === 'i32' ? view.getInt32(offset, true) : view.getUint32(offset, true);
}

const viewOf = ({ buffer, byteOffset, length }: Uint8Array): DataView => new DataView(buffer, byteOffset, length);

function differencesIn(type: Type, name: string, dawn: Uint8Array, simulator: Uint8Array, near?: Tolerance): string[] {
  if (dawn.length !== simulator.length) return [`${name} has ${simulator.length} bytes, not ${dawn.length}`];
  if (dawn.every((byte, i) => byte === simulator[i])) return [];
  const theirs = viewOf(dawn);
  const ours = viewOf(simulator);
  const padding = new Uint8Array(dawn.length).fill(1);
  const unequal: Element[] = [];
  let largest = 0;
  eachScalar(type, name, 0, dawn.length, (name, scalar, offset) => {
    padding.fill(0, offset, offset + sizeOf({ kind: 'scalar', scalar }));
    const element = { name, scalar, dawn: read(theirs, scalar, offset), simulator: read(ours, scalar, offset) };
    if (Number.isFinite(element.dawn)) largest = Math.max(largest, Math.abs(element.dawn));
    // WGSL lets an implementation ignore the sign of zero, and says nothing of a NaN's bits.
    if (element.dawn !== element.simulator && !Object.is(element.dawn, element.simulator)) unequal.push(element);
  });
  const found = unequal
    .filter((element) => !(element.scalar.startsWith('f') && near?.(element, largest)))
    .map((element) => `${element.name}: Dawn has ${element.dawn}, the simulator ${element.simulator}`);
  const changed = padding.findIndex((is, i) => is === 1 && dawn[i] !== simulator[i]);
  return changed < 0 ? found : [...found, `${name}: the padding differs at byte ${changed}`];
}

/** A line for each scalar that differs. Integers and padding must be equal, and so must floats without `near`. */
export function differences(
  shader: JobShader,
  dawn: Uint8Array[],
  simulator: Uint8Array[],
  near?: Tolerance,
): string[] {
  return shader.bindings.flatMap((binding, i) =>
    binding.kind === 'storage' ? differencesIn(shader.types[i]!, binding.name, dawn[i]!, simulator[i]!, near) : [],
  );
}

/**
 * For a whole kernel, whose sums may be reassociated and fused. SwiftShader's `sin`, `exp` and `log` use up much of the
 * error that WGSL allows them, so the bound is that of `sin`.
 */
export const withinRounding: Tolerance = ({ scalar, dawn, simulator }, largest) =>
  Math.abs(dawn - simulator) <= largest * (scalar === 'f16' ? 2 ** -7 : 2 ** -11);
