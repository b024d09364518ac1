// An option for each value of the tuner's policy: `minSpeedup` is `--min-speedup`.
import { InvalidArgumentError, Option, type Command } from 'commander';
import { z } from 'zod';
import { POLICY } from '../tune/policy.ts';

export function withPolicy(command: Command): Command {
  for (const [name, field] of Object.entries(POLICY.shape)) {
    const inner = field.unwrap();
    const flag = name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    const value = inner instanceof z.ZodEnum ? 'name' : name === 'budget' ? 'seconds' : 'number';
    const option = new Option(`--${flag} <${value}>`, field.description).helpGroup('Policy:');
    if (inner instanceof z.ZodEnum) option.choices(inner.options);
    else {
      option.argParser((text) => {
        if (text.trim() !== '' && inner.safeParse(Number(text)).success) return Number(text);
        const kind = inner.format === 'safeint' ? 'whole number' : 'number';
        throw new InvalidArgumentError(`Give a ${kind} from ${inner.minValue} to ${inner.maxValue}.`);
      });
    }
    command.addOption(option.default(field.parse(undefined)));
  }
  return command;
}
