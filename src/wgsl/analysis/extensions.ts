// The language extensions that a module uses. WGSL needs no directive for them, so a kernel can rely on one unawares.
import type { Span } from '../../base/diagnostic.ts';
import { spaceOf } from '../sema/resources.ts';
import { scopeOf } from '../sema/scope.ts';
import type { Semantics } from '../sema/semantics.ts';
import { alignOf, pointee, roundUp, sizeOf, strideOf, type Type } from '../sema/types.ts';
import type { Expression, Module, Name, Node, Variable } from '../syntax/ast.ts';
import { walk, withoutParens } from '../syntax/tree.ts';
import { SUBGROUPS_IN_CORE } from './collectives.ts';
import { violationOf } from './uniformity.ts';
import { viewsOf } from './views.ts';

export interface ExtensionUse {
  name: string;
  /** What needs it, as the subject of a sentence. */
  what: string;
  span: Span;
  /** A compiler may accept this use without listing the extension. */
  tolerated: boolean;
}

type Found = [name: string, what: string, at: { span: Span }, tolerated?: true] | undefined;

const STORAGE_TEXTURES = 'readonly_and_readwrite_storage_textures';
const POINTER_PARAMETERS = 'unrestricted_pointer_parameters';

/** Predeclared functions, types and enumerants. */
const PREDECLARED: [RegExp, string][] = [
  [/^(dot4[IU]8Packed|pack4x[IU]8(Clamp)?|unpack4x[IU]8)$/, 'packed_4x8_integer_dot_product'],
  [/^buffer(View|ArrayView|Length)?$/, 'buffer_view'],
  [/^immediate$/, 'immediate_address_space'],
  [/^textureBarrier$/, STORAGE_TEXTURES],
  [/^(rgba16[us]norm|rg?(8|16)[us](norm|int)|rg?16float|rgb10a2u(norm|int)|rg11b10ufloat)$/, 'texture_formats_tier1'],
];

const BUILTIN_VALUES = new Map([
  ['global_invocation_index', 'linear_indexing'],
  ['workgroup_index', 'linear_indexing'],
  ['subgroup_id', 'subgroup_id'],
  ['num_subgroups', 'subgroup_id'],
]);

/** Without the extension, arrays and structs in a uniform buffer keep to multiples of 16 bytes. */
function misalignedIn(type: Type, at: { span: Span }, seen: Set<Type>): Found {
  const found = (what: string, where: { span: Span }): Found => ['uniform_buffer_standard_layout', what, where];
  if (seen.has(type)) return undefined;
  seen.add(type);
  if (type.kind === 'array') {
    const stride = strideOf(type);
    if (stride % 16 !== 0) return found(`A uniform array with a stride of ${stride} bytes`, at);
    return misalignedIn(type.element, at, seen);
  }
  let free = 0;
  for (const member of type.kind === 'struct' ? type.members : []) {
    const { name, offset, type: own } = member;
    const alignment = own.kind === 'struct' || own.kind === 'array' ? roundUp(alignOf(own), 16) : 1;
    if (offset < free || offset % alignment !== 0)
      return found(`The uniform member \`${name}\` at byte ${offset}`, member);
    free = own.kind === 'struct' ? offset + roundUp(sizeOf(own), 16) : 0;
    const inner = misalignedIn(own, member, seen);
    if (inner) return inner;
  }
  return undefined;
}

/** The first use of each extension, or else its `requires`. The module must have no uniformity error. */
export function extensionsOf(module: Module, semantics: Semantics): ExtensionUse[] {
  const { targetOf } = scopeOf(module);
  const views = viewsOf(module);

  const predeclared = (node: Name): Found => {
    if (targetOf.has(node)) return undefined;
    const access = node.name.startsWith('texture_storage_') ? node.template[1] : undefined;
    if (access?.kind === 'name' && access.name !== 'write')
      return [STORAGE_TEXTURES, 'A storage texture that can be read', node];
    const name = PREDECLARED.find(([pattern]) => pattern.test(node.name))?.[1];
    return name ? [name, `\`${node.name}\``, node] : undefined;
  };
  const isHandle = (node: Expression): boolean => {
    const target = node.kind === 'name' ? targetOf.get(node) : undefined;
    const type =
      (target?.kind === 'variable' || target?.kind === 'field') && target.type && views.unaliased(target.type);
    return !!type && !targetOf.has(type) && /^(texture_|sampler)/.test(type.name);
  };
  const declared = (node: Variable): Found => {
    if (node.keyword === 'let' && node.init && isHandle(withoutParens(node.init)))
      return ['texture_and_sampler_let', 'A `let` that holds a texture or a sampler', node];
    return spaceOf(node) === 'uniform' ? misalignedIn(semantics.type(node), node, new Set()) : undefined;
  };
  const swizzleIn = (target: Expression): Expression | undefined => {
    const node = withoutParens(target);
    if (node.kind !== 'member' && node.kind !== 'index') return undefined;
    const several = node.kind === 'member' && /^[xyzwrgba]{2,4}$/.test(node.member);
    return several && pointee(semantics.type(node.object)).kind === 'vector' ? node : swizzleIn(node.object);
  };
  const useIn = (node: Node): Found => {
    switch (node.kind) {
      case 'name':
        return predeclared(node);
      case 'attribute': {
        const word = node.name === 'builtin' && node.args[0]?.kind === 'name' ? node.args[0].name : '';
        return BUILTIN_VALUES.has(word) ? [BUILTIN_VALUES.get(word)!, `\`${word}\``, node] : undefined;
      }
      case 'variable':
        return declared(node);
      case 'field': {
        const space = views.of(node)?.space;
        if (!space || space === 'function' || space === 'private') return undefined;
        return [POINTER_PARAMETERS, `A parameter that points into \`${space}\` memory`, node];
      }
      case 'call': {
        const part =
          targetOf.has(node.callee) && node.args.find((arg) => views.of(arg)?.pointer && views.of(arg)!.partial);
        // naga accepts this, though it lacks the rest of the extension.
        return part ? [POINTER_PARAMETERS, 'An argument that points to a part of a variable', part, true] : undefined;
      }
      case 'member':
      case 'index':
        if (!views.of(node.object)?.pointer) return undefined;
        return ['pointer_composite_access', 'Writing `p[i]` or `p.m` for `(*p)[i]` or `(*p).m`', node];
      case 'assign': {
        const swizzle = node.target && swizzleIn(node.target);
        return swizzle ? ['swizzle_assignment', 'Assigning to a swizzle', swizzle] : undefined;
      }
      default:
        return undefined;
    }
  };

  const uses = new Map<string, ExtensionUse>();
  const add = (found: Found): void => {
    if (!found) return;
    const [name, what, { span }, tolerated = false] = found;
    if (!uses.has(name) || (uses.get(name)!.tolerated && !tolerated)) uses.set(name, { name, what, span, tolerated });
  };
  walk(module, (node) => add(useIn(node)));
  const call = violationOf(module, SUBGROUPS_IN_CORE)?.requirement.builtin.callee;
  if (call) add(['subgroup_uniformity', `Calling \`${call.name}\` where only the subgroup is uniform`, call]);
  for (const directive of module.directives)
    if (directive.keyword === 'requires') for (const name of directive.words) add([name, 'This', directive]);
  return [...uses.values()];
}
