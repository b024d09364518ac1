// Names: those that WGSL predeclares, those that are misspelt or taken, and the order in which declarations need each other.
import { didYouMean } from '../../base/suggest.ts';
import { SIGNATURES } from '../sema/overloads.ts';
import { scopeOf } from '../sema/scope.ts';
import { handleType, isTextureFunction, TEXTURE_FUNCTIONS } from '../sema/textures.ts';
import type { Declaration, Module, Name, Named, Node } from '../syntax/ast.ts';
import { nodesIn, walk } from '../syntax/tree.ts';
import { isBufferFunction, isTypeWord, RESERVED } from '../syntax/words.ts';
import { reject, type Context } from './context.ts';

export const isBuiltin = (name: string): boolean =>
  name === 'bitcast' || SIGNATURES.has(name) || isTextureFunction(name);

const COMMON_TYPES =
  'bool i32 u32 f32 array atomic vec2 vec3 vec4 vec2f vec3f vec4f vec2u vec3u vec4u vec2i vec3i vec4i sampler texture_2d texture_storage_2d';

/** Says what a name is, where something else is `wanted`. */
export function rejectName(context: Context, node: Name, wanted: 'value' | 'type' | 'function'): never {
  const { name } = node;
  const target = context.targetOf.get(node);
  let is: string | undefined;
  if (target)
    is = target.kind === 'fn' ? 'a function' : 'keyword' in target || target.kind === 'field' ? 'a value' : 'a type';
  else if (isBuiltin(name) || isBufferFunction(name)) is = 'a function';
  else if (isTypeWord(name) || name === 'buffer' || handleType(name)) is = 'a word of WGSL for a type or for memory';
  if (is) reject(`\`${name}\` is ${is}, and a ${wanted} is needed here.`, node);

  const declarations = nodesIn(context.within, 'variable', 'field');
  const local = declarations.find((one) => one.name === name && one !== context.within);
  if (local && wanted === 'value')
    reject(`\`${name}\` cannot be used here. It lasts only from its declaration to the end of its block.`, node);
  const known = [...declarations.map((one) => one.name), ...context.globals];
  if (wanted !== 'value') known.push(...COMMON_TYPES.split(' '));
  if (wanted === 'function') known.push('bitcast', ...SIGNATURES.keys(), ...TEXTURE_FUNCTIONS);
  reject(
    `\`${name}\` is not declared.${didYouMean(
      name,
      known.filter((one) => one !== name),
    )}`,
    node,
  );
}

function checkDistinct(nodes: readonly Node[]): void {
  const seen = new Set<string>();
  for (const node of nodes) {
    if (!/^(variable|field|fn|struct|alias)$/.test(node.kind)) continue;
    const { name } = node as Named;
    if (seen.has(name)) reject(`\`${name}\` is already declared in this scope.`, node);
    if (RESERVED.has(name)) reject(`\`${name}\` is a reserved word in WGSL. Choose another name.`, node);
    if (name.startsWith('__')) reject(`\`${name}\` starts with two underscores, which no name may do.`, node);
    seen.add(name);
  }
}

export function checkDeclaredNames(module: Module): void {
  checkDistinct(module.declarations);
  walk(module, (node) => {
    if (node.kind === 'fn') checkDistinct([...node.params, ...node.body.body]);
    else if (node.kind === 'struct') checkDistinct(node.members);
    else if (node.kind === 'block') checkDistinct(node.body);
    else if (node.kind === 'for' && node.init) checkDistinct([node.init]);
  });
}

/** Each declaration after all that it names. It keeps its own stack, since a chain may be of any length. */
export function inDependencyOrder(module: Module): Set<Declaration> {
  const { usesIn } = scopeOf(module);
  const done = new Set<Declaration>();
  const open = new Set<Declaration>();
  for (const root of module.declarations) {
    const path = done.has(root) ? [] : [{ declaration: root, next: 0 }];
    while (path.length > 0) {
      const top = path.at(-1)!;
      open.add(top.declaration);
      const use = usesIn.get(top.declaration)![top.next++];
      const target = use?.target as Declaration;
      if (!use) done.add(path.pop()!.declaration);
      else if (!usesIn.has(target) || done.has(target)) continue;
      else if (!open.has(target)) path.push({ declaration: target, next: 0 });
      else {
        const through = target === top.declaration ? '' : `, through \`${(top.declaration as Named).name}\``;
        const does =
          target.kind === 'fn' ? `calls itself${through}, and WGSL has no recursion` : `is defined by itself${through}`;
        reject(`\`${use.name.name}\` ${does}.`, use.name);
      }
    }
  }
  return done;
}
