// The array that a load or store goes to, as its helper can name it. A module-scope variable is named outright, since
// not every WebGPU lets a function take a pointer to storage or workgroup memory.
import { fail } from '../../base/outcome.ts';
import { bufferNamed, type ProvidedBuffer } from '../environment.ts';
import { knownValue } from '../generics/constant.ts';
import { rootOf } from '../sema/effects.ts';
import { spaceOf } from '../sema/resources.ts';
import { concrete, pointee, scalarOf, typeText, withScalar, type Scalar } from '../sema/types.ts';
import type { Expression, Name } from '../syntax/ast.ts';
import { print } from '../syntax/printer.ts';
import type { Helper } from './helper.ts';

export interface LayoutPlace {
  /** The variable, as the user calls it. */
  name: string;
  scalar: Scalar;
  read(address: string): string;
  write(address: string, value: string): string;
}

/** `pinned`: the path was taken earlier, by a `let`, so its indices cannot be worked out again. */
function pathOf(node: Expression, helper: Helper, pinned: boolean, depth = 0): string {
  const { output } = helper.work;
  const inner = (part: Expression): string => pathOf(part, helper, pinned, depth + 1);
  if (node.kind === 'paren') return inner(node.inner);
  if (node.kind === 'unary') return inner(node.operand);
  if (node.kind === 'member') return `${inner(node.object)}.${node.member}`;
  if (node.kind === 'index') {
    const object = inner(node.object);
    if (!pinned) return `${object}[${helper.passInteger(`part${depth}`, node.index)}]`;
    const index = knownValue(node.index, output)?.value;
    return `${object}[${index ?? fail('compile', 'Write this array out in the call, in place of a pointer to it.', helper.span)}]`;
  }
  const type = output.semantics.type(node);
  const target = node.kind === 'name' ? output.targetOf(node) : undefined;
  if (target?.kind === 'field' && type.kind === 'pointer')
    return `(*${helper.pass('data', print(target.type).text, node)})`;
  if (target?.kind === 'variable' && type.kind === 'pointer') return pathOf(target.init!, helper, true, depth + 1);
  if (target?.kind !== 'variable' || target.keyword !== 'var') {
    return helper.pass('data', typeText(withScalar(type, concrete(scalarOf(type) ?? 'int'))), node);
  }
  const [space] = target.template;
  if (space?.kind === 'name' && space.name !== 'function') return (helper.uses = target.name);
  const pointer: Expression = { kind: 'unary', op: '&', operand: node, span: node.span };
  return `(*${helper.pass('data', `ptr<function, ${typeText(type)}>`, pointer)})`;
}

/** `node` is already specialized. */
export function placeOf(node: Expression, helper: Helper): LayoutPlace {
  const { output } = helper.work;
  const root = rootOf(node);
  if (root && !output.targetOf(root)) fail('compile', `\`${root.name}\` is not declared here.`, root.span);
  const { struct } = bufferOf(root, helper) ?? {};
  if (struct && node.kind === 'name')
    fail(
      'compile',
      `A layout goes over scalars, and \`${node.name}\` holds \`${struct.name}\`. Index it yourself.`,
      node.span,
    );
  const type = pointee(output.semantics.type(node));
  const element = type.kind === 'array' ? type.element : undefined;
  if (element?.kind !== 'scalar' && element?.kind !== 'atomic') {
    const found = type.kind === 'unknown' ? 'not one' : `of type ${typeText(type)}`;
    fail('compile', `A layout goes over an array of scalars, and \`${print(node).text}\` is ${found}.`, node.span);
  }
  const path = pathOf(node, helper, false);
  const atomic = element.kind === 'atomic';
  const name = root?.name ?? 'array';
  const read = (address: string): string => (atomic ? `atomicLoad(&${path}[${address}])` : `${path}[${address}]`);
  const { packed, element: unpacked } = bufferOf(root, helper) ?? {};
  if (!packed) {
    const write = (address: string, value: string): string =>
      atomic ? `atomicStore(&${path}[${address}], ${value});` : `${path}[${address}] = ${value};`;
    return { name, scalar: concrete(element.scalar), read, write };
  }
  const perWord = 32 / packed.bits;
  const lies = `\`${name}\` is ${packed.dtype}, which lies ${perWord} to a word in \`array<u32>\`.`;
  if (element.scalar !== 'u32') fail('compile', `${lies} Declare it so.`, node.span);
  return {
    name,
    scalar: unpacked!,
    read: (address) =>
      packed.unpack(read(`u32(${address}) / ${perWord}u`), `(u32(${address}) % ${perWord}u * ${packed.bits}u)`),
    write: () =>
      fail('compile', `${lies} Threads that each stored a part of one would race, so write whole words.`, node.span),
  };
}

/** The contract's buffer that a storage variable of this name stands for. */
function bufferOf(root: Name | null | undefined, helper: Helper): ProvidedBuffer | undefined {
  const target = root && helper.work.output.targetOf(root);
  if (target?.kind !== 'variable') return undefined;
  // A pointer that a `let` holds leads to the same variable.
  if (target.keyword === 'let' && target.init) return bufferOf(rootOf(target.init), helper);
  const { environment } = helper.work.source;
  return spaceOf(target) === 'storage' ? environment.buffers[bufferNamed(target.name, environment) ?? -1] : undefined;
}
