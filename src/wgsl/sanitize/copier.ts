// Copies one function with its probes in. Each expression stays where it was, so it is still evaluated once, in its
// turn, and only if it was before.
import type { Span } from '../../base/diagnostic.ts';
import type { Type } from '../sema/types.ts';
import type { Assign, Call, Expression, Fn, Named, Node, Statement } from '../syntax/ast.ts';
import { blockNode, mapChildren } from '../syntax/tree.ts';
import { withRoomInHeader } from './marks.ts';
import { isPath, Places, type Use } from './places.ts';
import type { Access, Place, Site } from './probes.ts';
import { BARRIERS, type Kind, type Session } from './session.ts';
import { probeMark } from './statements.ts';

/** A probe that no index stands for. */
type Note = { kind: Kind; probe: number };

/** Finds or makes the copy of a function for this call. */
export type CopyFor = (fn: Fn, pointers: Map<Named, Place>, call: Call) => Copier;

export class Copier {
  /** Its own probes, and a callee for each call. */
  size = 0;
  readonly callees: Copier[] = [];
  private readonly places: Places;

  /** `caller` takes the blame for all that a layout helper does. */
  constructor(
    readonly session: Session,
    readonly fn: Fn,
    readonly name: string,
    pointers: Map<Named, Place>,
    private readonly caller: Site | null,
    private readonly copyFor: CopyFor,
  ) {
    this.places = new Places(this, pointers);
  }

  siteOf(node: Node): Site {
    return this.caller ?? this.session.siteOf(node);
  }

  probe(name: string, args: (Expression | number)[], span: Span): Call {
    this.size++;
    return this.session.call(name, args, span);
  }

  copy<N extends Node>(node: N): N extends Expression ? Expression : N {
    return this.convert(node) as never;
  }

  private convert(node: Node): Node {
    const { semantics } = this.session;
    const rebuilt = <N extends Node>(one: N): N => mapChildren(one, (child) => this.convert(child));
    switch (node.kind) {
      // WGSL needs constants in these.
      case 'attribute':
      case 'const_assert':
        return node;
      case 'clause':
        return { ...node, body: this.copy(node.body) };
      case 'variable': {
        if (node.keyword === 'const' || !node.init) return node;
        if (semantics.type(node).kind !== 'pointer') return { ...node, init: this.copy(node.init) };
        return { ...node, init: this.point(node.init, node, this.places.pointers) };
      }
      case 'for':
        return withRoomInHeader(rebuilt(node));
      case 'assign':
        return node.target ? this.assign(node, node.target) : rebuilt(node);
      case 'invoke':
        return this.invoke(node.call);
      case 'call':
        return this.call(node);
      case 'name':
      case 'index':
      case 'member':
      case 'unary':
        return isPath(node) ? this.load(node) : rebuilt(node);
      default:
        return rebuilt(node);
    }
  }

  private point(node: Expression, holder: Named, pointers: Map<Named, Place>): Expression {
    const reached = this.places.reach(node, { mode: 'read', pointer: true });
    pointers.set(holder, reached.place);
    return reached.node;
  }

  /** Gives the access to the last index of its place, if that comes just before it, or else to a probe of its own. */
  private access(node: Expression, place: Place, use: Use, late = false): Note | null {
    const kind = this.places.kindOf(place, use);
    if (kind === 'faults') return null;
    const access: Access = {
      site: this.siteOf(node),
      mode: use.mode,
      atomic: !!use.atomic,
      fenced: !!use.fenced,
      place,
    };
    const last = place.steps.at(-1);
    const probe = last && !last.held && !late ? this.session.probes[last.probe] : undefined;
    if (probe?.kind !== 'index') return { kind, probe: this.session.add({ kind: 'access', access }) };
    probe.access = access;
    return null;
  }

  private tapped(note: Note | null, value: Expression, type: Type): Expression {
    if (!note) return value;
    return this.probe(this.session.tap(note.kind, type, value.span), [note.probe, value], value.span);
  }

  private noted(before: Note | null, statement: Statement, after: Note | null): Statement {
    const { span } = statement;
    const made = (note: Note | null): Statement[] =>
      note ? [{ kind: 'invoke', call: this.probe(`note_${note.kind}`, [note.probe], span), span }] : [];
    return before || after ? blockNode([...made(before), statement, ...made(after)], span) : statement;
  }

  private load(written: Expression): Expression {
    const type = this.session.semantics.type(written);
    const use: Use = { mode: 'read', pointer: type.kind === 'pointer' };
    const { node, place } = this.places.reach(written, use);
    return use.pointer ? node : this.tapped(this.access(written, place, use), node, type);
  }

  private assign(node: Assign, written: Expression): Statement {
    const use: Use = { mode: node.op === '=' ? 'write' : 'update' };
    const { node: target, place } = this.places.reach(written, use);
    const copy = { ...node, target, value: node.value && this.copy(node.value) };
    if (!node.value || !this.session.waits(node.value)) return this.noted(null, copy, this.access(written, place, use));
    // The old value is read before the barrier, and the new one is stored after it.
    const read = use.mode === 'update' ? this.access(written, place, { mode: 'read' }) : null;
    return this.noted(read, copy, this.access(written, place, { mode: 'write' }, true));
  }

  private barrier({ callee, span }: Call): Note | null {
    const space = this.session.targetOf.has(callee) ? undefined : BARRIERS.get(callee.name);
    return space ? { kind: 'races', probe: this.session.add({ kind: 'barrier', space, span }) } : null;
  }

  private invoke(call: Call): Statement {
    const { span } = call;
    if (call.args.length === 0 && this.session.waits(call.callee))
      return this.noted(null, { kind: 'invoke', call, span }, this.barrier(call));
    return probeMark(call, this) ?? { kind: 'invoke', call: this.call(call) as Call, span };
  }

  private call(node: Call): Expression {
    const { semantics, targetOf } = this.session;
    const { callee, args } = node;
    const target = targetOf.get(callee);
    if (target?.kind === 'fn') {
      const pointers = new Map<Named, Place>();
      const copies = args.map((arg, i) =>
        semantics.type(arg).kind === 'pointer' ? this.point(arg, target.params[i]!, pointers) : this.copy(arg),
      );
      const copy = this.copyFor(target, pointers, node);
      this.callees.push(copy);
      return { ...node, callee: { ...callee, name: copy.name }, args: copies };
    }
    if (target || args.length === 0 || !/^(atomic.+|workgroupUniformLoad)$/.test(callee.name))
      return { ...node, args: args.map((arg) => this.copy(arg)) };

    // The load of `workgroupUniformLoad` lies between two barriers, so like an atomic it cannot race.
    const mode = callee.name.endsWith('Load') ? 'read' : callee.name === 'atomicStore' ? 'write' : 'update';
    const use: Use = { mode, atomic: true, fenced: BARRIERS.has(callee.name) };
    const { node: pointer, place } = this.places.reach(args[0]!, use);
    const values = args.slice(1).map((arg) => this.copy(arg));
    const note = this.access(node, place, use);
    const last = values.pop();
    const type = semantics.type({ ...node, callee: { ...callee, name: 'atomicLoad' } });
    if (last) return { ...node, args: [pointer, ...values, this.tapped(note, last, type)] };
    return this.tapped(this.barrier(node), this.tapped(note, { ...node, args: [pointer] }, type), type);
  }
}
