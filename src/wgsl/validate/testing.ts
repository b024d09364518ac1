// Programs, most of them wrong, on which the validator is compared with Dawn.
import fc from 'fast-check';
import { create } from 'webgpu';
import { SIGNATURES } from '../sema/overloads.ts';
import { tokenize } from '../syntax/lexer.ts';
import { parse } from '../syntax/parser.ts';
import { RESERVED } from '../syntax/words.ts';
import { validate } from './validate.ts';

export function chooser(seed) {
  const [stream] = fc.sample(fc.noBias(fc.infiniteStream(fc.noBias(fc.nat(2 ** 30 - 1)))), { numRuns: 1, seed });
  const below = (end) => stream.next().value % end;
  return { below, pick: (list) => list[below(list.length)], chance: (p) => below(1000) < 1000 * p };
}

export const words = (text) => text.trim().split(/\s+/);
export const OPERATORS = words('+ - * / % & | ^ << >> < > <= >= == != && ||');
export const ASSIGNMENTS = words('= += -= *= /= %= &= |= ^= <<= >>=');
export const BUILTINS = [...SIGNATURES.keys()].filter((name) => /^[a-z]/.test(name));
export const TYPES =
  words(`bool i32 u32 f32 f16 vec2f vec3f vec4f vec2u vec3u vec4u vec2i vec4i vec2h vec2<bool> vec3 mat2x2f
  mat3x2f array<f32,2> array<u32> atomic<u32> ptr<function,f32>`);
const LITERALS = words('0 1 -1 2 32 1u 0u 1i 1.0 0.0 1f 1h true 4000000000 1e39 65536');
/** A word may be swapped for another of its group. */
const GROUPS = [
  OPERATORS,
  TYPES,
  BUILTINS,
  ASSIGNMENTS,
  words('let var const override'),
  words('break continue return discard'),
  words('function private workgroup uniform storage'),
  words('read write read_write'),
  words('x y z w r xy xyz xx rg xg'),
  words('if while switch'),
  words('global_invocation_id local_invocation_index workgroup_id subgroup_size position'),
  words('group binding builtin compute workgroup_size must_use align size id location'),
];

/** The shader with one small change. */
function mutant(code, { pick, below, chance }) {
  const tokens = tokenize(code, '').map((token) => ({
    ...token,
    text: { '‹': '<', '›': '>' }[token.text] ?? token.text,
  }));
  const lines = code.split('\n');
  const at = below(tokens.length - 1);
  const { kind, text, span } = tokens[at];
  const near = () => tokens[Math.max(0, Math.min(tokens.length - 2, at + below(80) - 40))];
  const put = (word) => {
    const line = lines[span.line - 1];
    return lines
      .with(span.line - 1, `${line.slice(0, span.column - 1)} ${word} ${line.slice(span.endColumn - 1)}`)
      .join('\n');
  };
  if (chance(0.08)) return lines.toSpliced(span.line - 1, 1).join('\n');
  if (chance(0.08)) return lines.toSpliced(span.line - 1, 0, lines[near().span.line - 1]).join('\n');
  if (text === ';' && chance(0.3))
    return put(pick(['; break;', '; continue;', '; return;', '; return 0;', '; loop {}']));
  const group = GROUPS.findLast((one) => one.includes(text));
  if (group && chance(0.85)) return put(chance(0.1) ? '' : pick(group));
  if (kind === 'number')
    return put(chance(0.5) ? pick(LITERALS) : text.replace(/[iufh]?$/, pick(['', 'u', 'i', 'f', '.0'])));
  if (kind !== 'name') return chance(0.1) ? put(pick(['', near().text])) : mutant(code, { pick, below, chance });
  if (chance(0.25))
    return put(pick(words('&# *# -# !# ~# #.x #[0] #[7] #s #() f32(#) u32(#) vec2(#)')).replace('#', text));
  if (chance(0.15)) return put(pick(chance(0.8) ? LITERALS : [...RESERVED]));
  return put(Array.from({ length: 9 }, near).find((one) => one.kind === 'name' && one.text !== text)?.text ?? '');
}

/** Dawn's null back end compiles and runs nothing, so it is quick, and has f16 on any machine. */
const compiler = create(['backend=null']);
const device = await (await compiler.requestAdapter()).requestDevice({ requiredFeatures: ['shader-f16', 'subgroups'] });
// Dawn hangs if its instance is collected while a device of it is in use.
Object.assign(device, { compiler });

/** Dawn's first error. Some, such as those in the values of overrides, wait for a `pipeline`. */
export async function errorOfDawn(text, pipeline = false) {
  device.pushErrorScope('validation');
  const module = device.createShaderModule({ code: `diagnostic(off, chromium.unreachable_code); ${text}` });
  if (pipeline) device.createComputePipeline({ layout: 'auto', compute: { module } });
  return (await device.popErrorScope())?.message;
}

/** Faults that are found elsewhere: uniformity, a missing entry point, and what is past the adapter's limits or features. */
const OTHERS =
  /uniform control flow|to be (subgroup.)?uniform|entry-point is not specified|Compatible entry point|infringes limits|the maximum allowed|does not support storage texture access/i;

/** How the two judge a program. It is `apart` if it does not parse, or its fault is found elsewhere. */
export async function compare(code) {
  if (!parse(code, '').ok) return { verdict: 'apart' };
  const [ours] = validate(code);
  const early = await errorOfDawn(code);
  const theirs = early ?? (await errorOfDawn(code, true));
  const isOther = OTHERS.test(theirs);
  if (ours) return { verdict: early || (theirs && !isOther) ? 'rejected' : 'refused', ours, theirs };
  return { verdict: !theirs ? 'accepted' : isOther ? 'apart' : 'missed', theirs };
}

/** Compares the two on each shader and on `count` mutants. Gives the number that both reject, and every disagreement. */
export async function compareOnMutants(shaders, count) {
  const choose = chooser(1);
  const mutants = Array.from({ length: count }, () => mutant(choose.pick(shaders), choose));
  const found = { rejected: 0, disagreements: [] };
  for (const code of [...shaders, ...mutants]) {
    const { verdict, ours, theirs } = await compare(code);
    if (verdict === 'rejected') found.rejected++;
    if (verdict === 'refused' || verdict === 'missed') found.disagreements.push({ code, ours, theirs });
  }
  return found;
}
