// The loop guard. An endless loop takes WebGPU down for the whole browser, so new code first runs in a build where
// every loop counts its iterations against two budgets: the thread's own, and one that the whole dispatch shares.
//
// The hard part is uniformity. A thread that leaves a loop on its own count makes the loop, and every value computed
// in it, non-uniform, so a barrier that depends on either no longer compiles. Such a loop is left `together` instead,
// through `workgroupUniformLoad`; that is allowed exactly because a barrier already needed the loop to be uniform.
// A loop around a barrier is plainly of that kind. For the rest, the adapter's compiler is asked.
//
// That load is a barrier, though, and can stand in for one that the author forgot: the guarded build ends, and the
// plain one races and does not. So a second, `quiet` build follows, which has the author's barriers and no others.
import type { Span } from '../../base/diagnostic.ts';
import { fail } from '../../base/outcome.ts';
import type { Shader } from '../lower.ts';
import { findEntry } from '../passes/entry.ts';
import { reparse } from '../passes/rename.ts';
import { slotSupply, variablesIn, type Slot } from '../sema/resources.ts';
import { freshPrefix, reachable, scopeOf } from '../sema/scope.ts';
import { Semantics } from '../sema/semantics.ts';
import type { Directive, Loop, Module } from '../syntax/ast.ts';
import { quote } from '../syntax/parser.ts';
import { offsetsIn, originOf, print } from '../syntax/printer.ts';
import { isLoop, walk } from '../syntax/tree.ts';
import { instrument, involves, separateCalls, type Exit } from './instrument.ts';
import { groupRuntime, GUARD_BUILTINS, threadRuntime, type RuntimeOptions } from './runtime.ts';

/** Counted with each call written out. Bounds the questions put to the compiler. */
const MAX_LOOPS = 2000;
const BARRIERS = /^(workgroupBarrier|storageBarrier|textureBarrier|workgroupUniformLoad)$/;

export interface GuardOptions extends Pick<RuntimeOptions, 'limit' | 'medium'> {
  /** The kernel leaves some workgroup memory free. */
  roomForFlag: boolean;
  /** Adds no barrier. A loop that must stay uniform then goes by its own count, and cannot leave early. */
  quiet: boolean;
  compiles: (wgsl: string) => Promise<boolean>;
}

export interface Guarded {
  wgsl: string;
  entryPoint: string;
  slot: Slot;
  /** Each guarded loop, in the user's file. */
  sites: Span[];
  addsBarriers: boolean;
}

/** Threads part ways only once the run has failed, so subgroup calls need not be provably uniform. */
function withoutSubgroupCheck(module: Module, shader: Shader): Module {
  if (!shader.enables.includes('subgroups')) return module;
  const words = ['off', 'subgroup_uniformity'];
  const off: Directive = { kind: 'directive', keyword: 'diagnostic', words, span: module.span };
  return { ...module, directives: [...module.directives.filter((one) => one.words[1] !== words[1]), off] };
}

/** One tree and the ways to guard its loops. */
class Draft {
  readonly loops: Loop[] = [];
  readonly slot: Slot;
  readonly exits = new Map<Loop, Exit>();
  /** The module with `exits`, as it last compiled. */
  wgsl = '';
  private readonly prefix: string;
  private readonly borrowed: Parameters<typeof groupRuntime>[1];

  constructor(
    private readonly module: Module,
    entryPoint: string,
    private readonly options: GuardOptions,
  ) {
    const semantics = new Semantics(module);
    const { targetOf } = scopeOf(module);
    const used = reachable(module, [findEntry(module, entryPoint, module.span)]);
    for (const declaration of used) walk(declaration, (node) => void (isLoop(node) && this.loops.push(node)));
    const waits = involves(module, (node) => node.kind === 'name' && BARRIERS.test(node.name) && !targetOf.has(node));
    for (const loop of this.loops) if (waits(loop)) this.exits.set(loop, 'together');
    this.slot = slotSupply(module, semantics)();
    this.prefix = freshPrefix(module, 'guard_');
    const [lender] = variablesIn(used, 'workgroup');
    this.borrowed = options.roomForFlag || !lender ? null : { name: lender.name, type: semantics.type(lender) };
  }

  get undecided(): Loop[] {
    return this.loops.filter((loop) => !this.exits.has(loop));
  }

  addsBarriers(exits = this.exits): boolean {
    return !this.options.quiet && [...exits.values()].includes('together');
  }

  private text(exits: Map<Loop, Exit>): string {
    const { prefix, slot, module, loops, options } = this;
    const runtime =
      threadRuntime({ ...options, prefix, slot }) +
      (this.addsBarriers(exits) ? groupRuntime(prefix, this.borrowed) : '');
    const together = (iterations: string): string =>
      options.quiet ? `${iterations} > ${Math.min(options.limit, 2 ** 31 - 2)}` : `${prefix}confer()`;
    const guarded = instrument(module, { prefix, loops, exits, together });
    return print({ ...guarded, declarations: [...guarded.declarations, ...quote.declarations(runtime, module.span)] })
      .text;
  }

  /** Gives `loops` this exit if the result compiles. */
  async accepts(loops: Loop[], exit: Exit): Promise<boolean> {
    const trial = new Map([...this.exits, ...loops.map((loop) => [loop, exit] as const)]);
    const wgsl = this.text(trial);
    if (!(await this.options.compiles(wgsl))) return false;
    this.wgsl = wgsl;
    for (const loop of loops) this.exits.set(loop, exit);
    return true;
  }

  /** Halves `loops` until it finds those that must be left together. */
  async decide(loops: Loop[]): Promise<void> {
    if (await this.accepts(loops, 'alone')) return;
    if (loops.length <= 1) return void (await this.accepts(loops, 'together'));
    await this.decide(loops.slice(0, loops.length >> 1));
    await this.decide(loops.slice(loops.length >> 1));
  }
}

export async function guard(shader: Shader, options: GuardOptions): Promise<Guarded> {
  const { module: parsed, entryPoint } = reparse(shader, (name) => GUARD_BUILTINS.test(name));
  const module = withoutSubgroupCheck(parsed, shader);
  const offsetOf = offsetsIn(shader.wgsl);
  const siteOf = ({ kind, span }: Loop): Span => {
    const start = offsetOf(span.line, span.column);
    const origin = originOf(shader.map, start, start) ?? shader.span;
    return { ...origin, endLine: origin.line, endColumn: origin.column + kind.length };
  };
  const checkCount = ({ loops }: Draft): void => {
    if (loops.length > MAX_LOOPS)
      fail('loop-limit', `Assay guards at most ${MAX_LOOPS} loops in a kernel.`, shader.span);
  };

  let draft = new Draft(module, entryPoint, options);
  checkCount(draft);
  if (!(await draft.accepts(draft.undecided, 'alone'))) {
    draft = new Draft(separateCalls(module, findEntry(module, entryPoint, shader.span)), entryPoint, options);
    checkCount(draft);
    // A barrier that can never be reached does not make its loop uniform, so nothing is taken as known.
    draft.exits.clear();
    await draft.decide(draft.loops);
    const [stuck] = draft.undecided;
    if (stuck) fail('loop-limit', 'Assay cannot guard this loop, and so does not run it.', siteOf(stuck));
  }
  const { wgsl, slot, loops } = draft;
  return { wgsl, entryPoint, slot, sites: loops.map(siteOf), addsBarriers: draft.addsBarriers() };
}
