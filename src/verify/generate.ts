// The inputs that `generate` fills. Inputs that name one function share a call of it, so that their data can go together.
import { groupBy } from '../base/maps.ts';
import { captureAsync, fail } from '../base/outcome.ts';
import type { Script } from '../contract/kernel.ts';
import { generatedIn } from '../plan/data.ts';
import { byMember } from '../plan/members.ts';
import { writtenWorkloads, type Tensor, type Workload } from '../plan/workload.ts';
import { DTYPES } from '../tensor/dtype.ts';
import { stateOf } from '../tensor/random.ts';
import { operandOf } from '../tensor/struct.ts';
import { failScript, placeOfScript } from './scripts.ts';
import type { Arrays, TestData } from './test-data.ts';

export interface Generator {
  script: Script;
  inputs: Tensor[];
}

/** In the order of their first inputs. */
export function generatorsOf(workload: Workload): Generator[] {
  const groups = groupBy(generatedIn(workload), ({ generate }) => `${generate!.file.path}::${generate!.exportName}`);
  return [...groups.values()].map((group) => ({
    script: group[0]!.generate!,
    inputs: byMember(workload).inputs.filter((tensor) => group.some(({ name }) => name === tensor.name)),
  }));
}

/** The inputs that are not among `made` start as `fill`. */
async function call(
  testData: TestData,
  { script, inputs }: Generator,
  made: Arrays<Uint8Array>,
  fill = 0,
): Promise<Float64Array[]> {
  const outputs = inputs.map(({ name }) => name);
  const random = stateOf(testData.workload.case.seed, `generate ${outputs[0]}`);
  const reply = await testData.callScript(script, { argument: testData.argument({ fill }, made), outputs, random });
  return reply.ok ? reply.outputs : failScript(script, reply, 'generate');
}

const valuesOf = (operand: string, { inputs }: Generator, all: Float64Array[]): Float64Array[] =>
  all.filter((_, i) => operandOf(inputs[i]!.name) === operand);

/** Sparse data may rightly be all zeros on one case, so the written ones are asked too. Only a store turns -0 into 0. */
async function isEverWritten(testData: TestData, operand: string, made: Arrays<Uint8Array>): Promise<boolean> {
  const writes = async (data: TestData, given: Arrays<Uint8Array>): Promise<boolean> => {
    const generator = generatorsOf(data.workload).find(({ inputs }) =>
      inputs.some(({ name }) => operandOf(name) === operand),
    );
    const own = generator ? valuesOf(operand, generator, await call(data, generator, given, -0)) : [];
    return own.some((values) => values.some((value) => !Object.is(value, -0)));
  };
  if (await writes(testData, made)) return true;
  for (const workload of writtenWorkloads(testData.workload)) {
    const written = await captureAsync(() => {
      const other = testData.for(workload);
      return writes(other, other.givenInputs());
    });
    if (written.ok && written.value) return true;
  }
  return false;
}

/** The values of a generator's inputs. `made` has the inputs that the case gives, and those generated before. */
export async function runGenerator(
  testData: TestData,
  generator: Generator,
  made: Arrays<Uint8Array>,
): Promise<Float64Array[]> {
  const all = await call(testData, generator, made);
  const refuse = (clause: string): never =>
    fail('reference', `The \`generate\` function ${clause}`, placeOfScript(testData.project, generator.script));
  generator.inputs.forEach(({ name, dtype }, i) => {
    const odd = DTYPES[dtype].float ? undefined : all[i]!.find((value) => !Number.isFinite(value));
    if (odd !== undefined) refuse(`put ${odd} in \`${name}\`, which is ${dtype}.`);
  });
  for (const operand of new Set(generator.inputs.map(({ name }) => operandOf(name)))) {
    const own = valuesOf(operand, generator, all).filter(({ length }) => length > 0);
    const isBlank = own.length > 0 && own.every((values) => values.every((value) => value === 0));
    if (isBlank && !(await isEverWritten(testData, operand, made)))
      refuse(
        `writes \`${operand}\` on no written case. It must fill the array that it is given: what it returns is ignored.`,
      );
  }
  return all;
}
