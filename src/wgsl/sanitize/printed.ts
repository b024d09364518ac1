// The arguments of `debug_print`, taken apart into scalars.
import { fail } from '../../base/outcome.ts';
import type { Semantics } from '../sema/semantics.ts';
import { concrete, elementOf, lengthOf, type Scalar, type Type } from '../sema/types.ts';
import type { Expression } from '../syntax/ast.ts';

/** In one call. Each is a probe, and probes are slow to compile. */
const MAX_SCALARS = 64;

export interface Leaves {
  /** With `%` for each scalar. */
  form: string;
  /** `path` follows the name of the whole value. */
  leaves: { path: string; scalar: Scalar }[];
}

/** Refuses what cannot be printed. */
export function leavesOf(args: Expression[], semantics: Semantics): Leaves[] {
  let count = 0;
  return args.map((arg) => {
    const leaves: Leaves['leaves'] = [];
    const formOf = (type: Type, path: string): string => {
      if (type.kind === 'unknown') return '?';
      if (type.kind === 'struct')
        return `{${type.members.map(({ name, type }) => `${name}: ${formOf(type, `${path}.${name}`)}`).join(', ')}}`;
      if (type.kind === 'scalar') {
        if (++count > MAX_SCALARS)
          fail('compile', `One \`debug_print\` takes at most ${MAX_SCALARS} numbers. Print them in a loop.`, arg.span);
        leaves.push({ path, scalar: concrete(type.scalar) });
        return '%';
      }
      const length = lengthOf(type);
      if (length === null) {
        const next = { atomic: 'Use `atomicLoad`.', pointer: 'Use `*`.' }[type.kind as string] ?? 'Index it.';
        fail('compile', `\`debug_print\` takes values, and cannot show this ${type.kind}. ${next}`, arg.span);
      }
      const parts: string[] = [];
      for (let i = 0; i < length; i++) {
        parts.push(formOf(elementOf(type), `${path}[${i}]`));
        if (parts[0] === '?') break;
      }
      return type.kind === 'vector' ? `(${parts.join(', ')})` : `[${parts.join(', ')}]`;
    };
    return { form: formOf(semantics.type(arg), ''), leaves };
  });
}

/** WGSL for the bits of a scalar. An f16 is widened. */
export function bitsOf(value: string, scalar: Scalar): string {
  return scalar === 'f32' || scalar === 'f16' ? `bitcast<u32>(f32(${value}))` : `u32(${value})`;
}
