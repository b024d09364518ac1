// References that run to their end and are still wrong. Zeros or NaN as the right answer would pass a kernel that does
// nothing useful, and fail a right one at its own lines.
import { warning, type Diagnostic, type Span } from '../base/diagnostic.ts';
import { captureAsync, fail } from '../base/outcome.ts';
import { listed } from '../base/suggest.ts';
import type { Script } from '../contract/kernel.ts';
import { writtenWorkloads, type Tensor } from '../plan/workload.ts';
import { decode, DTYPES } from '../tensor/dtype.ts';
import { isPaddingMember, operandOf } from '../tensor/struct.ts';
import type { Values } from '../tensor/values.ts';
import { placeOfScript } from './scripts.ts';
import type { TestData } from './test-data.ts';

/** Where the reference's function is exported. */
function placeOf({ project, workload }: TestData): Span {
  return placeOfScript(project, workload.kernel.reference as Script);
}

function argumentText({ workload: { inputs, outputs, values } }: TestData): string {
  return `Its argument has ${listed([...[...inputs, ...outputs].map(({ name }) => name), ...values.keys()])}.`;
}

function isAsItStarts(testData: TestData, name: string, values: Values): boolean {
  const start = testData.startOf(name);
  return values.every((value, i) => Object.is(value, start?.[i] ?? 0));
}

/** Also true where the case says that the output stays as it starts. */
async function writes(testData: TestData, name: string): Promise<boolean> {
  await testData.generate();
  const stated = testData.stated(name);
  if (stated?.length && isAsItStarts(testData, name, stated)) return true;
  if (!isAsItStarts(testData, name, (await testData.evaluate()).get(name)!)) return true;
  // Only a store turns -0 into 0.
  return (
    !testData.startOf(name) && (await testData.evaluate({ fill: -0 })).get(name)!.some((one) => !Object.is(one, -0))
  );
}

/** Of structs that start with values, a kernel may well change only some members. */
async function writesAny(testData: TestData, name: string): Promise<boolean> {
  const alike = testData.workload.kernel.outputs.filter(
    (one) => one.name === name || (one.start.kind !== 'poison' && operandOf(one.name) === operandOf(name)),
  );
  for (const output of alike) if (await writes(testData, output.name)) return true;
  return false;
}

/** A counter may rightly stay at zero on one case, so all the written ones are asked, the smallest first. */
async function isEverWritten(testData: TestData, name: string): Promise<boolean> {
  if (await writesAny(testData, name)) return true;
  for (const workload of writtenWorkloads(testData.workload).filter((one) => !one.case.reference)) {
    const written = await captureAsync(() => writesAny(testData.for(workload), name));
    if (written.ok && written.value) return true;
  }
  return false;
}

function hasFiniteInputs(testData: TestData): boolean {
  const { inputs, values } = testData.workload;
  const isFinite = ({ name, dtype }: Tensor): boolean =>
    decode(dtype, testData.inputs().get(name) ?? new Uint8Array()).every(Number.isFinite);
  return inputs.every(isFinite) && [...values.values()].every(Number.isFinite);
}

/** Fails on an output that the reference file computes, and the case does not state. */
export async function checkReference(testData: TestData, { name, dtype }: Tensor, values: Values): Promise<void> {
  if (values.length === 0 || isPaddingMember(name)) return;
  // Rounding would turn it into 0, which is what a kernel that does nothing gives.
  const odd = DTYPES[dtype].float ? undefined : values.find((value) => !Number.isFinite(value));
  if (odd !== undefined)
    fail('reference', `The reference put ${odd} in \`${name}\`, which is ${dtype}.`, placeOf(testData));
  if (values.every(Number.isNaN) && hasFiniteInputs(testData)) {
    const cause = 'A name that the argument lacks, or an index past the end, is `undefined`, which gives NaN.';
    const message = `The reference gives only NaN for \`${name}\`, from finite inputs. ${cause} ${argumentText(testData)}`;
    fail('reference', message, placeOf(testData));
  }
  if (!(await isEverWritten(testData, name))) {
    const rule = 'It must fill the array that it is given: what it returns is ignored.';
    const otherwise = `If \`${name}\` rightly stays as it starts, add a case that changes it, or state it in a case's \`outputs\`.`;
    const message = `The reference writes \`${name}\` on no written case. ${rule} ${argumentText(testData)} ${otherwise}`;
    fail('reference', message, placeOf(testData));
  }
}

/** Other cases show that the reference works, but this one would pass a kernel that only fills in zeros. */
export async function idleWarnings(testData: TestData): Promise<Diagnostic[]> {
  const { reference, workload } = testData;
  if (reference?.kind !== 'file' || workload.outputs.every(({ shape }) => shape.includes(0))) return [];
  const expected = await testData.expected();
  if (![...expected].every(([name, values]) => isAsItStarts(testData, name, values))) return [];
  const message = `The reference leaves every output as it starts, so this case shows little. ${argumentText(testData)}`;
  return [warning('idle-reference', message, reference.file.span)];
}
