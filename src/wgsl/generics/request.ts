import type { Span } from '../../base/diagnostic.ts';

/** One use of a generic struct, and the type that it needs. */
export interface Request {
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
