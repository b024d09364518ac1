import { Popover } from 'radix-ui';
import { useId, useState, type JSX, type ReactNode } from 'react';
import { normalPath } from '../../base/project.ts';
import { useSession } from '../session/store.ts';
import { Form } from '../ui/form.tsx';
import { Message } from '../ui/text.tsx';
import { nameMistake } from './actions.ts';

interface Props {
  label: string;
  verb: string;
  /** The file whose name changes; none for a new one. */
  renamed?: string;
  onName: (path: string) => void;
  /** The button's icon. */
  children: ReactNode;
}

/** A button that asks for a file's name, and takes only one that the project can hold. */
export function NamePopover({ label, verb, renamed, onName, children }: Props): JSX.Element {
  const [name, setName] = useState<string | null>(null);
  const [problem, setMistake] = useState<string>();
  const hint = useId();
  const advice =
    renamed === undefined
      ? 'A kernel runs once a variant in the contract names it as its `entry_point`.'
      : 'Contracts and shaders that name the file are updated too.';

  function type(text: string | null): void {
    setName(text);
    setMistake(undefined);
  }

  function submit(path: string): void {
    const found = nameMistake(useSession.getState().project, path, renamed);
    if (found) return setMistake(found);
    if (path !== renamed) onName(path);
    setName(null);
  }

  return (
    <Popover.Root open={name !== null} onOpenChange={(open) => type(open ? (renamed ?? '') : null)}>
      <Popover.Trigger className="button quiet icon" title={label}>
        {children}
      </Popover.Trigger>
      <Popover.Content className="popup sheet" aria-label={label} align="end" sideOffset={4} collisionPadding={8}>
        <h2>{label}</h2>
        <Form className="button-row" onDone={() => submit(normalPath(name?.trim() ?? ''))}>
          <input
            className="mono"
            aria-label="File name"
            aria-describedby={hint}
            aria-invalid={problem !== undefined}
            placeholder="faster.wgsl"
            spellCheck={false}
            autoCapitalize="off"
            value={name ?? ''}
            onChange={({ target }) => type(target.value)}
          />
          <button className="button primary">{verb}</button>
        </Form>
        <p id={hint} className={problem ? 'bad' : 'muted'} aria-live="polite">
          <Message text={problem ?? advice} />
        </p>
      </Popover.Content>
    </Popover.Root>
  );
}
