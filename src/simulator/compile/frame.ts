// One function while it is compiled: its code, and what its names stand for.
import type { Semantics } from '../../wgsl/sema/semantics.ts';
import type { Type } from '../../wgsl/sema/types.ts';
import type { Call, Named, Node } from '../../wgsl/syntax/ast.ts';
import type { Site, StepSite } from '../sites.ts';
import { Code } from './code.ts';
import type { Source } from './source.ts';
import type { Unit } from './unit.ts';
import type { Operand, Place, Region, Value } from './values.ts';

export class Frame {
  readonly code: Code;
  readonly source: Source;
  readonly semantics: Semantics;
  readonly names = new Map<Named, Value>();
  /** Negative once a layout's coordinate is outside its shape, and then the address of the access that follows. */
  shapeStray: Operand | null = null;
  /** How many entries of the thread's path the enclosing loops take. The function's own start at `D`. */
  pathDepth = 0;
  /** The latest expression whose value is not used. */
  discarded: Node | null = null;

  /**
   * The user wrote the function if it is `stepped`. What a layout's helper does is placed at `blamed`, the user's call
   * of it.
   */
  constructor(
    readonly unit: Unit,
    readonly stepped: boolean,
    readonly blamed: Call | null,
  ) {
    this.code = new Code(unit.build === 'traced');
    this.source = unit.source;
    this.semantics = unit.source.semantics;
  }

  siteOf(node: Node): Site {
    return this.source.siteOf(this.blamed ?? node);
  }

  /** Notes in the thread's path that it has come to the next call or loop, and gives the path's length. */
  markPath(): string {
    this.code.line(`T.path[D + ${this.pathDepth}] = ${this.unit.nextId()};`);
    return `D + ${this.pathDepth + 1}`;
  }

  /** Tells the listeners that watch the thread of a step, with its value. An assignment changes the variable `whole`. */
  step(kind: StepSite['kind'], node: Node, name: () => string, value: Value | null = null, whole?: Value): void {
    if (!this.code.traced || !this.stepped) return;
    const { tables, declarations } = this.unit;
    const type: Type | null = value?.type ?? null;
    const declaration = whole && declarations.get(identityOf(whole));
    const site: StepSite = {
      id: tables.steps.length,
      kind,
      span: this.source.spanOf(node),
      name: name(),
      type,
      declaration,
    };
    tables.steps.push(site);
    if (kind === 'var') declarations.set(identityOf(value!), site);
    const shown = [value ? shownAs(value) : 'null', ...(declaration ? [shownAs(whole!)] : [])];
    this.code.line(`if (T.watched) M.step(${site.id}, T, ${shown.join(', ')});`);
  }
}

const identityOf = (variable: Value): Region | Value => (variable.kind === 'place' ? variable.region : variable);

/** An expression for the index of a place's first byte in its memory. */
export function byteAt({ region, address, offset }: Place): string {
  const terms = [region.base, address?.js, region.variable.start + offset];
  return terms.filter(Boolean).join(' + ') || '0';
}

/** An expression from which the Machine can read a value. */
export function shownAs(value: Value): string {
  if (value.kind === 'scalars') return `[${value.parts.map(({ js }) => js).join(', ')}]`;
  const shown = `{ memory: ${value.region.memory}, at: ${byteAt(value)} }`;
  return value.address ? `${value.address.js} < 0 ? null : ${shown}` : shown;
}
