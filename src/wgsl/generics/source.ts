// What is known of the user's text before any of it is specialized.
import { arrayTypeOf, bufferNamed, valueNamed, type Environment } from '../environment.ts';
import { constantText, providedUses } from '../passes/generate.ts';
import { rootOf } from '../sema/effects.ts';
import { scopeOf, type NameUse } from '../sema/scope.ts';
import { concrete } from '../sema/types.ts';
import type { Call, Fn, Module, Name, Named, Node } from '../syntax/ast.ts';
import { quote } from '../syntax/parser.ts';
import { attributeOf, holds, isFamilyIndex, walk } from '../syntax/tree.ts';
import { isExpanded } from './control.ts';

/** What `generate` will declare for a name, as far as its type and value go. */
function declarationOf({ name, span }: Name, environment: Environment): Named {
  const [buffer, value] = [bufferNamed(name, environment), valueNamed(name, environment)];
  let text = `alias ${name} = ${environment.element}`;
  if (buffer !== undefined) text = `var<storage> ${name}: ${arrayTypeOf(environment.buffers[buffer]!)}`;
  else if (value) {
    const constant = !value.runtime && !value.dynamic && [value.value].flat().every(Number.isFinite);
    const { length } = [value.value].flat();
    const type = length > 1 && length <= 4 ? `vec${length}<${concrete(value.scalar)}>` : concrete(value.scalar);
    text = constant ? constantText(name, value) : `var<private> ${name}: ${type}`;
  }
  const declared = quote.declarations(`${text};`, span)[0] as Named;
  return declared.kind === 'variable' ? { ...declared, generated: true } : declared;
}

/** What decides, at run time, whether other code runs or counts. */
function conditionOf(node: Node): Node | null | undefined {
  if (node.kind === 'if' || node.kind === 'for') return isExpanded(node as Node) ? null : node.test;
  if (node.kind === 'while' || node.kind === 'break') return node.test;
  if (node.kind === 'binary') return node.op === '&&' || node.op === '||' ? node.left : null;
  if (node.kind === 'call') return node.callee.name === 'select' ? node.args[2] : null;
  return node.kind === 'switch' ? node.value : null;
}

export class GenericModule {
  readonly hasFamilies: boolean;
  /** What a condition depends on, through any number of declarations. */
  readonly tested = new Set<Named | undefined>();
  private readonly uses = new Map<Name, NameUse>();
  /** The contract's declarations of the names that the text leaves out. */
  readonly provided = new Map<Name, Named>();
  /** Variables that are assigned to, or whose address is taken. */
  readonly changed = new Set<Named | undefined>();
  /** Unrolled counters, and the constants that are made from them. */
  private readonly rolling = new Set<Named | undefined>();

  constructor(
    readonly module: Module,
    readonly environment: Environment,
  ) {
    for (const uses of scopeOf(module).usesIn.values()) for (const use of uses) this.uses.set(use.name, use);
    const declared = new Map<string, Named>();
    for (const { name } of providedUses(module, environment)) {
      if (!declared.has(name.name)) declared.set(name.name, declarationOf(name, environment));
      this.provided.set(name, declared.get(name.name)!);
    }
    const test = (root: Node | null | undefined): void => {
      if (root) walk(root, (node) => void (node.kind === 'name' && this.tested.add(this.targetOf(node))));
    };
    walk(module, (node) => {
      const place = node.kind === 'assign' ? node.target : node.kind === 'unary' && node.op === '&' ? node : null;
      const root = place && rootOf(place);
      if (root) this.changed.add(this.targetOf(root));
      if (node.kind === 'for' && node.init?.kind === 'variable' && attributeOf(node, 'unroll'))
        this.rolling.add(node.init);
      if (node.kind === 'variable' && node.keyword === 'const' && this.rolls(node)) this.rolling.add(node);
      test(conditionOf(node));
    });
    for (const target of this.tested) if (target?.kind === 'variable') test(target.init);
    this.hasFamilies = holds(module, isFamilyIndex);
  }

  targetOf(name: Name): Named | undefined {
    return this.uses.get(name)?.target;
  }

  needsType(name: Name): boolean {
    const position = this.uses.get(name)?.position;
    return position === 'type' || position === 'callee';
  }

  /** Whether `node` is this word of the language, which the text does not use for something of its own. */
  isWord(node: Node, word: string): boolean {
    return node.kind === 'name' && node.name === word && !this.targetOf(node);
  }

  /** Whether the type that a call returns depends on an unrolled counter. */
  resultRolls({ callee }: Call, { generics, result }: Fn): boolean {
    return generics.some(
      (parameter, i) =>
        this.rolls(callee.template[i]!) &&
        holds(result!, (node) => node.kind === 'name' && this.targetOf(node) === parameter),
    );
  }

  private rolls(root: Node): boolean {
    return holds(root, (node) => node.kind === 'name' && this.rolling.has(this.targetOf(node)));
  }
}
