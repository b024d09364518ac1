// The values that a contract lists under `dynamic` come from one uniform, so that all their values share one shader.
import { fail } from '../../base/outcome.ts';
import { valueNamed, type Environment } from '../environment.ts';
import { isExpanded } from '../generics/control.ts';
import { freeUses, nameSupply } from '../sema/scope.ts';
import type { Module, Name, Node } from '../syntax/ast.ts';
import { quote } from '../syntax/parser.ts';
import { eachChild, rewrite } from '../syntax/tree.ts';
import { RESERVED } from '../syntax/words.ts';
import { isValueUse } from './generate.ts';

function dynamicUses(module: Module, environment: Environment): Set<Node> {
  const names = freeUses(module).flatMap((use) => (isValueUse(use) ? use.name : []));
  return new Set(names.filter(({ name }) => !RESERVED.has(name) && valueNamed(name, environment)?.dynamic));
}

/** Why `child` must be a constant, as it reads on from "and". */
function needOf(parent: Node, child: Node, module: Module): string | undefined {
  if (parent.kind === 'name') return 'a type needs a constant';
  if (parent.kind === 'attribute') return `\`@${parent.name}\` needs a constant`;
  if (parent.kind === 'const_assert') return '`const_assert` needs a constant';
  if (parent.kind === 'clause') return child === parent.body ? undefined : 'a `case` needs a constant';
  if (parent.kind === 'variable' && module.declarations.includes(parent))
    return 'a declaration outside a function needs a constant';
  if (parent.kind === 'variable')
    return parent.keyword === 'const' ? 'a `const` needs a constant, which a `let` does not' : undefined;
  const isHeader = child.kind !== 'block' && child.kind !== 'if' && child.kind !== 'attribute';
  return isHeader && isExpanded(parent) ? 'this is worked out before the kernel runs' : undefined;
}

export function failAsDynamic({ name, span }: Pick<Name, 'name' | 'span'>, need: string): never {
  const known = `\`${name}\` is dynamic, so it is known only at run time, and ${need}.`;
  return fail('compile', `${known} Use a constant here, or take it, or what it depends on, out of \`dynamic\`.`, span);
}

/** `module` is as the user wrote it, before generics and unrolling are worked out. */
export function checkDynamicUses(module: Module, environment: Environment): void {
  const uses = dynamicUses(module, environment);
  const visit = (node: Node, need: string | undefined): void => {
    if (need && uses.has(node)) failAsDynamic(node as Name, need);
    eachChild(node, (child) => visit(child, needOf(node, child, module) ?? need));
  };
  if (uses.size > 0) visit(module, undefined);
}

export function readFromUniform(module: Module, environment: Environment): Module {
  const uses = dynamicUses(module, environment);
  const [first] = uses;
  if (!first) return module;
  const fresh = nameSupply(module);
  const [struct, uniform] = [fresh('Dynamic'), fresh('dynamic')];
  const names = new Set([...uses].map((use) => (use as Name).name));
  const members = [...names].map((name) => {
    const { value, scalar } = valueNamed(name, environment)!;
    const stored = scalar === 'bool' ? 'u32' : scalar;
    const { length } = [value].flat();
    return `${name}: ${length > 1 ? `vec${length}<${stored}>` : stored}`;
  });
  const added = quote.declarations(
    `struct ${struct} { ${members.join()} } var<uniform> ${uniform}: ${struct};`,
    first.span,
  );
  const { declarations } = rewrite(module, (node, original) => {
    if (node.kind !== 'name' || !uses.has(original)) return node;
    const member = `${uniform}.${node.name}`;
    return quote.expression(
      valueNamed(node.name, environment)!.scalar === 'bool' ? `(${member} != 0u)` : member,
      node.span,
    );
  });
  return { ...module, declarations: [...added, ...declarations] };
}
