// A section's `verify` function, which judges the kernel's own outputs.
import { error, withoutVia, type Diagnostic, type Span } from '../base/diagnostic.ts';
import type { Script } from '../contract/kernel.ts';
import { elementCount } from '../tensor/shape.ts';
import type { OutputView } from './compare.ts';
import { resized } from './rows.ts';
import { failScript, placeOfFailure, placeOfScript } from './scripts.ts';
import type { TestData } from './test-data.ts';

type Outputs = Pick<OutputView, 'name' | 'got'>[];

/** Why the outputs are wrong, as a clause, and where the function says so. */
interface Violation {
  text: string;
  span: Span;
}

function areEqual(these: Outputs, those: Outputs): boolean {
  return these.every(({ got }, output) => {
    const other = those[output]!.got;
    return got.length === other.length && got.every((value, i) => Object.is(value, other[i]));
  });
}

export class Property {
  /** It takes the place of a reference, so outputs that meet it are right. */
  readonly suffices: boolean;
  /** Most executions leave what the one before did. */
  private last?: { outputs: Outputs; violation: Violation | null };

  constructor(
    private readonly testData: TestData,
    private readonly script: Script,
  ) {
    this.suffices = testData.reference === null;
  }

  /** Fails where the function cannot be run. The rows that do not count are zeros to it. */
  async violationBy(outputs: Outputs): Promise<Violation | null> {
    if (!this.last || !areEqual(outputs, this.last.outputs))
      this.last = { outputs, violation: await this.call(outputs) };
    return this.last.violation;
  }

  private async call(own: Outputs): Promise<Violation | null> {
    const { testData, script } = this;
    const outputs = new Map(
      testData.workload.outputs.map(({ name, shape }) => [
        name,
        resized(own.find((one) => one.name === name)?.got ?? new Float64Array(), elementCount(shape)),
      ]),
    );
    const reply = await testData.callScript(script, { argument: testData.argument({ outputs }), outputs: [] });
    // Whoever writes `return false` means no pass.
    if (reply.ok)
      return reply.returnedFalse
        ? { text: '`verify` returns false', span: placeOfScript(testData.project, script) }
        : null;
    if (reply.thrown === undefined) failScript(script, reply, 'verify');
    const message = reply.thrown.replace(/^Error: /, '').replace(/\.$/, '');
    return { text: `\`verify\` throws: ${message}`, span: placeOfFailure(script, reply) };
  }
}

export function propertyFinding({ text, span }: Violation, at: Span): Diagnostic {
  const related = [{ ...withoutVia(span), message: '`verify` rejects the outputs here.' }];
  return { ...error('property', `The outputs are wrong, since ${text}.`, at), related };
}
