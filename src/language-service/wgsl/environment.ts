// The contract's names, as one WGSL file sees them.
import { capture, unwrap } from '../../base/outcome.ts';
import { chooseConfig } from '../../plan/config.ts';
import { environmentFor } from '../../plan/environment.ts';
import { frameOf, stepScopeOf, tensorsOf, type StepScope } from '../../plan/frame.ts';
import { formatShape } from '../../tensor/shape.ts';
import { arrayTypeOf, bufferNamed, valueNamed, type Environment } from '../../wgsl/environment.ts';
import { constantText } from '../../wgsl/passes/generate.ts';
import { textureTypeText, usualDimension } from '../../wgsl/texture-bindings.ts';
import { boundIn, declaredIn, scratchOf, tuneOf } from '../contract/declared.ts';
import { isRepeated, type Mention } from '../contract/mentions.ts';
import type { CursorQuery, OnScreen, SymbolInfo } from '../types.ts';
import { inCase, userOf, type User } from '../users.ts';
import { accessorsOf, ITERATION } from './extensions.ts';

export function environmentOf(
  user: User,
  repeated: boolean,
  { configs }: OnScreen,
): { environment: Environment; stepScope: StepScope } {
  const { variant, step } = user;
  const workload = unwrap(user.workload);
  // A variant that this case skips still has names.
  const eligible = capture(() => chooseConfig(variant, workload, configs?.[variant.name]));
  const config = eligible.ok
    ? eligible.value
    : Object.fromEntries(variant.tune.map(({ name, values }) => [name, values[0]!]));
  const stepScope = stepScopeOf(frameOf(workload, variant, config), repeated ? { value: 0, formula: 0 } : null);
  return { environment: environmentFor(step, stepScope), stepScope };
}

function typed(entry: SymbolInfo, environment: Environment, { workload, slots, views }: StepScope): SymbolInfo {
  const { name } = entry;
  const index = bufferNamed(name, environment) ?? -1;
  const [buffer, value] = [environment.buffers[index], valueNamed(name, environment)];
  if (buffer) {
    const tensor = (buffer.names.includes(name) && views.get(name)) || tensorsOf(slots[index]!).at(-1)!;
    const { texture, writable } = buffer;
    const type = texture
      ? textureTypeText(texture.format, usualDimension(texture.axes), writable ? 'write' : 'sampled')
      : arrayTypeOf(buffer);
    const code = `var${texture ? '' : `<storage, ${writable ? 'read_write' : 'read'}>`} ${name}: ${type}`;
    const { help } = inCase({ ...entry, name: tensor.name }, workload, tensor);
    return { ...entry, kind: 'tensor', detail: `${type} ${formatShape(tensor.shape)}`, code, help };
  }
  if (!value)
    return name === 'T' ? { ...entry, detail: environment.element, code: `alias T = ${environment.element}` } : entry;
  if (value.dynamic) {
    const help = [
      ...entry.help!,
      `It is dynamic, so it is no constant. In the case \`${workload.case.name}\` it is ${String(value.value)}.`,
    ];
    return { ...entry, detail: `${entry.detail}: ${value.scalar}`, code: `let ${name}: ${value.scalar}`, help };
  }
  // A param may be NaN or infinite, which WGSL has no literal for.
  if (![value.value].flat().every(Number.isFinite)) return inCase(entry, workload);
  const code = constantText(name, value);
  const help = [...entry.help!, `This is its value in the case \`${workload.case.name}\`.`];
  if (value.scalar === 'int' && !Array.isArray(value.value))
    help.push(`An abstract integer: \`let v = ${name}\` makes an \`i32\`, and \`u32(${name})\` a \`u32\`.`);
  return { ...entry, detail: `${entry.detail} = ${code.split(' = ')[1]}`, code, help };
}

/** While the contract does not resolve, the names have no types or values. */
export function providedNames(query: CursorQuery, mention: Mention): SymbolInfo[] {
  const { root, holder, step } = mention;
  const { inputs, outputs, values } = declaredIn(root);
  const element: SymbolInfo = {
    name: 'T',
    kind: 'type',
    help: ["The first input's element type."],
    definition: inputs[0]?.definition,
  };
  const tensors = [...inputs, ...outputs, ...scratchOf(holder)];
  const names = [...boundIn(step), ...tensors, ...tuneOf(holder), ...values, element];
  const iterations = isRepeated(step) ? [ITERATION] : [];
  const user = userOf(query, mention);
  const provided = user && capture(() => environmentOf(user, iterations.length > 0, query.chosen));
  if (!provided?.ok) return [...names, ...iterations, ...tensors.flatMap((tensor) => accessorsOf(tensor))];
  const { environment, stepScope } = provided.value;
  const accessors = names.flatMap((one) => {
    const [buffer, layout] = [
      environment.buffers[bufferNamed(one.name, environment) ?? -1],
      environment.layouts.get(one.name),
    ];
    return buffer && layout && !buffer.struct
      ? accessorsOf(one, { element: buffer.element, writable: buffer.writable && !buffer.packed, layout })
      : [];
  });
  return [...names.map((one) => typed(one, environment, stepScope)), ...iterations, ...accessors];
}
