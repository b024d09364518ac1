// Loads, stores and copies. Each tests first whether its address is in bounds, and tells the Machine afterwards.
import {
  alignOf,
  leavesOf,
  lengthOf,
  sizeOf,
  strideOf,
  type Leaf,
  type Scalar,
  type Type,
} from '../../wgsl/sema/types.ts';
import type { Node } from '../../wgsl/syntax/ast.ts';
import type { AccessSite, Mode } from '../sites.ts';
import { byteAt, type Frame } from './frame.ts';
import type { Operand, Place, Scalars, Value } from './values.ts';
import { holdsArray, scalarsOf, startOfRegion, ZERO } from './values.ts';

/** Before a memory's index, these name its typed arrays in the generated code. */
export const VIEWS = { f32: 'floats', i32: 'ints', u32: 'words', f16: 'halves', tags: 'tags' } as const;

/** These name the two lists of the Machine's `onAccess`. */
export const ON_ACCESS = ['onAccess0', 'onAccess1'];

const isShared = ({ region: { variable } }: Place): boolean =>
  variable.space === 'storage' || variable.space === 'workgroup';

/** One access to a place, as a whole or scalar by scalar. */
export class Access {
  private id: number | undefined;

  constructor(
    private readonly frame: Frame,
    readonly place: Place,
    private readonly node: Node,
    private readonly mode: Mode,
    private readonly traits: Pick<AccessSite, 'accumulates' | 'discarded'> = {},
  ) {}

  /** The index of its site, which is made only for an access that a listener could hear of. */
  get site(): number {
    if (this.id !== undefined) return this.id;
    const { frame, place, mode, traits } = this;
    const { accesses } = frame.unit.tables;
    const { vector, lanes } = place;
    const type = lanes ? vector! : place.type;
    const site: AccessSite = {
      ...frame.siteOf(this.node),
      id: accesses.length,
      variable: place.region.variable,
      mode,
      atomic: type.kind === 'atomic',
      accumulates: traits.accumulates,
      discarded: traits.discarded,
      type,
      size: sizeOf(type),
      vector: vector && !lanes ? { size: sizeOf(vector), align: alignOf(vector) } : null,
    };
    return (this.id = accesses.push(site) - 1);
  }

  /** An expression for its bytes into the variable, or those of `part`. */
  offsetOf({ address, offset }: Place = this.place, more = 0): string {
    return address ? `${address.js} + ${offset + more}` : String(offset + more);
  }

  get leaves(): Leaf[] {
    const { type, vector, lanes } = this.place;
    return lanes ? lanes.map((lane) => leavesOf(vector!)[lane]!) : leavesOf(type);
  }

  /** Writes the code for each side of the test of its address. */
  ifInside(inside: () => void, outside: () => void): void {
    const { code } = this.frame;
    if (!this.place.address) return inside();
    code.block(`if (${this.place.address.js} >= 0)`, inside);
    code.block('else', outside);
  }

  tellInside(): void {
    const { place, frame } = this;
    if (!isShared(place) || frame.unit.build === 'plain') return;
    if (place.region.variable.space === 'storage' && place.type.kind !== 'atomic') frame.code.line('T.busy = true;');
    for (const list of ON_ACCESS) frame.code.line(`${list}[${this.site}](${this.offsetOf()}, T);`);
  }

  /** An expression that tells of an access out of bounds, and gives what each scalar of a read gets. */
  tellOutside(): string {
    const { js, tag } = this.place.address!;
    return `M.outside(${this.site}, ${js}, T, ${this.frame.code.traced ? tag : 0})`;
  }

  /** `part` is the place, or lies in it. */
  loadScalar(into: Operand, { scalar, offset }: Leaf, part = this.place): void {
    const { code } = this.frame;
    const { cell, tagCell } = cellOf(part, scalar, offset);
    const index = this.place.address?.tag ?? '0';
    let tag = code.joined(part.region.base === 'P' ? tagCell : '0', index);
    if (code.traced && isShared(part))
      tag = `M.load(${this.site}, ${this.offsetOf(part, offset)}, T, ${tagCell}, ${index})`;
    code.charge();
    code.assign(into, { js: scalar === 'f16' ? `fromHalf(${cell})` : cell, tag });
  }

  storeScalar(value: Operand, { scalar, offset }: Leaf, part = this.place): void {
    const { code } = this.frame;
    const { cell, tagCell } = cellOf(part, scalar, offset);
    code.charge();
    code.line(`${cell} = ${scalar === 'f16' ? `toHalf(${value.js})` : value.js};`);
    if (!code.traced) return;
    const index = this.place.address?.tag ?? '0';
    const tag = code.joined(value.tag, part.region.frozen ? '0' : code.control);
    if (!isShared(part)) code.line(`${tagCell} = ${code.joined(tag, index)};`);
    else code.line(`${tagCell} = M.store(${this.site}, ${this.offsetOf(part, offset)}, T, ${tag}, ${index});`);
  }

  /** What a scalar that is read out of bounds gets, where the listeners give the number `given`. */
  loadOutside(into: Operand, scalar: Scalar, given: string): void {
    const { code } = this.frame;
    const index = this.place.address!.tag;
    const tag = code.traced && isShared(this.place) ? `M.load(${this.site}, -1, T, 0, ${index})` : index;
    code.assign(into, { js: narrowed(given, scalar), tag });
  }

  /** An update is told of by its store alone. */
  load(): Scalars {
    const { code } = this.frame;
    const { leaves } = this;
    const parts = leaves.map(() => code.local());
    const told = this.mode === 'read';
    this.ifInside(
      () => {
        leaves.forEach((leaf, i) => this.loadScalar(parts[i]!, leaf));
        if (told) this.tellInside();
      },
      () => {
        const given = parts.at(-1)!.js;
        code.line(`${given} = ${told ? this.tellOutside() : 0};`);
        leaves.forEach(({ scalar }, i) => this.loadOutside(parts[i]!, scalar, given));
      },
    );
    const { type } = this.place;
    return scalarsOf(type.kind === 'atomic' ? { ...type, kind: 'scalar' } : type, parts);
  }

  /** A value that is a place is frozen, and in bounds. */
  store(value: Value): void {
    const { frame, place } = this;
    this.ifInside(
      () => {
        if (value.kind === 'scalars') this.leaves.forEach((leaf, i) => this.storeScalar(value.parts[i]!, leaf));
        else {
          const source = new Access(frame, value, this.node, 'read');
          eachScalar(frame, [value, place], (held, leaf, [from, to]) => {
            source.loadScalar(held, leaf, from);
            this.storeScalar(held, leaf, to);
          });
        }
        this.tellInside();
      },
      () => frame.code.line(`${this.tellOutside()};`),
    );
  }
}

/** An expression for any number as a `scalar`. */
export function narrowed(js: string, scalar: Scalar): string {
  if (scalar === 'f32') return `fround(${js})`;
  if (scalar === 'f16') return `f16round(${js})`;
  if (scalar === 'bool') return `(${js}) ? 1 : 0`;
  return scalar === 'u32' ? `(${js}) >>> 0` : `(${js}) | 0`;
}

/** Tags are kept for every two bytes. */
function cellOf(place: Place, scalar: Scalar, offset: number): { cell: string; tagCell: string } {
  const { memory } = place.region;
  const at = byteAt({ ...place, offset: place.offset + offset });
  const view = scalar === 'f32' || scalar === 'f16' || scalar === 'i32' ? VIEWS[scalar] : VIEWS.u32;
  return {
    cell: `${view}${memory}[(${at}) >> ${scalar === 'f16' ? 1 : 2}]`,
    tagCell: `${VIEWS.tags}${memory}[(${at}) >> 1]`,
  };
}

/** Writes code for each scalar of some places of one type, with a loop for each array. `held` is a spare variable. */
function eachScalar(frame: Frame, places: Place[], write: (held: Operand, leaf: Leaf, parts: Place[]) => void): void {
  const { code } = frame;
  const { type } = places[0]!;
  const moved = (to: Type, by: number): Place[] => places.map((one) => ({ ...one, type: to, offset: one.offset + by }));
  code.scoped(() => {
    const held = code.local();
    if (!holdsArray(type)) {
      for (const leaf of leavesOf(type)) write(held, leaf, places);
    } else if (type.kind === 'struct') {
      for (const member of type.members) eachScalar(frame, moved(member.type, member.offset), write);
    } else if (type.kind === 'array') {
      const stride = strideOf(type);
      const at = held.js;
      const elements = moved(type.element, 0).map((one) => {
        return { ...one, address: { js: one.address ? `${one.address.js} + ${at}` : at, tag: '0' } };
      });
      code.block(`for (${at} = 0; ${at} < ${stride * lengthOf(type)!}; ${at} += ${stride})`, () => {
        code.branch();
        eachScalar(frame, elements, write);
      });
      code.branch();
    }
  });
}

/** Room of its own for a value, which is named after the expression that gives it. */
export function temporary(frame: Frame, type: Type, node: Node): Place {
  return startOfRegion(frame.unit.allocate(frame.siteOf(node).text, type, true));
}

export function store(frame: Frame, place: Place, value: Value, node: Node): void {
  new Access(frame, place, node, 'write').store(value);
}

/** `place` is in the thread's own memory. */
export function zero(frame: Frame, place: Place, node: Node): void {
  const access = new Access(frame, place, node, 'write');
  eachScalar(frame, [place], (_, leaf, [part]) => access.storeScalar(ZERO, leaf, part));
}

/** The value at a place, as it is now. */
export function load(frame: Frame, place: Place, node: Node): Value {
  const access = new Access(frame, place, node, 'read');
  if (!holdsArray(place.type)) return access.load();
  if (place.region.frozen && !place.address) return place;
  const { code } = frame;
  const copy = temporary(frame, place.type, node);
  const target = new Access(frame, copy, node, 'write');
  access.ifInside(
    () => {
      eachScalar(frame, [place, copy], (held, leaf, [from, to]) => {
        access.loadScalar(held, leaf, from);
        target.storeScalar(held, leaf, to);
      });
      access.tellInside();
    },
    () => {
      const given = code.compute(access.tellOutside());
      eachScalar(frame, [copy], (held, leaf, [to]) => {
        access.loadOutside(held, leaf.scalar, given.js);
        target.storeScalar(held, leaf, to);
      });
    },
  );
  return copy;
}
