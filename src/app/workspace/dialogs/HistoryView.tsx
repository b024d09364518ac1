import { useEffect, useState, type JSX } from 'react';
import { causeOf } from '../../session/page.ts';
import type { Change } from '../../storage/history.ts';
import { listVersions, timeOf, type Listing } from './versions.ts';
import { VersionView } from './VersionView.tsx';

const NAMED = 3;

function summary(changes: Change[]): string {
  const named = changes.slice(0, NAMED).map(({ path, how }) => `${path} ${how}`);
  return named.join(', ') + (changes.length > NAMED ? `, and ${changes.length - NAMED} more` : '');
}

export function HistoryView(): JSX.Element {
  const [listing, setListing] = useState<Listing | string>('Reading the history…');
  const [chosen, choose] = useState(0);
  useEffect(() => {
    listVersions().then(setListing, (thrown) => setListing(`The history cannot be read (${causeOf(thrown)}).`));
  }, []);
  if (typeof listing === 'string') return <p role="status">{listing}</p>;
  const { versions, changes, present } = listing;
  const version = versions[chosen];
  if (!version) {
    return <p>No earlier versions yet. One is kept about once a minute as you edit, and before anything is deleted.</p>;
  }
  return (
    <div className="history">
      <div className="history-list" role="radiogroup" aria-label="Versions">
        <p>
          <b>Now</b>
          <small>{summary(changes) || 'no changes'}</small>
        </p>
        {versions.map(({ snapshot: { at }, changes }, i) => (
          <label key={at}>
            <input type="radio" name="version" autoFocus={i === 0} checked={i === chosen} onChange={() => choose(i)} />
            <time dateTime={new Date(at).toISOString()}>{timeOf(at)}</time>
            <small>{changes ? summary(changes) || 'no changes' : 'the oldest kept'}</small>
          </label>
        ))}
      </div>
      <VersionView key={version.snapshot.at} version={version} present={present} />
    </div>
  );
}
