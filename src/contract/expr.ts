import type { Span } from '../base/diagnostic.ts';

/** A contract expression, with its place in the file. A YAML number or boolean is one too. */
export interface Expr {
  text: string;
  span: Span;
}
