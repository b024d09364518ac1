// The loop guard. An endless loop takes WebGPU down for the whole browser, so new code first runs in a build where
// every loop counts its iterations against two budgets: the thread's own, and one that the whole dispatch shares.
//
// The hard part is uniformity. A thread that leaves a loop on its own count makes the loop, and every value computed
// in it, non-uniform, so a barrier that depends on either no longer compiles. Such a loop is left `together` instead,
// through `workgroupUniformLoad`; that is allowed exactly because a barrier already needed the loop to be uniform.
// The uniformity analysis says which loops are of that kind, and then checks the guarded code.
//
// That load is a barrier, though, and can stand in for one that the author forgot: the guarded build ends, and the
// plain one races and does not. So a second, `quiet` build follows, which has the author's barriers and no others.
//
// A loop that polls, such as a wait for another workgroup, may end once and never again. So its kernel has no plain build:
// the quiet one is verified, and a `bounded` one is timed, in which only such loops count their iterations.
import type { Span } from '../../base/diagnostic.ts';
import { getOrInsert } from '../../base/maps.ts';
import { fail } from '../../base/outcome.ts';
import { BARRIERS } from '../analysis/collectives.ts';
import { loopUniformity, violationOf, type LoopUniformity } from '../analysis/uniformity.ts';
import type { Shader } from '../lower.ts';
import { findEntry } from '../passes/entry.ts';
import { reparse } from '../passes/rename.ts';
import { slotSupply, variablesIn, type Slot } from '../sema/resources.ts';
import { freshPrefix, reachable } from '../sema/scope.ts';
import { Semantics } from '../sema/semantics.ts';
import type { Directive, Fn, Loop, Module } from '../syntax/ast.ts';
import { quote } from '../syntax/parser.ts';
import { offsetsIn, originOf, print } from '../syntax/printer.ts';
import { nameNode, nodesIn, rewrite } from '../syntax/tree.ts';
import { instrument, separateCalls, type Exits } from './instrument.ts';
import { groupRuntime, GUARD_BUILTINS, silentRuntime, threadRuntime, type RuntimeOptions } from './runtime.ts';

/** Counted with each call written out. The guard's state has a word for each. */
const MAX_LOOPS = 2000;
/** The best first. */
const EXITS: Exits[] = [true, false].flatMap((mayReturn) =>
  [true, false].map((stretches) => ({ mayReturn, stretches })),
);

export interface GuardOptions extends Pick<RuntimeOptions, 'limit' | 'medium'> {
  /** The kernel leaves some workgroup memory free. */
  roomForFlag: boolean;
  /** Adds no barrier. A loop that must stay uniform then goes by its own count, and cannot leave early. */
  quiet: boolean;
  /** The bounded build, which binds no state. It must be quiet. */
  onlyPolls?: boolean;
}

export interface Guarded {
  wgsl: string;
  entryPoint: string;
  slot: Slot;
  /** Each guarded loop, in the user's file. */
  sites: Span[];
  addsBarriers: boolean;
  /** It has a loop that may end one time and not the next. */
  polls: boolean;
}

type Build = Pick<Guarded, 'slot' | 'addsBarriers'> & { module: Module };

/** Threads part ways only once the run has failed, so subgroup calls need not be provably uniform. */
function withoutSubgroupCheck(module: Module, shader: Shader): Module {
  if (!shader.enables.includes('subgroups')) return module;
  const words = ['off', 'subgroup_uniformity'];
  const off: Directive = { kind: 'directive', keyword: 'diagnostic', words, span: module.span };
  const directives = [...module.directives.filter((one) => one.words[1] !== words[1]), off];
  return rewrite({ ...module, directives }, (node) => {
    if (node.kind !== 'attribute' || node.name !== 'diagnostic') return node;
    const rule = node.args[1];
    if (rule?.kind !== 'name' || rule.name !== words[1]) return node;
    return { ...node, args: [nameNode('off', node.span), rule] };
  });
}

/** The loops that `entry` can repeat. Undefined where the module is not valid. */
function loopsOf(module: Module, entry: Fn): Map<Loop, LoopUniformity> | undefined {
  const facts = loopUniformity(module);
  if (!facts) return undefined;
  const written = [...reachable(module, [entry])].flatMap((one) => nodesIn(one, 'for', 'while', 'loop'));
  return new Map(written.flatMap((loop) => (facts.has(loop) ? [[loop, facts.get(loop)!] as const] : [])));
}

function withChecks(
  module: Module,
  entry: Fn,
  loops: Map<Loop, LoopUniformity>,
  exits: Exits,
  options: GuardOptions,
): Build {
  const { quiet, limit, roomForFlag, onlyPolls } = options;
  const semantics = new Semantics(module);
  const slot = slotSupply(module, semantics)();
  const prefix = freshPrefix(module, 'guard_');
  const [lender] = variablesIn(reachable(module, [entry]), 'workgroup');
  const borrowed = roomForFlag || !lender ? null : { name: lender.name, type: semantics.type(lender) };
  const addsBarriers = !quiet && [...loops.values()].some(({ required }) => required);
  const own = onlyPolls ? silentRuntime(prefix, limit) : threadRuntime({ ...options, prefix, slot });
  const runtime = own + (addsBarriers ? groupRuntime(prefix, borrowed) : '');
  const together = (iterations: string): string =>
    quiet ? `${iterations} > ${Math.min(limit, 2 ** 31 - 2)}` : `${prefix}confer()`;
  const guarded = instrument(module, { prefix, loops, together, exits });
  const declarations = [...guarded.declarations, ...quote.declarations(runtime, module.span)];
  return { module: { ...guarded, declarations }, slot, addsBarriers };
}

function buildGuarded(shader: Shader, options: GuardOptions): Guarded {
  const { module: parsed, entryPoint } = reparse(shader, (name) => GUARD_BUILTINS.test(name));
  const plain = withoutSubgroupCheck(parsed, shader);
  const entryOf = (module: Module): Fn => findEntry(module, entryPoint, shader.span);
  const offsetOf = offsetsIn(shader.wgsl);
  const siteOf = ({ kind, span }: Loop): Span => {
    const start = offsetOf(span.line, span.column);
    const origin = originOf(shader.map, start, start) ?? shader.span;
    return { ...origin, endLine: origin.line, endColumn: origin.column + kind.length };
  };

  // The first try nearly always holds. The others are for a function that is called both where its loop must be
  // uniform and where it cannot be, and for code whose uniformity the guard's own exits would break.
  let stuck: Loop | undefined;
  for (const separate of [false, true]) {
    const module = separate ? separateCalls(plain, entryOf(plain)) : plain;
    const all = loopsOf(module, entryOf(module));
    if (!all) break;
    const polling = new Map([...all].filter(([, { polls }]) => polls));
    const loops = options.onlyPolls ? polling : all;
    if (loops.size > MAX_LOOPS) fail('loop-limit', `Assay guards at most ${MAX_LOOPS} loops in a kernel.`, shader.span);
    stuck = [...loops].find(([, { required }]) => required)?.[0];
    for (const exits of EXITS) {
      const { module: guarded, ...build } = withChecks(module, entryOf(module), loops, exits, options);
      if (!stuck || !violationOf(guarded, BARRIERS))
        return {
          ...build,
          wgsl: print(guarded).text,
          entryPoint,
          sites: [...loops.keys()].map(siteOf),
          polls: polling.size > 0,
        };
    }
  }
  return fail(
    'loop-limit',
    'Assay cannot guard this loop, and so does not run it.',
    stuck ? siteOf(stuck) : shader.span,
  );
}

const builds = new WeakMap<Shader, Map<string, Guarded>>();

export function guard(shader: Shader, options: GuardOptions): Guarded {
  const known = getOrInsert(builds, shader, () => new Map<string, Guarded>());
  return getOrInsert(known, JSON.stringify(options), () => buildGuarded(shader, options));
}
