// The numbers that a shader takes from outside: uniforms, overrides, the heads of storage structs, and undeclared names.
import { fail } from '../base/outcome.ts';
import { EXPR_FUNCTIONS } from '../contract/expr.ts';
import { variablesIn } from '../wgsl/sema/resources.ts';
import { scopeOf } from '../wgsl/sema/scope.ts';
import type { Semantics } from '../wgsl/sema/semantics.ts';
import { handleType } from '../wgsl/sema/textures.ts';
import { scalarCount, scalarOf, typeText, type StructMember } from '../wgsl/sema/types.ts';
import type { Declaration, Module, Name, Named, Node } from '../wgsl/syntax/ast.ts';
import { holds, walk } from '../wgsl/syntax/tree.ts';
import { isTypeWord } from '../wgsl/syntax/words.ts';
import { holdsSettings, type Buffer } from './buffers.ts';
import { isExtent } from './guess.ts';
import { atom, constant, type Poly } from './poly.ts';

/** What is known of a value: its lanes, or a struct's members. */
export type KnownSetting = Poly[] | Map<string, KnownSetting>;

/** One number. It becomes a dim if a shape needs it, and otherwise a param. */
export interface ShaderSetting {
  /** Null for an undeclared name. */
  kind: 'f32' | 'i32' | 'u32' | 'bool' | null;
  /** An override's default. */
  value?: number;
  /** The one value that suits it. */
  exact?: number;
  /** The draft made it up, so it is left out unless a shape or a launch comes to need it. */
  invented?: boolean;
}

const MAX_LISTED = 4096;
const FEW_MEMBERS = 12;

/** A name that means something else in a contract. */
export const isContractWord = (name: string): boolean =>
  EXPR_FUNCTIONS.has(name) || /^(__|(true|false|iteration|dtype_bytes)$)/.test(name);

export class Settings {
  readonly all = new Map<string, ShaderSetting>();
  /** For vectors, matrices and arrays, and for members that nothing reads. */
  readonly bind = new Map<string, unknown>();
  /** Undeclared names that must be constants. */
  readonly tune = new Map<string, number>();
  /** By declaration, or by the name of what has none or is a buffer. */
  readonly known = new Map<Named | string, KnownSetting>();
  private readonly byName = new Map<string, KnownSetting>();
  private readonly members = new Set<string>();
  private readonly formats = new Set<string>();

  constructor(
    private readonly module: Module,
    used: Declaration[],
    semantics: Semantics,
    private readonly buffers: Map<string, Buffer>,
    /** What the host is known to bind, by name. */
    private readonly preset: ReadonlyMap<string, unknown> = new Map(),
  ) {
    const { targetOf, usesIn } = scopeOf(module);
    const sizing = new Set<Named | string>();
    const noteSizes = (node: Node): void =>
      walk(node, (one) => {
        const target = one.kind === 'name' && (targetOf.get(one) ?? one.name);
        if (!target || sizing.has(target)) return;
        sizing.add(target);
        if (typeof target !== 'string' && target.kind === 'variable' && target.init) noteSizes(target.init);
      });
    for (const declaration of used) {
      walk(declaration, (node) => {
        if (node.kind === 'member') this.members.add(node.member);
        if (node.kind === 'attribute') node.args.forEach(noteSizes);
        if (node.kind !== 'name') return;
        const [format] = node.name.startsWith('texture_storage') ? node.template : [];
        if (format?.kind === 'name') this.formats.add(format.name);
        node.template.forEach(noteSizes);
      });
    }
    for (const one of variablesIn(used, 'uniform'))
      this.known.set(one, this.take({ ...one, type: semantics.type(one) }));
    for (const one of variablesIn(used, 'storage').filter((one) => holdsSettings(one, semantics))) {
      const type = semantics.type(one);
      this.known.set(one, this.take({ ...one, type }));
      // Only `bind` tells it from an operand.
      const names = type.kind === 'struct' ? type.members.map(({ name }) => name) : [one.name];
      const scalar = names.find((name) => this.all.has(name));
      if (scalar && !names.some((name) => this.bind.has(name))) this.bind.set(scalar, scalar);
    }
    for (const { name, head } of buffers.values()) this.known.set(name, this.struct(head));
    for (const one of used) {
      if (one.kind !== 'variable' || one.keyword !== 'override') continue;
      const { type, value } = semantics.of(one);
      // A default that sizes the workgroup, or follows from other overrides, is best left alone.
      if (one.init && (sizing.has(one) || usesIn.get(one)!.some(({ target }) => target))) continue;
      if (sizing.has(one)) this.tuned(one.name, one);
      else this.known.set(one, this.take({ ...one, type }, value === undefined ? undefined : Number(value)));
    }
    for (const { name, target, position } of used.flatMap((one) => usesIn.get(one)!)) {
      if (target || position === 'callee' || position === 'type' || !this.isFree(name)) continue;
      if (sizing.has(name.name)) this.tuned(name.name, name.name);
      else this.known.set(name.name, [this.add(name.name, { kind: null })]);
    }
  }

  /** A name that neither the shader nor the draft has yet. */
  fresh(wanted: string): string {
    const taken = (name: string): boolean =>
      [this.all, this.tune, this.buffers, this.byName].some((names) => names.has(name));
    let name = wanted;
    for (let count = 2; taken(name); count++) name = `${wanted}_${count}`;
    return name;
  }

  add(name: string, setting: ShaderSetting): Poly {
    this.all.set(name, setting);
    return atom(name);
  }

  private isFree({ name }: Name): boolean {
    const generated = name.startsWith('#') || name.startsWith('clamp_') || name.endsWith('_layout');
    return !generated && !isTypeWord(name) && !handleType(name) && !this.known.has(name) && !this.formats.has(name);
  }

  private tuned(name: string, key: Named | string): void {
    const { declarations } = this.module;
    const attributes = declarations.flatMap((one) => (one.kind === 'fn' ? one.attributes : []));
    const sizes = attributes.filter((one) => one.name === 'workgroup_size');
    const isOne = (arg: Node): boolean => arg.kind === 'literal' && parseInt(arg.text) === 1;
    const own = sizes.filter((one) => holds(one, (node) => node.kind === 'name' && node.name === name));
    const flat = (own.length > 0 ? own : sizes).every(({ args }) => args.slice(1).every(isOne));
    const isWhole = flat || (own.length === 0 && /thread|invocation|workgroup|wg/i.test(name));
    // A flat workgroup may still be the product of two sides.
    const isSide = own.length === 0 && /_[mnkxyz]$/i.test(name);
    this.tune.set(name, isWhole && !isSide ? 64 : 8);
    this.known.set(key, [atom(name)]);
  }

  private struct(members: StructMember[]): KnownSetting {
    const padding = ({ name }: StructMember): boolean =>
      (name.startsWith('_') || name.toLowerCase().startsWith('pad')) && !this.members.has(name);
    // Of a struct that many shaders share, few members are read.
    const unread = ({ name }: StructMember): boolean => members.length > FEW_MEMBERS && !this.members.has(name);
    return new Map(
      members.filter((one) => !padding(one)).map((one) => [one.name, this.take(one, undefined, unread(one))]),
    );
  }

  /** The contract fills by name, so namesakes in several structs get one value. */
  private take(taker: Omit<StructMember, 'offset'>, value?: number, unread = false): KnownSetting {
    const { name, type } = taker;
    if (type.kind === 'array' && !scalarOf(type) && type.count) return this.take({ ...taker, type: type.element });
    const key = type.kind === 'struct' ? typeText(type) : name;
    if (!this.byName.has(key))
      this.byName.set(key, type.kind === 'struct' ? this.struct(type.members) : this.lanes(taker, value, unread));
    return this.byName.get(key)!;
  }

  private lanes(
    { name, type, span }: Omit<StructMember, 'offset'>,
    value: number | undefined,
    unread: boolean,
  ): Poly[] {
    const [scalar, count] = [scalarOf(type), scalarCount(type)];
    if (type.kind === 'unknown') fail('binding', `Assay cannot work out the type of \`${name}\`.`, span);
    if (!scalar || count > MAX_LISTED) {
      const message = `A contract cannot fill \`${name}\`, a \`${typeText(type)}\`. Make it a \`var<storage>\` of its own.`;
      fail('binding', message, span);
    }
    if (this.preset.has(name)) {
      this.bind.set(name, this.preset.get(name));
      return [];
    }
    const kind = scalar === 'i32' || scalar === 'u32' || scalar === 'bool' ? scalar : 'f32';
    // `bind` cannot tell a member from a buffer of the same name, but a value is also found in another letter case.
    const otherCase = name === name.toUpperCase() ? name.toLowerCase() : name.toUpperCase();
    if (type.kind === 'scalar' && !unread && isContractWord(name)) {
      const other = this.fresh(`${name.replace(/^_+/, '')}_value`);
      this.bind.set(name, other);
      return [this.add(other, { kind, value })];
    }
    if (type.kind === 'scalar' && (!unread || this.buffers.has(name)))
      return [this.add(this.buffers.has(name) ? otherCase : name, { kind, value })];
    if (type.kind === 'vector' && !unread) {
      // A `_w` would read as a width.
      const suffixes = count === 4 ? ['0', '1', '2', '3'] : [...'xyz'.slice(0, count)];
      const sides =
        (isExtent(name) && count === 2) || (/viewport/i.test(name) && count === 4) ? ['width', 'height'] : [];
      const lanes = [...suffixes.slice(0, count - sides.length).map((lane) => `${name}_${lane}`), ...sides];
      const names = lanes.map((lane) => this.fresh(this.members.has(lane) ? `${name}_${lane}` : lane));
      this.bind.set(name, names);
      return names.map((lane) => this.add(lane, { kind }));
    }
    // A counter in front of a runtime array.
    if (type.kind === 'atomic') {
      this.bind.set(name, [0]);
      return [];
    }
    // All differ, so that a wrong index shows. Weights sum to nearly 1, and a matrix is near the identity.
    const at = (i: number): number => {
      if (kind !== 'f32') return i + 2;
      if (type.kind === 'matrix') return i % (type.rows + 1) === 0 ? 0.9 - i / 100 : (i + 1) / 100;
      return (2 * (i + 1)) / (count * (count + 1) + 1);
    };
    const values = Array.from({ length: count }, (_, i) => Number(at(i).toPrecision(4)));
    this.bind.set(name, count === 1 ? values[0]! : values);
    return kind === 'f32' ? [] : values.map(constant);
  }
}
