// From a user's WGSL and what the contract provides, to standard WGSL and how to launch it.
import type { Diagnostic, Span } from '../base/diagnostic.ts';
import { capture, fail, failWith, type Outcome } from '../base/outcome.ts';
import { extensionsOf, type ExtensionUse } from './analysis/extensions.ts';
import { nanTestsIn } from './analysis/nan-tests.ts';
import { uniformityError } from './analysis/uniformity.ts';
import { bindingsOf, type Binding } from './bindings.ts';
import type { Environment } from './environment.ts';
import type { FunctionRequest, TypeRequest } from './generics/request.ts';
import { specialize } from './generics/specialize.ts';
import { hintsFor, type Hint } from './hints.ts';
import { expandAccessors } from './layouts/accessors.ts';
import { deferFailingConstants } from './passes/defer.ts';
import { checkDynamicUses, readFromUniform } from './passes/dynamic.ts';
import { findEntry, isolate } from './passes/entry.ts';
import { enableF16, generate } from './passes/generate.ts';
import { withoutMarks } from './passes/marks.ts';
import { closeFunctions, foldBuiltins } from './passes/naga.ts';
import { checkPacked } from './passes/packed.ts';
import { matchStorage, mergeAliases, numberBindings } from './passes/storage.ts';
import { enableSubgroups } from './passes/subgroups.ts';
import { setOverrides } from './passes/values.ts';
import { zeroInLoops } from './passes/zero.ts';
import { inlinedSizeOf, loopDepthOf, workgroupBytesOf } from './sema/effects.ts';
import { reachable } from './sema/scope.ts';
import { Semantics } from './sema/semantics.ts';
import type { Fn, Module } from './syntax/ast.ts';
import { print, type SourceMap } from './syntax/printer.ts';
import { attributeOf } from './syntax/tree.ts';
import { warningsFor } from './warnings.ts';

/** Past this inlined size, the adapter's compiler may run for minutes, and nothing can stop it. */
const MAX_INLINED_SIZE = 200_000;
/** On SwiftShader, each loop in another multiplies the time to compile. */
const MAX_LOOP_DEPTH = 20;

/** One entry point as standard WGSL. Plain data. */
export interface Shader {
  wgsl: string;
  map: SourceMap;
  hints: Hint[];
  requests: TypeRequest[];
  functionRequests: FunctionRequest[];
  entryPoint: string;
  /** The entry point's `fn`. */
  span: Span;
  /** Null where it cannot be worked out, which most often means that the compiler will reject it. */
  workgroupSize: number[] | null;
  workgroupBytes: number;
  bindings: Binding[];
  /** The words of its `enable` directives. */
  enables: string[];
  /** The language extensions that it uses or `requires`. */
  extensions: ExtensionUse[];
  /** Its conditions such as `v != v`, which a compiler may fold away. */
  nanTests: Span[];
  inlinedSize: number;
  loops: boolean;
  /** Where the environment asks for it. Without it the simulator runs `wgsl`, and has no prints or shape checks. */
  marked?: Marked;
}

/** What the simulator needs in order to speak in the user's terms. */
export interface Marked {
  /** The lowered tree, which still has its calls of `debug_print` and its shape checks. */
  module: Module;
  /** As the user wrote it. */
  written: Module;
  /** The names of the functions that layouts have added. */
  helpers: ReadonlySet<string>;
}

export interface Lowered {
  shader: Shader;
  warnings: Diagnostic[];
}

/** `at` is where the contract names the entry point. */
export function lower(written: Module, entryName: string | null, provided: Environment, at: Span): Outcome<Lowered> {
  return capture(() => {
    const { module: whole, environment } = expandAccessors(written, provided);
    const chosen = findEntry(whole, entryName, at);
    const entryOf = (module: Module): Fn => findEntry(module, chosen.name, at);
    const isolated = isolate(whole, chosen);
    const declared = matchStorage(whole, isolated, environment);
    checkPacked(isolated, declared, environment);
    checkDynamicUses(isolated, environment);
    const { module: plain, helpers, ...requested } = specialize(isolated, environment);
    const generated = generate(readFromUniform(plain, environment), environment);
    const buffers = new Map([...declared, ...generated.buffers]);
    const passes: ((module: Module) => Module)[] = [
      (module) => setOverrides(module, entryOf(module), environment),
      (module) => mergeAliases(module, entryOf(module), buffers),
      numberBindings,
      (module) => enableF16(module, environment),
      enableSubgroups,
      deferFailingConstants,
      zeroInLoops,
    ];
    const marked = passes.reduce((tree, pass) => pass(tree), generated.module);
    const module = closeFunctions(foldBuiltins(withoutMarks(marked, !!environment.withMarks)));
    const shader: Shader = { ...describe(module, whole, entryOf(module), buffers, environment), ...requested };
    if (environment.withMarks) shader.marked = { module: marked, written, helpers };
    return { shader, warnings: warningsFor(whole, declared, environment) };
  });
}

function describe(
  module: Module,
  written: Module,
  entry: Fn,
  buffers: ReadonlyMap<string, number>,
  environment: Environment,
): Omit<Shader, 'requests' | 'functionRequests'> {
  const semantics = new Semantics(module);
  const used = reachable(module, [entry]);
  const inlinedSize = inlinedSizeOf(module, entry, semantics);
  if (inlinedSize > MAX_INLINED_SIZE) {
    const size = `With its calls written out and its variables counted, \`${entry.name}\` is too large to compile.`;
    fail('compile', `${size} Use smaller local arrays, or loops in place of repeated calls.`, entry.span);
  }
  const loopDepth = loopDepthOf(module, entry);
  if (loopDepth > MAX_LOOP_DEPTH) {
    const depth = `With its calls written out, the loops of \`${entry.name}\` nest ${loopDepth} deep`;
    fail('compile', `${depth}, and at most ${MAX_LOOP_DEPTH} can be compiled. Merge or \`@unroll\` some.`, entry.span);
  }
  const size = attributeOf(entry, 'workgroup_size');
  if (!size) fail('compile', `\`${entry.name}\` needs a \`@workgroup_size\`.`, entry.span);
  const extents = [0, 1, 2].map((axis) => (size.args[axis] ? (semantics.integer(size.args[axis]) ?? 0) : 1));
  // Not every browser's compiler looks for this.
  const divergence = uniformityError(module);
  if (divergence) failWith([divergence]);
  const { text, map } = print(module);
  return {
    wgsl: text,
    map,
    hints: hintsFor(module, semantics),
    entryPoint: entry.name,
    span: entry.span,
    workgroupSize: extents.every((extent) => extent > 0) ? extents : null,
    workgroupBytes: workgroupBytesOf(used, semantics),
    bindings: bindingsOf(module, used, semantics, buffers, environment),
    enables: module.directives.flatMap(({ keyword, words }) => (keyword === 'enable' ? words : [])),
    extensions: extensionsOf(module, semantics),
    nanTests: nanTestsIn(module, written, semantics),
    inlinedSize,
    loops: loopDepth > 0,
  };
}
