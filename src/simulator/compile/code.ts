// The JavaScript of one function, line by line. Its variables are handed out and taken back as a stack, since a
// generator saves every one of them each time that it yields.
import { SIGNAL } from '../program.ts';
import type { Operand } from './values.ts';

export class Code {
  /** It must be a generator. */
  yields = false;
  /** The tag of the conditions that enclose what is being written. */
  control = '0';
  private meter = { cost: 1 };
  private readonly lines: (string | { cost: number })[] = [this.meter];
  private used = 0;
  private most = 0;

  /** With `traced`, every variable has a second one for its tag. */
  constructor(readonly traced: boolean) {}

  line(js: string): void {
    this.lines.push(js);
  }

  /** Counts scalar operations against the budget. */
  charge(cost = 1): void {
    this.meter.cost += cost;
  }

  /** What follows may run more or less often than what came before, so it is charged apart. */
  branch(): void {
    this.lines.push((this.meter = { cost: 0 }));
  }

  block(head: string, write: () => void): void {
    this.line(`${head} {`);
    write();
    this.line('}');
  }

  /** Hands `signal` to the scheduler. */
  yield(signal: number, test = 'true'): void {
    this.yields = true;
    this.line(`if (${test}) yield ${signal};`);
  }

  local(): Operand {
    const at = this.used++;
    this.most = Math.max(this.most, this.used);
    return { js: `v${at}`, tag: this.traced ? `g${at}` : '0' };
  }

  /** Takes back the variables that `write` asks for. */
  scoped(write: () => void): void {
    const { used } = this;
    write();
    this.used = used;
  }

  /** An expression for the join of some tags. */
  joined(...tags: string[]): string {
    const [first = '0', ...rest] = new Set(tags.filter((tag) => tag !== '0'));
    return rest.reduce((sum, tag) => `M.join(${sum}, ${tag})`, first);
  }

  assign(target: Operand, { js, tag }: Operand): void {
    this.line(`${target.js} = ${js};`);
    if (this.traced) this.line(`${target.tag} = ${tag};`);
  }

  /** A new variable that holds `js`, which depends on the operands in `from`. */
  compute(js: string, from: Operand[] = []): Operand {
    const result = this.local();
    this.charge();
    this.assign(result, { js, tag: this.joined(...from.map(({ tag }) => tag)) });
    return result;
  }

  /**
   * `T` is the thread, `P` and `W` are where its private and workgroup memory start, and `M` is the Machine. A generator
   * is costly to make, so that of an entry point goes round again for the same lane of a later workgroup.
   */
  text(name: string, params: string[], isEntry = false): string {
    const locals = Array.from({ length: this.most }, (_, at) => (this.traced ? `, v${at}, g${at}` : `, v${at}`));
    const lines = this.lines.map((line) =>
      typeof line === 'string' ? line : line.cost ? `M.fuel -= ${line.cost};` : '',
    );
    const body = `call: {\n${lines.join('\n')}\n}`;
    return `function${this.yields ? '*' : ''} ${name}(${['T', ...params].join(', ')}) {
      let P = T.base, W = T.group.base${locals.join('')};
      ${isEntry && this.yields ? `for (;; yield ${SIGNAL.end}) ${body}` : body}
    }`;
  }
}
