// What a Program assumes of its dims and params. Where the planner makes a choice that other values might not share,
// it either states a condition on them, or fixes them at the case's.
import type { Expr } from '../contract/expr.ts';
import type { Step } from '../contract/steps.ts';
import type { Formula } from '../runtime/formula.ts';
import type { Condition } from '../runtime/program.ts';
import { apply, formulaOf, substitute, variablesOf, type SymbolicScope } from './formulas.ts';

/** The iterations of this step differ in more than numbers, so the planner must start again and write them out. */
export class Unroll extends Error {
  constructor(readonly step: Step) {
    super();
  }
}

/** No dim can have such a name. */
const counterAt = (depth: number): string => `#${depth}`;

export class Variables {
  /** By name, a clause that says why. */
  readonly fixed = new Map<string, string>();
  /** The repeats that are being planned as loops, outermost first. */
  readonly loops: Step[] = [];
  private readonly required = new Map<string, Condition>();

  get conditions(): Condition[] {
    return [...this.required.values()];
  }

  /** Plans the body of a loop, and gives the name of its counter. */
  inLoop(step: Step, body: (counter: string) => void): string {
    const counter = counterAt(this.loops.push(step));
    body(counter);
    this.loops.pop();
    return counter;
  }

  /** What is being planned must be the same in each iteration, as far as it depends on these. */
  holdStill(...formulas: Formula[]): void {
    const names = formulas.flatMap(variablesOf);
    const loop = this.loops.find((_, i) => names.includes(counterAt(i + 1)));
    if (loop) throw new Unroll(loop);
  }

  /** What is being planned cannot be in a loop at all. */
  leaveLoops(): void {
    if (this.loops[0]) throw new Unroll(this.loops[0]);
  }

  fix(why: string, ...formulas: Formula[]): void {
    this.holdStill(...formulas);
    for (const name of formulas.flatMap(variablesOf)) if (!this.fixed.has(name)) this.fixed.set(name, why);
  }

  /** It holds for the case. `text` reads on from "it needs". */
  require(formula: Formula, text: string): void {
    this.holdStill(formula);
    const holds = substitute(formula);
    const key = JSON.stringify(holds);
    if (typeof holds !== 'number' && !this.required.has(key)) this.required.set(key, [holds, text]);
  }

  requireEqual(these: Formula[], those: Formula[], text: string): void {
    these.forEach((one, axis) => this.require(apply('==', substitute(one), substitute(those[axis]!)), text));
  }

  requireAll(conditions: Expr[], symbols: SymbolicScope, owner = ''): void {
    for (const one of conditions) this.require(formulaOf(one, symbols), `\`${one.text}\`${owner}`);
  }
}
