// The uniformity graph. A vertex stands for a value, or for the control flow at some point, and is uniform only if
// all that it `needs` is. Each assignment gives its variable a new vertex, as in static single assignment form.
import type { Call, Expression, Field, Name, Named, Statement, Variable } from '../syntax/ast.ts';

/** Where a value that may differ between threads comes from. */
export type Source =
  | { kind: 'input'; node: Field; builtin: string }
  | { kind: 'memory'; node: Expression; root: Variable | Field; space: string }
  | { kind: 'result'; node: Name };

export interface Vertex {
  needs: Vertex[];
  source?: Source;
  /** It is read from memory that another thread may change. */
  shared?: boolean;
  /** It stands for control flow. */
  flow?: true;
  /** The control flow that this expression decides. */
  condition?: Expression;
  /** The control flow after a statement that some threads may leave by this `break`, `continue` or `return`. */
  jump?: Statement;
  /** For what a call gives back: the same value in the callee's graph. */
  inner?: Vertex;
}

/** A vertex that must be uniform, for the sake of a call of a built-in function. */
export interface Requirement {
  vertex: Vertex;
  builtin: Call;
  /** Set where it is this argument of the built-in that must be uniform, and not the control flow. */
  argument?: Expression;
  /** Where the built-in is in a callee: the call, the callee's requirement, and the path from that to its input. */
  through?: { call: Call; requirement: Requirement; path: Vertex[] };
}

/** Visits what `start` needs, nearest first. `reached` gets the vertex that led to each, and none is visited twice. */
export function search(start: Vertex, reached: Map<Vertex, Vertex | null>): Vertex[] {
  if (reached.has(start)) return [];
  reached.set(start, null);
  const queue = [start];
  for (const vertex of queue) {
    for (const next of vertex.needs) {
      if (reached.has(next)) continue;
      reached.set(next, vertex);
      queue.push(next);
    }
  }
  return queue;
}

/** From the start of the search that reached `end`. */
export function pathTo(end: Vertex, reached: ReadonlyMap<Vertex, Vertex | null>): Vertex[] {
  const path: Vertex[] = [];
  for (let vertex: Vertex | null = end; vertex; vertex = reached.get(vertex)!) path.push(vertex);
  return path.reverse();
}

/** What each variable of a function holds. Changes are logged, so that a branch costs only what it changes. */
export class Contents {
  private readonly now = new Map<Named, Vertex>();
  private readonly log: [Named, Vertex][] = [];

  get(variable: Named): Vertex | undefined {
    return this.now.get(variable);
  }

  set(variable: Named, value: Vertex): void {
    const before = this.now.get(variable);
    if (before === value) return;
    if (before) this.log.push([variable, before]);
    this.now.set(variable, value);
  }

  /** At the end of its scope. */
  forget(variable: Named): void {
    this.now.delete(variable);
  }

  mark(): number {
    return this.log.length;
  }

  /** The variables in scope that have changed since `mark`, with what they held then. */
  changedSince(mark: number): Map<Named, Vertex> {
    const changed = new Map<Named, Vertex>();
    for (let i = this.log.length - 1; i >= mark; i--) if (this.now.has(this.log[i]![0])) changed.set(...this.log[i]!);
    return changed;
  }

  restore(mark: number): void {
    for (const [variable, value] of this.changedSince(mark)) this.set(variable, value);
  }
}

/** A point where paths meet, such as the end of an `if`, or of a loop with several `break`s. */
export class Join {
  private readonly merged = new Map<Named, Vertex>();
  private mark: number;
  private paths = 0;

  constructor(private readonly contents: Contents) {
    this.mark = contents.mark();
  }

  /** A path leads from the present point to this one. */
  arrive(): void {
    const { contents, merged } = this;
    for (const [variable, before] of contents.changedSince(this.mark)) {
      if (!merged.has(variable)) merged.set(variable, { needs: this.paths > 0 ? [before] : [] });
      merged.get(variable)!.needs.push(contents.get(variable)!);
    }
    this.mark = contents.mark();
    this.paths++;
  }

  /** Goes on from this point. */
  resume(): void {
    const { contents } = this;
    contents.restore(this.mark);
    for (const [variable, value] of this.merged) if (contents.get(variable)) contents.set(variable, value);
  }
}
