// The contract's names, as one WGSL file sees them.
import { attempt, need } from '../../base/outcome.ts';
import { chooseConfig } from '../../plan/config.ts';
import { offerFor } from '../../plan/offer.ts';
import { operandBuffers } from '../../plan/planner.ts';
import type { Workload } from '../../plan/workload.ts';
import { formatShape } from '../../tensor/shape.ts';
import { bufferNamed, valueNamed, type Offer } from '../../wgsl/offer.ts';
import { constantText } from '../../wgsl/passes/generate.ts';
import { boundIn, declaredIn, mentionsOf, tuneOf } from '../contract/declared.ts';
import type { Entry, Query } from '../types.ts';
import { inCase, userOf, type User } from '../users.ts';

function offerOf(user: User, file: string): { offer: Offer; workload: Workload } {
  const { variant } = user;
  const workload = need(user.workload);
  // A variant that this case skips still has names.
  const eligible = attempt(() => chooseConfig(variant, workload));
  const config = eligible.ok
    ? eligible.value
    : Object.fromEntries(variant.tune.map(({ name, values }) => [name, values[0]!]));
  const step = variant.steps.find((one) => one.file.path === file)!;
  const tensors = operandBuffers(workload).map(({ tensor }) => tensor!);
  return { offer: offerFor(step, variant, config, workload, tensors), workload };
}

function typed(entry: Entry, offer: Offer, workload: Workload): Entry {
  const { name } = entry;
  const [buffer, value] = [offer.buffers[bufferNamed(name, offer) ?? -1], valueNamed(name, offer)];
  if (buffer) {
    const tensor = [...workload.inputs, ...workload.outputs].findLast((one) => buffer.names.includes(one.name))!;
    const type = `array<${buffer.element}>`;
    const code = `var<storage, ${buffer.writable ? 'read_write' : 'read'}> ${name}: ${type}`;
    const { help } = inCase({ ...entry, name: buffer.names.includes(name) ? name : tensor.name }, workload);
    return { ...entry, kind: 'tensor', detail: `${type} ${formatShape(tensor.shape)}`, code, help };
  }
  if (!value) return name === 'T' ? { ...entry, detail: offer.element, code: `alias T = ${offer.element}` } : entry;
  // A param may be NaN or infinite, which WGSL has no literal for.
  if (![value.value].flat().every(Number.isFinite)) return inCase(entry, workload);
  const code = constantText(name, value);
  const help = [...entry.help!, `This is its value in the case \`${workload.case.name}\`.`];
  if (value.scalar === 'int' && !Array.isArray(value.value))
    help.push(`An abstract integer: \`let v = ${name}\` makes an \`i32\`, and \`u32(${name})\` a \`u32\`.`);
  return { ...entry, detail: `${entry.detail} = ${code.split(' = ')[1]}`, code, help };
}

/** `entry` is the function that the cursor is in. While the contract does not resolve, the names have no types or values. */
export function offeredNames(query: Query, entry: string | undefined): Entry[] {
  const mentions = mentionsOf(query);
  const mention = mentions.find((one) => entry !== undefined && one.entry === entry) ?? mentions[0];
  if (!mention) return [];
  const { inputs, outputs, values } = declaredIn(mention.root);
  const element: Entry = {
    name: 'T',
    kind: 'type',
    help: ["The first input's element type."],
    definition: inputs[0]?.definition,
  };
  const names = [...boundIn(mention.holder), ...inputs, ...outputs, ...tuneOf(mention.holder), ...values, element];
  const user = userOf(query, entry);
  const offered = user && attempt(() => offerOf(user, query.file));
  return offered?.ok ? names.map((one) => typed(one, offered.value.offer, offered.value.workload)) : names;
}
