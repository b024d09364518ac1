// Declarations of `var`, `let`, `const` and `override`, in a function or outside one.
import { formatNumber } from '../../base/count.ts';
import { concrete, isHandle, scalarOf, sizeOf, withScalar } from '../sema/types.ts';
import type { Variable } from '../syntax/ast.ts';
import { attributeOf } from '../syntax/tree.ts';
import { checkAttributes } from './attributes.ts';
import { CONSTANT, named, OVERRIDE, reject, RUN_TIME, type Context, type Memory } from './context.ts';
import { valueOf } from './expressions.ts';
import { checkFits, checkStage } from './operands.ts';
import { checkConstructible, checkStoreType } from './properties.ts';
import { memoryIn, pointedMemory, typeOf } from './types.ts';

const STAGES = { const: CONSTANT, override: OVERRIDE, let: RUN_TIME, var: RUN_TIME };
/** Dawn's limit on a variable that one thread has to itself. WGSL promises only 8,192. */
const MAX_OWN_BYTES = 65536;
/** Dawn's limit on an array in `workgroup` memory. */
const MAX_WORKGROUP_COUNT = 65535;

function memoryOf(context: Context, node: Variable): Memory {
  const { name, template } = node;
  const isLocal = context.within !== node;
  const type = context.semantics.type(node);
  const isSpaceless = !!node.type && (type.kind === 'unknown' || isHandle(type));
  if (template[2]) reject('A `var` takes an address space and an access mode, and no more.', template[2]);
  if (!template[0] && !isLocal && !isSpaceless)
    reject(
      `Outside a function, \`${name}\` needs an address space, as in \`var<private>\` or \`var<workgroup>\`.`,
      node,
    );
  const { space, access } = template[0]
    ? memoryIn(context, template[0], template[1])
    : { space: isLocal ? 'function' : 'handle', access: 'read_write' };
  if (isLocal !== (space === 'function'))
    reject(`A \`var<${space}>\` must be declared ${isLocal ? 'outside every' : 'in a'} function.`, node);
  if (node.init && !isLocal && space !== 'private')
    reject(`A \`var<${space}>\` cannot be given a value here.`, node.init);
  return { space, access, root: node };
}

export function checkVariable(context: Context, node: Variable): void {
  const { keyword, name, init } = node;
  const { semantics } = context;
  const stated = node.type && typeOf(context, node.type);
  const value = init && valueOf(context, init);
  if (!stated && !value) reject(`\`${name}\` needs a type or a value.`, node);
  if (keyword !== 'var' && node.template[0]) reject(`A \`${keyword}\` has no address space.`, node.template[0]);
  const memory = keyword === 'var' ? memoryOf(context, node) : undefined;

  const isBound = !!memory && /^(storage|uniform|handle)$/.test(memory.space);
  checkAttributes(context, node.attributes, isBound ? 'buffer' : keyword === 'override' ? 'override' : 'variable');
  if (isBound && !(attributeOf(node, 'group') && attributeOf(node, 'binding')))
    reject(`\`${name}\` needs a \`@group\` and a \`@binding\`.`, node);

  if (value) {
    const what = `The value of \`${name}\``;
    if (keyword === 'const' || context.within === node)
      checkStage(value, keyword === 'const' ? CONSTANT : OVERRIDE, what, init);
    const scalar = scalarOf(value.type);
    const inferred = scalar && keyword !== 'const' ? withScalar(value.type, concrete(scalar)) : value.type;
    const pointed = stated?.kind === 'pointer' ? pointedMemory(context, node.type!) : undefined;
    checkFits(context, init, value, stated ?? inferred, what, pointed);
  }
  const type = semantics.type(node);
  if (memory) checkStoreType(type, memory, node);
  else if (type.kind !== 'pointer' && !(isHandle(type) && keyword === 'let'))
    checkConstructible(type, `A \`${keyword}\``, node);
  if (keyword === 'override' && type.kind !== 'scalar')
    reject(`An \`override\` must be a single number or \`bool\`, and not of type ${named(type)}.`, node);
  const isOwn = memory ? /^(function|private)$/.test(memory.space) : keyword === 'let';
  if (isOwn && context.isUsed && sizeOf(type) > MAX_OWN_BYTES) {
    const [bytes, most] = [sizeOf(type), MAX_OWN_BYTES].map((count) => formatNumber(count));
    reject(`\`${name}\` takes ${bytes} bytes in each thread, and at most ${most} can be compiled.`, node);
  }
  for (let part = type; memory?.space === 'workgroup' && part.kind === 'array'; part = part.element) {
    if ((part.count ?? 0) > MAX_WORKGROUP_COUNT && !part.overridden)
      reject(`An array in \`workgroup\` memory can have at most ${formatNumber(MAX_WORKGROUP_COUNT)} elements.`, node);
  }
  // The name of a texture or a sampler is a value, and no reference.
  const reached = isHandle(type) ? undefined : (memory ?? value?.memory);
  context.declared.set(node, { type, stage: STAGES[keyword], memory: reached });
}
