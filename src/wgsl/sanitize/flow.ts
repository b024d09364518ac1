// Which reads a store may depend on. A trace has addresses and no values, so it cannot say that of two tiles that a thread
// fills, one holds `a` and the other `b`. This follows variables, arguments, results, indices and enclosing conditions,
// without regard to the order of statements: it may name a read too many.
import type { Span } from '../../base/diagnostic.ts';
import { spaceOf } from '../sema/resources.ts';
import type { Call, Expression, Fn, Node } from '../syntax/ast.ts';
import { eachChild, isLoop, walk } from '../syntax/tree.ts';
import { accessOf, type Store } from './probes.ts';
import type { Session } from './session.ts';

/** Where a node stands: inside how many loops, and under which condition. A function's body stands for its callers'. */
interface Home {
  fn: Fn;
  depth: number;
  control: Node;
}

/** A variable, a parameter, a function for its result, or a condition; or else the probe of a read. */
type Source = Node | number;

function push<K, V>(lists: Map<K, V[]>, key: K, values: V[]): void {
  if (!lists.has(key)) lists.set(key, []);
  for (const value of values) lists.get(key)!.push(value);
}

class Flow {
  readonly stores: Record<number, Store> = {};
  /** Probes, by the very span object of their site, which each unrolled copy has to itself. */
  private readonly reads = new Map<Span, number[]>();
  private readonly writes = new Map<Span, number[]>();
  private readonly from = new Map<Node, Source[]>();
  private readonly homes = new Map<Node, Home>();
  private readonly callees = new Map<Fn, Set<Node>>();
  private readonly found: { span: Span; home: Home; sources: Source[]; late: Expression[] }[] = [];

  constructor(
    private readonly session: Session,
    private readonly helpers: ReadonlySet<string>,
  ) {
    session.probes.forEach((probe, id) => {
      const access = accessOf(probe);
      if (access && access.mode !== 'write') push(this.reads, access.site.span, [id]);
      if (access && access.mode !== 'read') push(this.writes, access.site.span, [id]);
    });
    for (const fn of session.module.declarations)
      if (fn.kind === 'fn' && !helpers.has(fn.name)) this.visit(fn, { fn, depth: 0, control: fn.body });
    for (const { span, home, sources, late } of this.found) {
      const during = this.reach(late).probes;
      for (const id of this.writes.get(span)!) {
        const staged = accessOf(session.probes[id]!)!.place.memory?.space === 'workgroup';
        const store = (this.stores[id] ??= { during: [], fresh: [], kept: [] });
        store.during = store.during.concat(during);
        if (staged) this.gather(sources, home, store);
      }
    }
  }

  private calleeOf({ callee }: Call): Fn | undefined {
    const target = this.session.targetOf.get(callee);
    return target?.kind === 'fn' && !this.helpers.has(target.name) ? target : undefined;
  }

  private sourcesOf(...roots: (Node | null)[]): Source[] {
    const sources: Source[] = [];
    const note = (node: Node): void => {
      const target = node.kind === 'name' && this.session.targetOf.get(node);
      sources.push(...(this.reads.get(node.span) ?? []), ...(target ? [target] : []));
    };
    for (const root of roots) if (root) walk(root, note);
    return sources;
  }

  /** What is stored through `path` goes to its variable, unless that is shared, and so has probes. */
  private assign(path: Expression, sources: Source[]): void {
    if (path.kind === 'index' || path.kind === 'member') return this.assign(path.object, sources);
    if (path.kind === 'paren') return this.assign(path.inner, sources);
    if (path.kind === 'unary') return this.assign(path.operand, sources);
    const target = path.kind === 'name' && this.session.targetOf.get(path);
    const space = target && target.kind === 'variable' && spaceOf(target);
    if (target && space !== 'workgroup' && space !== 'storage') push(this.from, target, sources);
  }

  private bind(holder: Node, value: Expression): void {
    push(this.from, holder, this.sourcesOf(value));
    if (this.session.semantics.type(value).kind === 'pointer') this.assign(value, [holder]);
  }

  private visit(node: Node, outer: Home): void {
    const home = isLoop(node) ? { ...outer, depth: outer.depth + 1 } : { ...outer };
    const test = node.kind === 'switch' ? node.value : 'test' in node ? node.test : null;
    if (test) {
      push(this.from, node, [...this.sourcesOf(test), outer.control]);
      home.control = node;
    }
    if (test || node.kind === 'variable' || node.kind === 'field' || node === home.fn.body) this.homes.set(node, home);
    if (node.kind === 'variable' && node.init) this.bind(node, node.init);
    else if (node.kind === 'return') push(this.from, home.fn, [...this.sourcesOf(node.value), home.control]);
    else if (node.kind === 'call') this.call(node, home);
    else if (node.kind === 'assign' && node.target) {
      const { span } = node.target;
      const sources = [...this.sourcesOf(node.target, node.value), home.control];
      if (this.writes.has(span)) this.found.push({ span, home, sources, late: node.value ? [node.value] : [] });
      else this.assign(node.target, sources);
    }
    eachChild(node, (child) => this.visit(child, node.kind === 'for' && child === node.init ? outer : home));
  }

  private call(node: Call, home: Home): void {
    const { span, args, callee } = node;
    const fn = this.calleeOf(node);
    if (fn) {
      push(this.from, fn.body, [home.control]);
      return fn.params.forEach((param, i) => args[i] && this.bind(param, args[i]));
    }
    const helper = this.helpers.has(callee.name);
    if (!helper && !this.writes.has(span)) return;
    const sources = [...this.sourcesOf(...args), home.control];
    if (this.writes.has(span)) this.found.push({ span, home, sources, late: helper ? [] : args.slice(1) });
    else for (const arg of args) if (this.session.semantics.type(arg).kind === 'pointer') this.assign(arg, sources);
  }

  /** The functions that these may call, and the accesses of all of them. */
  private reach(roots: Node[]): { nodes: Set<Node>; probes: number[] } {
    const [nodes, probes] = [new Set(roots), new Set<number>()];
    for (const root of nodes) {
      walk(root, (node) => {
        const fn = node.kind === 'call' && this.calleeOf(node);
        if (fn) nodes.add(fn);
        for (const sites of [this.reads, this.writes]) sites.get(node.span)?.forEach((id) => probes.add(id));
      });
    }
    return { nodes, probes: [...probes] };
  }

  private gather(sources: Source[], { fn, depth }: Home, store: Store): void {
    if (!this.callees.has(fn)) this.callees.set(fn, this.reach([fn]).nodes);
    const outlives = (holder: Node): boolean => {
      const home = this.homes.get(holder);
      if (!home) return holder.kind === 'variable';
      return home.fn === fn ? home.depth < depth : !this.callees.get(fn)!.has(home.fn);
    };
    const [fresh, kept] = [new Set(sources), new Set<Source>()];
    for (const seen of [fresh, kept]) {
      for (const source of seen) {
        if (typeof source === 'number') store[seen === kept ? 'kept' : 'fresh'].push(source);
        else for (const next of this.from.get(source) ?? []) (outlives(source) ? kept : seen).add(next);
      }
    }
  }
}

/** By probe. `helpers` are the functions that layouts have added, whose accesses count as their calls'. */
export function storesOf(session: Session, helpers: ReadonlySet<string>): Record<number, Store> {
  return new Flow(session, helpers).stores;
}
