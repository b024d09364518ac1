// The module that specialization builds, and what its names mean so far.
import { formatNumber } from '../../base/count.ts';
import type { Span } from '../../base/diagnostic.ts';
import { nameSupply } from '../sema/scope.ts';
import { Semantics } from '../sema/semantics.ts';
import type { Declaration, Expression, Module, Name, Named } from '../syntax/ast.ts';
import { quote } from '../syntax/parser.ts';
import { nameNode } from '../syntax/tree.ts';
import { endless, GENERIC_LIMITS } from './request.ts';

/** Past this, a name no longer helps anybody to read the code. */
const LONGEST_NAME = 60;

export class ModuleWriter {
  readonly semantics = new Semantics({ get: (name) => this.targetOf(name) });
  /** Declarations that stand for nothing in the user's text. */
  readonly helpers: Declaration[] = [];
  private readonly supply: (wanted: string) => string;
  private readonly locals = new Map<Name, Named>();
  /** Each is worked out only when somebody asks what it means. */
  private readonly globals = new Map<string, () => Named | undefined>();
  private readonly helperNames = new Map<string, string>();
  private nodes = 0;

  constructor(source: Module) {
    this.supply = nameSupply(source);
  }

  /** A name that nothing else has, made of `words`. */
  fresh(...words: string[]): string {
    const joined = words.join('_').replaceAll('-', 'minus');
    return this.supply(
      [...joined.replace(/\P{XID_Continue}+/gu, '_').replace(/_+$/, '')].slice(0, LONGEST_NAME).join(''),
    );
  }

  targetOf(name: Name): Named | undefined {
    return this.locals.get(name) ?? this.globals.get(name.name)?.();
  }

  declare(name: string, meaning: () => Named | undefined): void {
    this.globals.set(name, meaning);
  }

  /** A use of a declaration that cannot be found by its name alone. */
  refer(target: Named, span: Span, template: Expression[] = []): Name {
    const name = nameNode(target.name, span, template);
    this.locals.set(name, target);
    return name;
  }

  /** Declares a function or struct, unless an equal one is there. `text` is all that follows its name. */
  helper(keyword: 'fn' | 'struct', wanted: string, text: string, span: Span): string {
    let name = this.helperNames.get(text);
    if (name === undefined) {
      this.helperNames.set(text, (name = this.fresh(wanted)));
      this.charge(text.length >> 2, span);
      this.add(quote.declarations(`${keyword} ${name} ${text}`, span)[0] as Declaration & Named);
    }
    return name;
  }

  add(helper: Declaration & Named): void {
    this.helpers.push(helper);
    this.declare(helper.name, () => helper);
  }

  charge(nodes: number, at: Span): void {
    if ((this.nodes += nodes) <= GENERIC_LIMITS.nodes) return;
    endless(
      `Written out, this code has over ${formatNumber(GENERIC_LIMITS.nodes)} terms. Unroll or specialize less.`,
      at,
    );
  }
}
