import type { JSX } from 'react';
import { listed } from '../../base/suggest.ts';
import { useSession } from '../session/store.ts';
import { Message } from '../ui/text.tsx';
import { fill } from './browsing.tsx';

/** A lone name is most often a count of elements, and one of several an extent. */
const [LONE, EXTENT] = [1_000_000, 256];

/** The values for cost formulas, which the query and the Resolved panel share. It offers to add those lacking. */
export function DimsField({ lacks }: { lacks: string[] }): JSX.Element {
  const dims = useSession(({ browsing }) => browsing.form.dims);
  const added = lacks.map((name) => `${name}=${lacks.length === 1 && name === 'n' ? LONE : EXTENT}`);
  return (
    <span className="dims-field">
      <input
        className="field mono"
        aria-label="Dims"
        placeholder="name=number, …"
        spellCheck={false}
        value={dims}
        onChange={({ target }) => fill({ dims: target.value })}
      />
      {lacks.length > 0 && (
        <button
          type="button"
          className="link"
          onClick={() => fill({ dims: [dims.trim().replace(/,$/, ''), ...added].filter(Boolean).join(', ') })}
        >
          <Message text={`Add ${listed(lacks)}`} />
        </button>
      )}
    </span>
  );
}
