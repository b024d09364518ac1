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

/** Why a numeric field cannot have this text beside the other fields, if it cannot. */
function mistakeIn(text: string, name: Name, policy: Policy): string | undefined {
  const kind = POLICY.shape[name].unwrap() as z.ZodNumber;
  const value = text.trim() === '' ? NaN : Number(text);
  if (!kind.safeParse(value).success)
    return `Give a ${kind.format === 'safeint' ? 'whole ' : ''}number from ${kind.minValue} to ${kind.maxValue}.`;
  if (name === 'minSamples' && value > policy.maxSamples)
    return `Give at most ${policy.maxSamples}, or raise maxSamples first.`;
  if (name === 'maxSamples' && value < policy.minSamples)
    return `Give at least ${policy.minSamples}, or lower minSamples first.`;
  return undefined;
}

function Setting({ name, policy }: { name: Name; policy: Policy }): JSX.Element {
  const id = useId();
  /** While the field is being edited: its text, and the value that it had before. */
  const [edit, setEdit] = useState<{ text: string; before: Policy[Name] } | null>(null);
  const value = policy[name];
  const field = POLICY.shape[name];
  const kind = field.unwrap();
  const shared = { id, className: 'field', 'aria-describedby': `${id}-help` };

  function type(text: string): void {
    const before = edit?.before ?? value;
    setEdit({ text, before });
    // The 500 that was typed on the way to a refused 5000 must not stay.
    set(name, mistakeIn(text, name, policy) ? before : Number(text));
  }

  const mistake = edit ? mistakeIn(edit.text, name, policy) : undefined;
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
          aria-invalid={mistake !== undefined}
          value={edit?.text ?? value}
          onChange={({ target }) => type(target.value)}
          onBlur={() => setEdit(null)}
        />
      )}
      <small id={`${id}-help`}>
        {mistake ? (
          <span className="bad" role="alert">
            {mistake} It is still {value}.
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
            <Setting key={name} name={name} policy={policy} />
          ))}
        </fieldset>
      </Popover.Content>
    </Popover.Root>
  );
}
