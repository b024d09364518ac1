// A port's WGSL and reference. One writes zeros and the other ones, so that no untouched port passes, not even one
// that works in place.
import type { PortDraft } from './draft.ts';
import { Namer, type PortOperand } from './signature.ts';

/** Names that the kernel's skeleton uses for itself. */
const SKELETON = ['main', 'id', 'i'];
const JS_RESERVED = new Set(
  `arguments await break case catch class const continue debugger default delete do else enum eval export extends false
  finally for function if implements import in instanceof interface let new null package private protected public return
  static super switch this throw true try typeof var void while with yield i`.split(/\s+/),
);

/** For each name of the contract, what the code of one language calls it. */
export type Spelling = Map<string, string>;

function spellingOf({ inputs, outputs, dims, params }: PortDraft, isReserved: (name: string) => boolean): Spelling {
  const flags = inputs.flatMap(({ name, optional }) => (optional ? `has_${name}` : []));
  const names = [...[...inputs, ...outputs, ...params].map(({ name }) => name), ...dims.keys(), ...flags];
  const namer = new Namer();
  for (const name of names) namer.take(name);
  return new Map(names.map((name) => [name, isReserved(name) ? namer.take(`${name}_`) : name]));
}

export function wgslSpelling(draft: PortDraft, isReserved: (name: string) => boolean): Spelling {
  return spellingOf(draft, (name) => isReserved(name) || SKELETON.includes(name));
}

export function countOf({ shapes }: PortDraft, operand: PortOperand, spelling?: Spelling): string {
  const extents = shapes.get(operand)!.map((extent) => spelling?.get(extent) ?? extent);
  return extents.join(' * ') || '1';
}

function legend(draft: PortDraft, spelling: Spelling): string {
  const { inputs, outputs, dims, params, shapes } = draft;
  const spelt = (name: string): string => spelling.get(name) ?? name;
  const tensor = (operand: PortOperand, note: string): string =>
    `${spelt(operand.name)}[${shapes.get(operand)!.map(spelt).join(', ')}]${note}`;
  const groups = {
    Inputs: inputs.map((input) => tensor(input, input.optional ? ` if has_${input.name}` : '')),
    Outputs: outputs.map((output) => tensor(output, output.host ? ` in place of ${spelt(output.host.name)}` : '')),
    Dims: [...dims.keys()].map(spelt),
    Params: params.map(({ name, kind }) => `${spelt(name)}: ${kind}`),
  };
  const lines = Object.entries(groups).filter(([, items]) => items.length > 0);
  return [
    '// From the contract. Tensors are flat and row-major.',
    ...lines.map(([title, items]) => `//   ${title}: ${items.join(', ')}`),
  ].join('\n');
}

export function kernelSource(draft: PortDraft, wgsl: Spelling): string {
  const stores = draft.outputs.map(
    (output) =>
      `  if (i < ${countOf(draft, output, wgsl)}) {\n    ${wgsl.get(output.name)}[i] = 0; // Fill in: compute this element.\n  }`,
  );
  // A `bind` for a name that the WGSL does not use gets a warning.
  const uses = [...wgsl].flatMap(([name, other]) => {
    if (name === other || draft.outputs.some((output) => output.name === name)) return [];
    const isBuffer = draft.inputs.some((input) => input.name === name);
    return `  _ = ${isBuffer ? '&' : ''}${other}; // The contract's \`${name}\`. Remove this once you use it.`;
  });
  return `${legend(draft, wgsl)}
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
${[...uses, ...stores].join('\n')}
}
`;
}

export function referenceOf(draft: PortDraft): string {
  const js = spellingOf(draft, (name) => JS_RESERVED.has(name));
  const names = [...js].map(([name, other]) => (name === other ? name : `${name}: ${other}`));
  const loops = draft.outputs.map(({ name }) => {
    const array = js.get(name)!;
    return `  for (let i = 0; i < ${array}.length; i++) {\n    ${array}[i] = 1; // Fill in: the right value of this element.\n  }`;
  });
  return `${legend(draft, js)}\nexport default function ({ ${names.join(', ')} }) {\n${loops.join('\n')}\n}\n`;
}
