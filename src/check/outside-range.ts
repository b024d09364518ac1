// A failure on values that the contract never promised to handle is a warning, on a result that passes.
import { isError, warning, withoutVia } from '../base/diagnostic.ts';
import type { CaseInput } from '../contract/edit/add-case.ts';
import { byMember } from '../plan/members.ts';
import { operandOf } from '../tensor/struct.ts';
import type { CheckedCase } from './case.ts';
import { make, type CaseSource, type Made, type Sample } from './sample.ts';

/** `name` may be a member's, such as `ps.pos`. */
function writtenFor(inputs: Record<string, CaseInput>, name: string): CaseInput | undefined {
  const operand = operandOf(name);
  return operand === name ? inputs[name] : inputs[operand]?.members?.[name.slice(operand.length + 1)];
}

/** `checked` is what a wide `sample` gave, and has an error. */
export function asOutsideRange(checked: CheckedCase, sample: Sample, made: Made, source: CaseSource): CheckedCase {
  const cause = checked.findings.find((one) => isError(one) && one.code !== 'layout-claim')!;
  const usual = make({ ...sample, pattern: 'random' }, source).written.inputs!;
  const widened = byMember(made.workload).kernel.inputs.flatMap(({ name, span, range }) => {
    const wide = writtenFor(made.written.inputs!, name)?.uniform;
    return !range && wide ? [{ name, span, wide }] : [];
  });
  const values = widened.map(({ name, wide }) => `\`${name}\` in [${wide.join(', ')})`).join(' and ');
  const { name } = widened[0]!;
  const { uniform, constant = 0 } = writtenFor(usual, name)!;
  const example = (uniform ?? [constant, constant + 2]).join(', ');
  const message = [
    `The kernel fails with ${values}, beyond the values of the written cases. ${cause.message.split('\n')[0]}`,
    `If it is not meant for these, give the input a \`range\`, such as \`range: [${example}]\` on \`${name}\`. If it is, give a \`range\` that holds them, and this becomes a failure.`,
  ].join('\n');
  const related = widened.map(({ name, span }) => ({ ...withoutVia(span), message: `\`${name}\` has no \`range\`.` }));
  return {
    ...checked,
    verdict: checked.judged ? 'pass' : 'unverified',
    findings: [{ ...warning('outside-range', message, cause), related }],
    views: [],
  };
}
