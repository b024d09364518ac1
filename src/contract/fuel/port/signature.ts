// The operands and params of a port: the original's, with dtypes that run and names that are distinct.
import { dtypesOf } from '../../fanout.ts';
import { type WrittenInput, type WrittenOutput, type WrittenSection } from '../../schema.ts';
import { FKC_DTYPES, parseRule } from '../../vocabulary.ts';

/** F32 is first so that the port's first key runs on every adapter. */
const RUNNING = ['F32', 'I32', 'U32', 'F16'];
const PARAM_KINDS = new Map(
  Object.entries({
    f32: 'f32 f64',
    i32: 'i8 i16 i32 i64 isize',
    u32: 'u8 u16 u32 u64',
    usize: 'usize',
    bool: 'bool',
  }).flatMap(([kind, written]) => written.split(' ').map((one) => [one, kind] as const)),
);

export interface PortOperand {
  /** As the original's rules spell it. */
  role: string;
  name: string;
}

export interface PortInput extends PortOperand {
  dtypes: string[];
  optional: boolean;
  written: WrittenInput;
}

export interface PortOutput extends PortOperand {
  dtypeRule: string;
  shapeRule: string;
  /** The input that it overwrites. */
  host: PortInput | undefined;
  accumulates: boolean;
}

export interface PortParam {
  role: string;
  kind: string;
  constraint: string;
}

export interface PortSignature {
  inputs: PortInput[];
  outputs: PortOutput[];
  params: PortParam[];
}

/** Hands out identifiers, each once. */
export class Namer {
  readonly #taken = new Set(['dtype_bytes', 'T']);

  take(wanted: string): string {
    const stem = wanted
      .replace(/\W+/g, '_')
      .replace(/^_+/, '')
      .replace(/^(?=\d|$)/, 'v')
      .slice(0, 40);
    let name = stem;
    for (let count = 2; this.#taken.has(name); count++) name = `${stem}${count}`;
    this.#taken.add(name).add(`has_${name}`);
    return name;
  }
}

const listOf = (input: WrittenInput): string[] => dtypesOf(input).filter((dtype) => FKC_DTYPES.includes(dtype));

function resultsOf(section: WrittenSection): WrittenOutput[] {
  return [...(section.return?.outputs ?? []), ...(section.return?.bundle ?? [])];
}

function fixedDtype(rule = ''): string | undefined {
  const { name, args } = parseRule(rule);
  return name === 'fixed' ? args[0] : undefined;
}

export function hasDtypeThatRuns(section: WrittenSection): boolean {
  const [inputs = [], outputs] = [section.accept?.inputs, resultsOf(section)];
  const dtypes = [...inputs.flatMap(listOf), ...outputs.map(({ dtype_rule }) => fixedDtype(dtype_rule))];
  return inputs.length > 0 && outputs.length > 0 && RUNNING.some((dtype) => dtypes.includes(dtype));
}

export function portSignatureOf(section: WrittenSection, namer: Namer, notes: string[]): PortSignature {
  // An operand called `n` would hide the element count.
  const nameFor = (role: string): string => namer.take(role === 'n' ? 'n_values' : role);
  function running(name: string, written: string[]): string[] {
    const kept = RUNNING.filter((dtype) => written.includes(dtype));
    if (kept.length > 0) return kept;
    const standIn = { U: 'U32', I: 'I32' }[written[0]?.[0] ?? ''] ?? 'F32';
    const was = written.filter((dtype) => FKC_DTYPES.includes(dtype)).join(', ');
    notes.push(`\`${name}\` is ${standIn} here${was && `: WebGPU has no ${was}`}.`);
    return [standIn];
  }

  let varying: string[] | undefined;
  const inputs = section.accept!.inputs!.map((written, i, all): PortInput => {
    const role = written.name ?? `input${i + 1}`;
    const name = nameFor(role);
    let dtypes = running(name, listOf(written));
    // Inputs that vary do so together.
    if (dtypes.length > 1 && (varying ??= dtypes).join() !== dtypes.join()) dtypes = dtypes.slice(0, 1);
    return { role, name, dtypes, optional: Boolean(written.optional) && i > 0 && i === all.length - 1, written };
  });

  // F16 alone would only be skipped on an adapter without it.
  const halves = varying ? [] : inputs.filter(({ dtypes }) => dtypes[0] === 'F16');
  for (const input of halves) input.dtypes = ['F32', 'F16'];
  if (halves.length > 0) notes.push('F32 is added beside F16, which not every adapter has.');
  const half = halves.find(({ optional }) => !optional);

  const required = (role: string | undefined): PortInput | undefined =>
    inputs.find((input) => input.role === role && !input.optional);
  const hosts = new Set<PortInput | undefined>();
  const outputs = resultsOf(section).map((written): PortOutput => {
    const role = written.name ?? 'out';
    const name = nameFor(inputs.some((input) => input.role === role) ? `${role}_result` : role);
    const aliasing = parseRule(written.aliasing ?? '');
    const shared = required(aliasing.args[0]);
    const host = hosts.has(shared) ? undefined : shared;
    hosts.add(host);
    const stated = fixedDtype(written.dtype_rule);
    const follows = host ?? (stated === 'F16' ? half : undefined);
    const fixed = follows ? undefined : stated;
    const source = follows ?? required(parseRule(written.dtype_rule ?? '').args[0]) ?? inputs[0]!;
    const dtypeRule = fixed ? `fixed(${running(name, [fixed])[0]})` : `passthrough(${source.name})`;
    const accumulates = aliasing.name === 'accumulate';
    return { role, name, dtypeRule, shapeRule: written.shape_rule ?? '', host, accumulates };
  });

  return { inputs, outputs, params: paramsOf(section.accept!.op_params?.fields, notes) };
}

/** To FKC the fields are free text, so anything may be there. */
function paramsOf(fields: unknown, notes: string[]): PortParam[] {
  const isMapping = typeof fields === 'object' && fields !== null && !Array.isArray(fields);
  const left: string[] = [];
  const params = Object.entries(isMapping ? fields : {}).flatMap(([role, field]) => {
    const { kind: written, constraint } = Object(field) as Record<string, unknown>;
    const kind = PARAM_KINDS.get(String(written).replace(/^Option<(.*)>$/, '$1'));
    if (kind) return { role, kind, constraint: typeof constraint === 'string' ? constraint : '' };
    left.push(`\`${role.replace(/\W+/g, '_')}\``);
    return [];
  });
  if (left.length > 0) notes.push(`Params that are not one number or flag are left out: ${left.join(', ')}.`);
  return params;
}
