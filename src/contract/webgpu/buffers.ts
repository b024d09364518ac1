// What a variant says of buffers: those that it adds, and how it takes its inputs.
import type { Field } from '../field.ts';
import type { Scratch, Variant } from '../kernel.ts';
import { checkLayout, claimOf } from '../layout.ts';
import { RUNNING_DTYPES } from '../vocabulary.ts';
import { readClamp } from './data.ts';
import { readElement } from './elements.ts';
import { AN_INPUT, checkNames, declare, exprScopeOf, readExprs, SCRATCH, type Names } from './names.ts';
import type { WrittenVariant } from './schema.ts';
import { readTexture } from './textures.ts';

/** Adds their names to `names`. */
export function readScratchBuffers(list: Field, names: Names): Scratch[] {
  return list.items().flatMap((at): Scratch[] => {
    const [name, shape, written] = [at.at('name'), at.at('shape'), at.at('dtype')];
    if (name.text === undefined) return at.error('binding', 'A scratch buffer needs a `name`.') ?? [];
    if (!shape.node) at.error('binding', 'A scratch buffer needs a `shape`, such as `[len]`, or `[]` for a scalar.');
    const dtype = written.text?.toUpperCase() ?? null;
    if (dtype !== null && !RUNNING_DTYPES.includes(dtype))
      written.unknown('binding', `\`${written.text}\` is not a dtype that runs.`, dtype, RUNNING_DTYPES);
    const scope = exprScopeOf(names);
    const clamp = readClamp(at.at('clamp'));
    if (clamp.value) checkNames(clamp.value, scope, at);
    declare(names, name.text, SCRATCH, name);
    const element = readElement(at, ['dtype']);
    const scratch = { name: name.text, span: name.span, shape: readExprs(shape, scope), dtype, clamp };
    return [{ ...scratch, ...(element && { element }), ...readTexture(at, scratch.shape, dtype ? [dtype] : []) }];
  });
}

export function readLayouts({ layouts }: WrittenVariant, at: Field, names: Names): Variant['layouts'] {
  const inputs = [...names].flatMap(([name, what]) => (what === AN_INPUT ? name : []));
  return new Map(
    [...(layouts ?? [])].map(([name, layout]) => {
      const field = at.at(name);
      if (inputs.includes(name)) checkLayout(layout, field);
      else field.unknown('binding', `No input is called \`${name}\`.`, name, inputs, 'error', field.keySpan);
      return [name, claimOf(layout)];
    }),
  );
}
