// Follows values from the reads that gave them to the stores to workgroup memory that keep them. A tag is a set of
// accesses: `n + 1` is the nth access alone, and `-n - 1` is the nth join of two tags.
import type { Dataflow, Thread } from '../simulator/listener.ts';
import type { AccessSite } from '../simulator/sites.ts';
import { IntColumn } from './column.ts';
import type { Flow } from './trace.ts';

export const MAX_JOINS = 2 ** 23;

export class Tags implements Dataflow {
  /** Some joins were dropped, so a set may lack accesses. */
  exhausted = false;
  private readonly joins = new IntColumn();
  private readonly saw = new IntColumn();
  private readonly fed = new IntColumn();
  /** The same by site, for the access that is under way. */
  private readonly seeing: number[] = [];
  private readonly feeding: number[] = [];

  join(a: number, b: number): number {
    if (a === 0 || a === b || this.holds(b, a)) return b;
    if (b === 0 || this.holds(a, b)) return a;
    if ((this.exhausted ||= this.joins.length === 2 * MAX_JOINS)) return a;
    this.joins.push(a);
    this.joins.push(b);
    return -this.joins.length / 2;
  }

  load({ id, mode, atomic }: AccessSite, offset: number, _: Thread, stored: number, index: number): number {
    if (offset < 0) return index;
    this.seeing[id] = this.join(this.seeing[id] ?? 0, stored);
    // The value of `a += b` goes nowhere but to its own store, and `b` may make accesses before that is told.
    return mode === 'update' && !atomic ? index : this.join(this.saw.length + 1, index);
  }

  store({ id, variable }: AccessSite, offset: number, _: Thread, value: number, index: number): number {
    if (offset < 0 || variable.space !== 'workgroup') return 0;
    this.feeding[id] = this.join(this.feeding[id] ?? 0, this.join(value, index));
    return this.saw.length + 1;
  }

  /** The access whose scalars were just loaded or stored has been made. */
  access({ id }: AccessSite): void {
    this.saw.push(this.seeing[id] ?? 0);
    this.fed.push(this.feeding[id] ?? 0);
    this.seeing[id] = this.feeding[id] = 0;
  }

  /** With only the joins that are in use. The access that was made `order[i]`th becomes the ith. */
  flow(order: Int32Array): Flow {
    const pairs = this.joins.values;
    const places = new Int32Array(order.length);
    order.forEach((made, at) => (places[made] = at));
    const renamed = new Int32Array(pairs.length / 2);
    const keep = (tag: number): void => void (tag < 0 && (renamed[-tag - 1] = 1));
    const rename = (tag: number): number => (tag > 0 ? places[tag - 1]! + 1 : tag < 0 ? renamed[-tag - 1]! : 0);
    this.saw.values.forEach(keep);
    this.fed.values.forEach(keep);
    // A join comes after those that it holds.
    for (let at = pairs.length - 1; at >= 0; at--) if (renamed[at >> 1]) keep(pairs[at]!);
    const joins = new IntColumn();
    for (let join = 0; join < renamed.length; join++) {
      if (!renamed[join]) continue;
      joins.push(rename(pairs[2 * join]!));
      joins.push(rename(pairs[2 * join + 1]!));
      renamed[join] = -joins.length / 2;
    }
    return {
      joins: joins.values.slice(),
      saw: order.map((made) => rename(this.saw.at(made))),
      fed: order.map((made) => rename(this.fed.at(made))),
    };
  }

  /** It looks only one join deep, which keeps a loop that reads nothing from making new tags. */
  private holds(tag: number, part: number): boolean {
    return tag < 0 && (this.joins.at(-2 * tag - 2) === part || this.joins.at(-2 * tag - 1) === part);
  }
}
