import { ArrowDownToDot, ArrowUpFromDot, ChevronLeft, RedoDot, SkipBack, SkipForward, UndoDot } from 'lucide-react';
import { useEffect, useEffectEvent, type JSX, type ReactNode } from 'react';
import type { StepCommand, Destination } from '../../threads/stepping.ts';

interface Button {
  command: StepCommand;
  name: string;
  /** Shown beside the icon. */
  word?: string;
  keys: string;
  Icon: typeof RedoDot;
}

/** The keys forwards are those of a browser's own debugger. */
const BUTTONS: Button[] = [
  { command: 'reverse', name: 'Run back to a breakpoint', keys: 'Shift+F8', Icon: SkipBack },
  { command: 'back-into', name: 'Step back into calls', keys: 'Alt+Shift+F10', Icon: ChevronLeft },
  { command: 'back', name: 'Step back', word: 'Back', keys: 'Shift+F10', Icon: UndoDot },
  { command: 'over', name: 'Step over', word: 'Over', keys: 'F10', Icon: RedoDot },
  { command: 'into', name: 'Step into', word: 'Into', keys: 'F11', Icon: ArrowDownToDot },
  { command: 'out', name: 'Step out', word: 'Out', keys: 'Shift+F11', Icon: ArrowUpFromDot },
  { command: 'continue', name: 'Run to a breakpoint', keys: 'F8', Icon: SkipForward },
];

function keysOf({ key, altKey, ctrlKey, metaKey, shiftKey }: KeyboardEvent): string {
  return [(ctrlKey || metaKey) && 'Control', altKey && 'Alt', shiftKey && 'Shift', key].filter(Boolean).join('+');
}

interface Props {
  leadsTo: (command: StepCommand) => Destination;
  onMove: (to: Destination) => void;
  children: ReactNode;
}

export function Commands({ leadsTo, onMove, children }: Props): JSX.Element {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const button = BUTTONS.find(({ keys }) => keys === keysOf(event));
    if (!button) return;
    event.preventDefault();
    event.stopPropagation();
    onMove(leadsTo(button.command));
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKeyDown(event);
    // Captured, so that the keys work in the editor too.
    addEventListener('keydown', listener, { capture: true });
    return () => removeEventListener('keydown', listener, { capture: true });
  }, []);

  return (
    <div className="toolbar debug-commands" role="group" aria-label="Stepping">
      {BUTTONS.map(({ command, name, word, keys, Icon }) => {
        const to = leadsTo(command);
        return (
          <button
            key={command}
            className={word ? 'button' : 'button icon'}
            aria-label={name}
            aria-keyshortcuts={keys}
            // A disabled button would lose the focus at the thread's end.
            aria-disabled={to === null}
            title={`${name} (${keys})`}
            data-repeats
            onClick={() => onMove(to)}
          >
            <Icon />
            {word}
          </button>
        );
      })}
      {children}
    </div>
  );
}
