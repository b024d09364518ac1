import { withoutVia, type Span } from '../../base/diagnostic.ts';
import { fail } from '../../base/outcome.ts';
import type { Argument, Specialized } from './argument.ts';

/** One use of a generic struct, and the type that it needs. */
export interface TypeRequest {
  site: Span;
  /** With its arguments evaluated: `Tile<f32, 4>`. */
  type: string;
  kind: 'plain' | 'array-element' | 'rolled-call-result';
  /** Of a family's element, outermost first. */
  arrayIndices: number[];
  /** A family's element type, as written. */
  familyType: string | null;
  /** The name of the struct that is emitted for it. */
  struct: string;
}

/** One call of a generic function, and the specialization that it needs. */
export interface FunctionRequest {
  site: Span;
  /** With its arguments evaluated: `total<f32, 4>`. */
  function: string;
  /** The name of the function that is emitted for it. */
  emitted: string;
}

export type Role = Pick<TypeRequest, 'kind' | 'arrayIndices' | 'familyType'>;

export const PLAIN: Role = { kind: 'plain', arrayIndices: [], familyType: null };

export class Requests {
  private readonly distinct = new Map<string, TypeRequest>();
  private readonly calls = new Map<string, FunctionRequest>();

  get all(): TypeRequest[] {
    return [...this.distinct.values()];
  }

  get functions(): FunctionRequest[] {
    return [...this.calls.values()];
  }

  noteCall(written: string, emitted: string, site: Span): void {
    const key = `${site.line} ${site.column} ${emitted} ${site.file}`;
    if (!this.calls.has(key)) this.calls.set(key, { site: withoutVia(site), function: written, emitted });
  }

  /** Notes that `site` needs a type, which has this role there, and the structs in its arguments. */
  note({ itself, nested }: Pick<Argument, 'itself' | 'nested'>, site: Span, role = PLAIN): void {
    if (itself) this.add(itself, site, role);
    for (const inner of nested) this.add(inner, site, PLAIN);
  }

  private add({ type, struct }: Specialized, site: Span, role: Role): void {
    // The site fixes the family.
    const key = `${site.line} ${site.column} ${struct} ${role.kind} ${role.arrayIndices.join()} ${site.file}`;
    if (!this.distinct.has(key)) this.distinct.set(key, { site: withoutVia(site), type, ...role, struct });
  }
}

/** Where specialization is taken not to end. */
export const GENERIC_LIMITS = {
  /** Specializations, each asked for by the last. Below the depth to which calls may nest. */
  depth: 384,
  specializations: 20_000,
  iterations: 16_384,
  /** Terms and statements written out. More than an entry point's inlined size may be. */
  nodes: 300_000,
  /** Characters in a type, which `Pair<E, E>` doubles at each level. */
  typeLength: 16_384,
};

export function endless(message: string, at: Span): never {
  return fail('specialization-limit', message, at);
}
