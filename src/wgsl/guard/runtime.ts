// The WGSL that a guarded build calls, and the state that it shares with the host.
import type { Slot } from '../sema/resources.ts';
import { elementOf, typeText, type Type } from '../sema/types.ts';

/** The guard's state is a row of i32s. */
export const STATE = {
  /** Charges left to the whole dispatch. Every thread stops once it finds none. */
  charges: 0,
  /** 1 once a thread has passed its own limit. */
  overran: 1,
  /** From here, for each loop: 0 if it was never stopped, else 1 more than the most iterations that it had run by then. */
  iterations: 2,
};

/** A thread pays one charge at its first iteration, and again after this many. */
export const ITERATIONS_PER_CHARGE = 64;

export interface RuntimeOptions {
  /** Put before every name. */
  prefix: string;
  slot: Slot;
  /** A texture holds the state for a kernel that leaves no storage buffer binding free. */
  medium: 'buffer' | 'texture';
  limit: number;
}

export function threadRuntime({ prefix: p, slot, medium, limit }: RuntimeOptions): string {
  const at = `@group(${slot.group}) @binding(${slot.binding})`;
  const state =
    medium === 'buffer'
      ? `${at} var<storage, read_write> ${p}state: array<atomic<i32>>;
        fn ${p}charge() -> i32 { return atomicSub(&${p}state[${STATE.charges}], 1); }
        fn ${p}drain() { atomicStore(&${p}state[${STATE.charges}], 0); }
        fn ${p}raise(word: i32, to: i32) { atomicMax(&${p}state[word], to); }`
      : `${at} var ${p}state: texture_storage_2d<r32sint, read_write>;
        fn ${p}get(word: i32) -> i32 { return textureLoad(${p}state, vec2(word, 0)).x; }
        fn ${p}set(word: i32, to: i32) { textureStore(${p}state, vec2(word, 0), vec4(to)); }
        fn ${p}charge() -> i32 {
          // Racing threads can undo a drain, so the overrun is looked at too.
          let left = ${p}get(${STATE.charges});
          if left > 0 { ${p}set(${STATE.charges}, left - 1); }
          return left * (1 - ${p}get(${STATE.overran}));
        }
        fn ${p}drain() { ${p}set(${STATE.charges}, 0); }
        fn ${p}raise(word: i32, to: i32) { if to > ${p}get(word) { ${p}set(word, to); } }`;
  return `${state}
    var<private> ${p}rounds: u32;
    var<private> ${p}stopped: bool;
    fn ${p}round() -> bool {
      if ${p}rounds % ${ITERATIONS_PER_CHARGE}u == 0u && ${p}charge() <= 0 { ${p}stopped = true; }
      ${p}rounds++;
      if ${p}rounds > ${limit}u { ${p}stopped = true; }
      return ${p}stopped;
    }
    fn ${p}report(site: i32, rounds: i32) {
      if ${p}stopped {
        ${p}drain();
        ${p}raise(${STATE.overran}, i32(${p}rounds > ${limit}u));
        ${p}raise(${STATE.iterations} + site, rounds + 1);
      }
    }`;
}

/** For a build with no state: a thread leaves its loops at its limit, and tells nobody. */
export function silentRuntime(p: string, limit: number): string {
  return `var<private> ${p}rounds: u32;
    fn ${p}round() -> bool {
      ${p}rounds++;
      return ${p}rounds > ${limit}u;
    }
    fn ${p}report(site: i32, rounds: i32) {}`;
}

function firstWord(path: string, type: Type): { path: string; type: Type } {
  const [member] = type.kind === 'struct' ? type.members : [];
  if (member) return firstWord(`${path}.${member.name}`, member.type);
  return type.kind === 'array' || type.kind === 'matrix' ? firstWord(`${path}[0]`, elementOf(type)) : { path, type };
}

/**
 * `confer` tells a whole workgroup whether any of its threads has stopped, and the compiler can see that its answer is uniform. It needs a word of
 * workgroup memory. Where the kernel leaves none, it borrows one of the kernel's own and puts it back.
 */
export function groupRuntime(p: string, borrowed: { name: string; type: Type } | null): string {
  if (!borrowed) {
    return `var<workgroup> ${p}flag: bool;
      fn ${p}confer() -> bool {
        if ${p}stopped { ${p}flag = true; }
        return workgroupUniformLoad(&${p}flag);
      }`;
  }
  const { path, type } = firstWord(borrowed.name, borrowed.type);
  const plain = type.kind === 'atomic' ? type.scalar : typeText(type);
  const store = (value: string): string =>
    type.kind === 'atomic' ? `atomicStore(&${path}, ${value});` : `${path} = ${value};`;
  return `fn ${p}confer() -> bool {
      let ${p}kept = workgroupUniformLoad(&${path});
      ${store(`${plain}()`)}
      workgroupBarrier();
      if ${p}stopped { ${store(type.kind === 'vector' ? `${plain}(${type.scalar}(1))` : `${plain}(1)`)} }
      let ${p}stop = any(workgroupUniformLoad(&${path}) != ${plain}());
      ${store(`${p}kept`)}
      workgroupBarrier();
      return ${p}stop;
    }`;
}

/** The predeclared names that the code above relies on. */
export const GUARD_BUILTINS =
  /^(any|array|atomic(|Sub|Store|Max)|bool|[iuf]32|f16|vec[234]|texture(Load|Store|_storage_2d)|r32sint|workgroup(|Barrier|UniformLoad)|storage|private|read_write)$/;
