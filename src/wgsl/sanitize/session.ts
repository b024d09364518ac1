// What the copies of one module's functions share while it is instrumented.
import type { Span } from '../../base/diagnostic.ts';
import type { Binding } from '../bindings.ts';
import { involves } from '../guard/instrument.ts';
import { slotOf, spaceOf } from '../sema/resources.ts';
import { freshPrefix, scopeOf } from '../sema/scope.ts';
import { Semantics } from '../sema/semantics.ts';
import { elementOf, lengthOf, scalarOf, sizeOf, strideOf, typeText, type Type } from '../sema/types.ts';
import type { Declaration, Expression, Module, Name, Named, Node, Variable } from '../syntax/ast.ts';
import { quote } from '../syntax/parser.ts';
import { print } from '../syntax/printer.ts';
import { callNode, walk } from '../syntax/tree.ts';
import type { Extent, Memory, Probe, Site } from './probes.ts';

/** The memory that each orders. `textureBarrier` and the subgroup operations order none that a kernel has. */
export const BARRIERS = new Map<string, Memory['space']>([
  ['workgroupBarrier', 'workgroup'],
  ['workgroupUniformLoad', 'workgroup'],
  ['storageBarrier', 'storage'],
]);

const LONGEST_TEXT = 80;

/** The least level that keeps a probe, or `always`. */
export type Kind = 'faults' | 'races' | 'bytes' | 'always';

const keyOf = ({ file, line, column, endLine, endColumn }: Span): string =>
  [line, column, endLine, endColumn, file].join();

function hasHalves(type: Type): boolean {
  if (type.kind === 'array') return hasHalves(type.element);
  return type.kind === 'struct' ? type.members.some((member) => hasHalves(member.type)) : scalarOf(type) === 'f16';
}

/** A struct of several members is a row of grains, padding and all. */
function axesOf(type: Type, grain: number): Memory['axes'] {
  if (type.kind === 'struct' && type.members.length === 1) return axesOf(type.members[0]!.type, grain);
  const length = lengthOf(type);
  if (length !== null) return [{ length, stride: strideOf(type) / grain }, ...axesOf(elementOf(type), grain)];
  return sizeOf(type) > grain ? [{ length: sizeOf(type) / grain, stride: 1 }] : [];
}

export class Session {
  readonly probes: Probe[] = [];
  readonly extents: Extent[] = [];
  readonly added: Declaration[] = [];
  readonly semantics: Semantics;
  readonly targetOf: ReadonlyMap<Name, Named>;
  /** Whether a node may reach a barrier. */
  readonly waits: (node: Node) => boolean;
  readonly prefix: string;
  unchecked: Span | null = null;
  private readonly written = new Map<string, Node>();
  private readonly memories = new Map<Variable, Memory>();
  private readonly taps = new Map<string, string>();

  constructor(
    readonly module: Module,
    written: Module,
    readonly bindings: Binding[],
  ) {
    const { targetOf } = scopeOf(module);
    this.targetOf = targetOf;
    this.semantics = new Semantics(module);
    this.waits = involves(module, (node) => node.kind === 'name' && BARRIERS.has(node.name) && !targetOf.has(node));
    this.prefix = freshPrefix(module, 'probe_');
    walk(written, (node) => void this.written.set(keyOf(node.span), node));
  }

  /** What the user wrote where `node` came from. */
  writtenAs(node: Node): Node {
    return this.written.get(keyOf(node.span)) ?? node;
  }

  siteOf(node: Node): Site {
    const { text } = print(this.writtenAs(node));
    return { span: node.span, text: text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text };
  }

  add(probe: Probe): number {
    return this.probes.push(probe) - 1;
  }

  memoryOf(variable: Variable): Memory | null {
    const space = spaceOf(variable);
    if (space !== 'storage' && space !== 'workgroup') return null;
    if (!this.memories.has(variable)) {
      const slot = slotOf(variable, this.semantics);
      const id = slot
        ? this.bindings.findIndex(({ group, binding }) => group === slot.group && binding === slot.binding)
        : this.memories.size;
      const type = this.semantics.type(variable);
      const grain = hasHalves(type) ? 2 : 4;
      this.memories.set(variable, { space, id, grain, axes: axesOf(type, grain) });
    }
    return this.memories.get(variable)!;
  }

  extent(wanted: Extent): number {
    const known = this.extents.findIndex(
      ({ binding, offset }) => binding === wanted.binding && offset === wanted.offset,
    );
    return known < 0 ? this.extents.push(wanted) - 1 : known;
  }

  /** A call of the runtime. A number is a u32. */
  call(name: string, args: (Expression | number)[], span: Span): Expression & { kind: 'call' } {
    const nodes = args.map((arg): Expression =>
      typeof arg === 'number' ? { kind: 'literal', text: `${arg}u`, span } : arg,
    );
    return callNode(this.prefix + name, nodes, span);
  }

  /** The function that takes a probe and a value, notes the one, and gives back the other. */
  tap(kind: Kind, type: Type, span: Span): string {
    const { prefix: p, taps } = this;
    const text = typeText(type);
    const key = `${kind} ${text}`;
    if (!taps.has(key)) {
      taps.set(key, `tap${taps.size}`);
      const body = `${p}note_${kind}(${p}which); return ${p}value;`;
      this.added.push(
        ...quote.declarations(
          `fn ${p}${taps.get(key)}(${p}which: u32, ${p}value: ${text}) -> ${text} { ${body} }`,
          span,
        ),
      );
    }
    return taps.get(key)!;
  }
}
