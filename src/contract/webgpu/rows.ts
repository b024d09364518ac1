// `valid` and `order`: which rows of an output count, and whether their order does.
import type { Field } from '../field.ts';
import type { Output } from '../kernel.ts';

export function readRows(at: Field): Pick<Output, 'valid' | 'unordered'> {
  at.at('order').oneOf(['any'], 'binding');
  return { valid: at.at('valid').text?.trim() ?? null, unordered: at.at('order').text === 'any' };
}

/**
 * `fields` and `dtypes` have an item for each output. Whether a count has one element depends on the case. One order
 * holds for all the outputs with one `valid`, so it marks them all where one has `order: any`.
 */
export function linkRows(outputs: Output[], fields: Field[], dtypes: string[][]): void {
  const names = outputs.map(({ name }) => name);
  outputs.forEach((output, i) => {
    const { name, shape, valid, unordered } = output;
    const at = fields[i]!.at(valid === null ? 'order' : 'valid');
    if ((valid !== null || unordered) && shape?.length === 0)
      at.error('binding', `\`${name}\` is a scalar, so it has no rows for ${at.label}.`);
    if (valid === null) return;
    // A member of a struct, such as `list.count`, waits for the WGSL to tell its type.
    const index = names.findIndex((one, i) => one === valid || (outputs[i]!.element && valid.startsWith(`${one}.`)));
    const isMember = outputs[index]?.element !== undefined;
    const float = dtypes[index]?.find((dtype) => !/^[IU]\d/.test(dtype));
    if (index < 0) at.unknown('binding', `No output is called \`${valid}\`.`, valid, names);
    else if (!isMember && outputs[index]!.valid !== null)
      at.error('binding', `\`${valid}\` counts rows, so it cannot have a \`valid\` itself.`);
    else if (!isMember && float)
      at.error('binding', `\`${valid}\` counts rows, but it is ${float}. Give it \`dtype_rule: fixed(U32)\`.`);
    output.unordered = outputs.some((other) => other.valid === valid && other.unordered);
  });
}
