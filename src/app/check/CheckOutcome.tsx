import { dequal } from 'dequal/lite';
import { useRef, type JSX } from 'react';
import type { Result } from '../../verify/result.ts';
import { showSpan } from '../session/files.ts';
import { showPanel } from '../session/page.ts';
import { useSession } from '../session/store.ts';
import { chooseVariant } from '../session/variant.ts';
import { EMBEDDED } from '../share/link-state.ts';
import { outcomeFor, type RowOutcome } from './outcome.ts';

/** The same object until the outcome changes, so that a check's other results do not draw the row again. */
export function useOutcome(result: Result): RowOutcome | null {
  const last = useRef<RowOutcome | null>(null);
  return useSession((session) => {
    const now = outcomeFor(result, session);
    return dequal(now, last.current) ? last.current : (last.current = now);
  });
}

/** It leads to the variant's report and to the faulty line. An embed has no reports. */
export function CheckOutcome({ variant, outcome }: { variant: string; outcome: RowOutcome }): JSX.Element {
  const { text, at } = outcome;
  function open(): void {
    if (at) showSpan(at);
    chooseVariant(variant);
    if (!EMBEDDED) showPanel('Check');
  }
  return (
    <span className="check-outcome">
      {EMBEDDED && !at ? (
        text
      ) : (
        <button className="clipped" title={`${text}. Click for the details.`} onClick={open}>
          {text}
        </button>
      )}
    </span>
  );
}
