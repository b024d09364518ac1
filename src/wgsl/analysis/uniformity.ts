// Uniformity analysis, after the section of that name in the WGSL specification. A barrier needs every thread of its
// workgroup to reach it, so the control flow around it must not depend on anything that differs between threads.
// Each function becomes a graph of what depends on what, and breaks the rule if a path leads from something that must
// be uniform to something that may not be. Callees come first, and their callers see only a summary of them.
import type { Diagnostic } from '../../base/diagnostic.ts';
import { freeUses, scopeOf } from '../sema/scope.ts';
import type { Fn, Loop, Module } from '../syntax/ast.ts';
import { BARRIERS, SUBGROUPS, type Rule } from './collectives.ts';
import { explain, type Violation } from './explain.ts';
import { Invalid, type Output, type Summary } from './expressions.ts';
import { pathTo, search, type Vertex } from './graph.ts';
import { graphOf, type FunctionGraph, type LoopFacts } from './statements.ts';

/** A function that calls itself, directly or not, is invalid. */
function calleesFirst(module: Module): Fn[] {
  const functions = module.declarations.filter((one) => one.kind === 'fn');
  const callers = new Map(functions.map((fn) => [fn, [] as Fn[]]));
  const waiting = new Map<Fn, number>();
  for (const fn of functions) {
    const uses = scopeOf(module).usesIn.get(fn)!;
    const callees = new Set(uses.flatMap(({ target }) => (target?.kind === 'fn' ? target : [])));
    for (const callee of callees) callers.get(callee)!.push(fn);
    waiting.set(fn, callees.size);
  }
  const order = functions.filter((fn) => waiting.get(fn) === 0);
  for (const fn of order) {
    for (const caller of callers.get(fn)!) {
      waiting.set(caller, waiting.get(caller)! - 1);
      if (waiting.get(caller) === 0) order.push(caller);
    }
  }
  if (order.length < functions.length) throw new Invalid();
  return order;
}

function summarize({ inputs, requirements, result, stored }: FunctionGraph): Summary | Violation {
  const required: Summary['required'] = [];
  const reached = new Map<Vertex, Vertex | null>();
  for (const requirement of requirements) {
    for (const vertex of search(requirement.vertex, reached)) {
      const { source } = vertex;
      if (source) return { requirement, path: pathTo(vertex, reached), source };
      const input = inputs.get(vertex);
      if (input) required.push({ input, requirement, path: pathTo(vertex, reached) });
    }
  }
  const output = (vertex: Vertex): Output => {
    const needed = search(vertex, new Map());
    const source = needed.find((one) => one.source)?.source;
    const shared = needed.some((one) => one.shared);
    return { vertex, source, shared, inputs: needed.flatMap((one) => inputs.get(one) ?? []) };
  };
  return { required, result: output(result), stored: new Map([...stored].map(([i, vertex]) => [i, output(vertex)])) };
}

/** It has neither graphs nor a violation where the module is found to be invalid for another reason. */
function analyze(module: Module, rule: Rule): { graphs?: FunctionGraph[]; violation?: Violation } {
  const summaries = new Map<Fn, Summary>();
  const graphs: FunctionGraph[] = [];
  try {
    for (const fn of calleesFirst(module)) {
      const graph = graphOf(fn, module, rule, summaries);
      const found = summarize(graph);
      if ('source' in found) return { violation: found };
      summaries.set(fn, found);
      graphs.push(graph);
    }
  } catch (thrown) {
    if (thrown instanceof Invalid) return {};
    throw thrown;
  }
  return { graphs };
}

export function violationOf(module: Module, rule: Rule): Violation | undefined {
  const applies = freeUses(module).some(({ name }) => rule.calls.test(name.name));
  return applies ? analyze(module, rule).violation : undefined;
}

/** The first barrier or subgroup call that not every thread is sure to reach. The module must be standard WGSL. */
export function uniformityError(module: Module): Diagnostic | undefined {
  for (const rule of [BARRIERS, SUBGROUPS]) {
    const violation = violationOf(module, rule);
    if (violation) return explain(violation, rule);
  }
  return undefined;
}

export interface LoopUniformity {
  /** A barrier depends on the loop's control flow, or on a value that it computes, in some call of its function. */
  required: boolean;
  /** Nothing but a `return` ends it. */
  onlyReturns: boolean;
  /** Whether it goes on depends on memory that another thread may change meanwhile, so it may end one time and not the next. */
  polls: boolean;
}

function polls({ head, sharedReads }: LoopFacts): boolean {
  const reached = new Map<Vertex, Vertex | null>();
  if (sharedReads.length > 0) search(head, reached);
  return sharedReads.some((read) => reached.has(read));
}

/** For each loop that can come to a second iteration. Undefined where the module is not valid. */
export function loopUniformity(module: Module): Map<Loop, LoopUniformity> | undefined {
  const { graphs } = analyze(module, BARRIERS);
  if (!graphs) return undefined;
  const required = new Set(graphs.flatMap(({ requirements }) => requirements.map(({ vertex }) => vertex)));
  for (const { needs, inner } of required) {
    for (const next of needs) required.add(next);
    if (inner) required.add(inner);
  }
  const loops = graphs.flatMap((graph) => [...graph.loops]);
  return new Map(
    loops.map(([loop, facts]) => [
      loop,
      { required: required.has(facts.head), onlyReturns: facts.onlyReturns, polls: polls(facts) },
    ]),
  );
}
