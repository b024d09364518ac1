// What a value may be, where that depends on the section or the project and not on the schema alone.
import { capture } from '../../base/outcome.ts';
import { startOf } from '../../base/diagnostic.ts';
import { kindOf, readBytes, resolvePath, type FileKind } from '../../base/project.ts';
import { FKC_DTYPES } from '../../contract/vocabulary.ts';
import { relativePath, splitEntry } from '../../contract/webgpu/parts.ts';
import { openArchive } from '../../tensor/files.ts';
import { formatShape } from '../../tensor/shape.ts';
import { readScript } from '../reference/script.ts';
import { FileText } from '../text.ts';
import { functionEntry, type CursorQuery, type SymbolInfo } from '../types.ts';
import { readWgsl, type WgslSymbol } from '../wgsl/symbols.ts';
import { declaredIn, operandItems, scratchOf, tuneOf, type Declared } from './declared.ts';
import { defineKeys, defineValues } from './defines.ts';
import { isRepeated, moduleOf, variantItems, withSteps } from './mentions.ts';
import { calledSection, kernelsBeside, variantsIn } from './steps.ts';
import { child, valueText, type YamlNode } from './tree.ts';

/** A place in a section. */
export interface ContractPlace {
  query: CursorQuery;
  root: YamlNode;
  /** The variant that it is in, or else the section. */
  variant: YamlNode;
  /** The innermost step that it is in. */
  step: YamlNode | undefined;
  /** The keys down to it, between dots, such as `cases.inputs.x.file`. */
  path: string;
  declared: Declared;
  runs: boolean;
}

const call = (code: string, help: string): SymbolInfo => {
  const entry = functionEntry(code, help);
  return { ...entry, insert: [`${entry.name}(`, ')'] };
};
const word = (name: string, help?: string): SymbolInfo => ({ name, kind: 'word', help: help ? [help] : undefined });

const FUNCTIONS = [
  call('ceil(a)', 'Rounds up.'),
  call('floor(a)', 'Rounds down.'),
  call('min(a, b, ...)', 'The least. Inside [ ] or { } it needs quotes.'),
  call('max(a, b, ...)', 'The greatest. Inside [ ] or { } it needs quotes.'),
  call('log2(a)', 'The logarithm to base 2.'),
  call('pow(a, b)', '`a` to the power `b`. Inside [ ] or { } it needs quotes.'),
];
const SAME_AS = call('same_as(x)', 'As that input.');
const RULES = new Map([
  [
    'dtype_rule',
    [call('passthrough(input)', "That input's dtype."), call('fixed(DTYPE)', 'One dtype, whatever the inputs have.')],
  ],
  [
    'shape_rule',
    [
      SAME_AS,
      call('broadcast(a, b)', 'The shape that they broadcast to, as in NumPy.'),
      call('matmul(a, b)', 'The shape of their matrix product.'),
    ],
  ],
  [
    'aliasing',
    [
      word('none', 'It has a buffer of its own, which starts poisoned.'),
      call('in_place(input)', 'It overwrites that input.'),
      call('accumulate(output)', 'It starts at zero.'),
    ],
  ],
  [
    'layout_guarantee',
    [word('contiguous', 'Dense and row-major.'), word('preallocated', 'As the caller laid it out.'), SAME_AS],
  ],
]);
const DTYPE_BYTES: SymbolInfo = {
  name: 'dtype_bytes',
  kind: 'constant',
  detail: 'element size',
  help: ['The bytes in one element of the first output.'],
};
const ITERATION: SymbolInfo = {
  name: 'iteration',
  kind: 'constant',
  detail: 'loop counter',
  help: ['The iteration of a step that has `repeat`, counted from 0.'],
};
const TENSOR_PARTS: SymbolInfo[] = [
  { name: 'dim', kind: 'field', help: ['Its extent along an axis: `x.dim[0]`.'], insert: ['dim[', ']'] },
  {
    name: 'stride',
    kind: 'field',
    help: ['The elements between neighbours along an axis: `x.stride[0]`.'],
    insert: ['stride[', ']'],
  },
  { name: 'offset', kind: 'field', help: ['Where its first element lies in its buffer.'] },
];
const DEFINE = /(^|\.)defines\.[^.]+$/;
const EXPRESSION =
  /(^|\.)(shape|range|where|threads|workgroups|flops|bytes_moved|overhead_ns|\w+_bytes|budget\.\w+|uniform|normal|constant|iota|strides|offset|repeat|bind\.[^.]+)$/;

function files({ project, file }: CursorQuery, kind: FileKind): SymbolInfo[] {
  const paths = [...project.keys()].filter((path) => kindOf(path) === kind).sort();
  return paths.map((path) => ({ name: relativePath(file, path), kind: 'file', definition: startOf(path) }));
}

/** The file that a value such as `file.wgsl::fn` names. */
export function fileNamed({ project, file }: CursorQuery, written: string): FileText {
  return new FileText(project, resolvePath(file, splitEntry(written)[0]) ?? '');
}

/** An array's shape in a .npz file takes some inflating. */
const MOST_OPENED = 64;

/** The functions at which a file can be entered. */
export function entriesOf(text: FileText): SymbolInfo[] {
  const found =
    kindOf(text.file) === 'wgsl'
      ? readWgsl(text).symbols.filter(({ compute }) => compute)
      : readScript(text.content).exports;
  return found.map(({ name, at }) => ({ name, kind: 'function', definition: text.span(at, at + name.length) }));
}

/** The tensors of a .npz or .safetensors file. */
export function tensorsOf({ project }: CursorQuery, path: string): SymbolInfo[] {
  const file = { path, span: startOf(path) };
  const archive = capture(() => openArchive(readBytes(project, file, 'binding'), file));
  return (archive.ok ? [...archive.value] : []).map(([name, open], index) => {
    const stored = index < MOST_OPENED ? capture(open) : undefined;
    const detail = stored?.ok ? `[${formatShape(stored.value.shape)}]` : undefined;
    return { name, kind: 'tensor', detail, help: [`A tensor of \`${path}\`${detail ? `, of shape ${detail}` : ''}.`] };
  });
}

/** Undefined where the value is not a path. */
export function pathValues({ query, root, path, runs }: ContractPlace): SymbolInfo[] | undefined {
  if (!runs) return undefined;
  if (/^(variants\.)?(steps\.)*(entry_point|include)$/.test(path)) return files(query, 'wgsl');
  if (/^lesson\.(edit|solution)$/.test(path)) return files(query, 'wgsl');
  if (/^cases\.(in|out)puts\..+\.file$/.test(path)) return files(query, 'data');
  if (path === 'verify' || path === 'accept.inputs.generate') return files(query, 'reference');
  if (path !== 'reference') return undefined;
  const help = 'A variant. As the reference, its results are taken to be right.';
  return [...files(query, 'reference'), ...variantsIn(root, help)];
}

/** Those in the files of the section's steps. */
function structsIn({ project }: CursorQuery, root: YamlNode): WgslSymbol[] {
  const files = variantItems(root).flatMap((variant) => withSteps(variant).flatMap((step) => moduleOf(variant, step)));
  const symbols = [...new Set(files)].flatMap((file) => readWgsl(new FileText(project, file)).symbols);
  return symbols.filter(({ keyword }) => keyword === 'struct');
}

/** Of several with one name, the first. */
function declarationsOf(symbols: WgslSymbol[], kind: SymbolInfo['kind']): SymbolInfo[] {
  return symbols
    .filter(({ name }, i) => symbols.findIndex((one) => one.name === name) === i)
    .map(({ name, code, at, text }) => ({
      name,
      kind,
      code,
      detail: text.file,
      definition: text.span(at, at + name.length),
    }));
}

/** Undefined where the value is not a whole name of the project's. */
export function stepValues(place: ContractPlace): SymbolInfo[] | undefined {
  const { query, root, variant, step, path, declared } = place;
  if (DEFINE.test(path)) return defineValues(place);
  if (path.endsWith('.element')) return declarationsOf(structsIn(query, root), 'type');
  if (path.endsWith('steps.kernel')) return kernelsBeside(query.project, root);
  if (/(^|\.)(swap|indirect)$/.test(path)) return [...scratchOf(variant), ...declared.outputs, ...declared.inputs];
  if (/^return\.\w+\.valid$/.test(path)) return declared.outputs;
  if (path.startsWith('play.feed.')) return declared.inputs;
  if (/^play\.show(\.points)?$/.test(path)) return [...declared.outputs, ...declared.inputs];
  if (path === 'cases.reference')
    return variantsIn(root, 'A variant. On this case, its results are taken to be right.');
  const callee = path.endsWith('steps.variant') && calledSection(query.project, step);
  return callee ? variantsIn(callee, 'A variant of the kernel that this step calls.') : undefined;
}

/** The names that may follow `head` in a rule or an expression. Undefined where the value is neither. */
export function nameValues(
  { path, declared, variant, step, runs }: ContractPlace,
  head: string,
): SymbolInfo[] | undefined {
  const { inputs, outputs, values } = declared;
  const key = path.split('.').at(-1)!;
  const operands = [...inputs, ...outputs, ...scratchOf(variant)];
  if (path.startsWith('return.') && RULES.has(key)) {
    if (!head.includes('(')) return RULES.get(key);
    return head.startsWith('fixed')
      ? FKC_DTYPES.map((dtype) => word(dtype))
      : head.startsWith('accumulate')
        ? [...outputs, ...inputs]
        : inputs;
  }
  if (/\.fdx\..*(scale_operand|block_table|context_lens)$/.test(path)) return inputs;
  if (!EXPRESSION.test(path) || /^(caps|play)\.|(^|\.)(dims|params|tune|defines)\./.test(path)) return undefined;
  if (head.endsWith('.')) return operands.some(({ name }) => head.endsWith(`${name}.`)) ? TENSOR_PARTS : [];
  if (key === 'shape' && !path.endsWith('scratch.shape'))
    return [...declared.dims, ...declared.params, ...(runs ? FUNCTIONS : [])];
  if (path.startsWith('lesson.')) return [...values, ...inputs, ...outputs, DTYPE_BYTES, ...FUNCTIONS];
  const iterations = step && isRepeated(key === 'repeat' ? step.parent! : step) ? [ITERATION] : [];
  return [...values, ...tuneOf(variant), ...iterations, ...operands, DTYPE_BYTES, ...(runs ? FUNCTIONS : [])];
}

/** The keys of a mapping whose keys are the section's own names. */
export function nameKeys(place: ContractPlace): SymbolInfo[] {
  const { query, root, path, declared, variant, step } = place;
  if (/(^|\.)defines$/.test(path)) return defineKeys(place);
  const [, list] = /^cases\.(dims|params|inputs|outputs)$/.exec(path) ?? [];
  if (list) return declared[list as keyof Declared];
  if (path.endsWith('.members')) {
    const { inputs, outputs } = operandItems(root);
    const elements = [...inputs, ...outputs].map((item) => valueText(child(item, 'element')));
    const isNested = path.includes('.members.');
    const structs = structsIn(query, root).filter(({ name }) => elements.includes(name) !== isNested);
    return declarationsOf(
      structs.flatMap(({ members }) => members),
      'field',
    );
  }
  if (/(^|\.)tune$/.test(path)) return tuneOf(variant);
  if (path === 'accept.op_params.fields' || path === 'play.bind') return declared.params;
  if (path === 'play.feed') return declared.outputs;
  if (/(^|\.)layouts$/.test(path)) return declared.inputs;
  const callee = calledSection(query.project, step);
  if (!callee)
    return moduleOf(variant, step ?? variant).flatMap((file) => bindableIn(new FileText(query.project, file)));
  const { inputs, outputs, params, dims } = declaredIn(callee);
  return [...inputs, ...outputs, ...params, ...dims];
}

function bindableIn(text: FileText): SymbolInfo[] {
  const bindable = readWgsl(text).symbols.flatMap((one) =>
    one.keyword === 'struct'
      ? one.members
      : /^(override|var\s*<\s*(storage|uniform)|var[^:]*:\s*(texture_|sampler))/.test(one.code)
        ? [one]
        : [],
  );
  return bindable.map(({ name, code, at }) => ({
    name,
    kind: 'variable',
    detail: text.file,
    help: [`\`${code}\` in \`${text.file}\`.`],
    definition: text.span(at, at + name.length),
  }));
}
