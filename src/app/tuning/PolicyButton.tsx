import { ChevronDown } from 'lucide-react';
import { Popover } from 'radix-ui';
import { useId, useState, type JSX } from 'react';
import { z } from 'zod';
import { DEFAULT_POLICY, POLICY, policyOf, type Policy } from '../../tune/policy.ts';
import { setPolicyChanges, usePage } from '../session/page.ts';
import { useBusy } from '../session/useJob.ts';
import { clearCache } from './control.ts';

type Name = keyof Policy;

const NAMES = Object.keys(POLICY.shape) as Name[];

function changesIn(policy: Policy): Partial<Policy> {
  return Object.fromEntries(
    NAMES.filter((name) => policy[name] !== DEFAULT_POLICY[name]).map((name) => [name, policy[name]]),
  );
}

function set(name: Name, value: unknown): void {
  const policy = policyOf(usePage.getState().policy);
  if (policy[name] !== value) setPolicyChanges(changesIn({ ...policy, [name]: value }));
}

function Setting({ name, value }: { name: Name; value: string | number }): JSX.Element {
  const id = useId();
  /** What is typed, where that is not how the value is written: `1.`, or anything not allowed. */
  const [typed, setTyped] = useState<string | null>(null);
  const field = POLICY.shape[name];
  const kind = field.unwrap();
  const shared = { id, className: 'field', 'aria-describedby': `${id}-help` };

  function type(text: string): void {
    const allowed = text.trim() !== '' && kind.safeParse(Number(text)).success;
    setTyped(allowed && text === String(Number(text)) ? null : text);
    if (allowed) set(name, Number(text));
  }

  const invalid = typed !== null && (typed.trim() === '' || Number(typed) !== value);
  return (
    <>
      <label htmlFor={id} className="mono">
        {name}
      </label>
      {kind instanceof z.ZodEnum ? (
        <select {...shared} value={value} onChange={({ target }) => set(name, target.value)}>
          {kind.options.map((option) => (
            <option key={option}>{option}</option>
          ))}
        </select>
      ) : (
        <input
          {...shared}
          inputMode="decimal"
          aria-invalid={invalid}
          value={typed ?? value}
          onChange={({ target }) => type(target.value)}
          onBlur={() => setTyped(null)}
        />
      )}
      <small id={`${id}-help`}>
        {invalid && kind instanceof z.ZodNumber ? (
          <span className="bad" role="alert">
            Give a {kind.format === 'safeint' && 'whole '}number from {kind.minValue} to {kind.maxValue}. It is still{' '}
            {value}.
          </span>
        ) : (
          <>
            {field.description}
            {value !== DEFAULT_POLICY[name] && <b> (default {DEFAULT_POLICY[name]})</b>}
          </>
        )}
      </small>
    </>
  );
}

export function PolicyButton(): JSX.Element {
  const policy = policyOf(usePage(({ policy }) => policy));
  const changed = Object.keys(changesIn(policy)).length;
  const busy = useBusy('tuning');
  return (
    <Popover.Root>
      <Popover.Trigger className="button quiet">
        Policy
        {changed > 0 && <small>{changed} changed</small>}
        <ChevronDown />
      </Popover.Trigger>
      <Popover.Content
        className="popup sheet policy"
        aria-label="Policy"
        align="end"
        sideOffset={4}
        collisionPadding={8}
      >
        <p className="muted">
          {busy
            ? 'Stop the tuning to change these.'
            : 'This browser remembers these. A decision holds only under the policy that made it.'}
        </p>
        <div className="button-row">
          <button className="button" disabled={busy} onClick={() => changed > 0 && setPolicyChanges({})}>
            Restore the defaults
          </button>
          <Popover.Close className="button" disabled={busy} onClick={() => void clearCache()}>
            Clear the cache
          </Popover.Close>
        </div>
        <fieldset disabled={busy}>
          {NAMES.map((name) => (
            <Setting key={name} name={name} value={policy[name]} />
          ))}
        </fieldset>
      </Popover.Content>
    </Popover.Root>
  );
}
