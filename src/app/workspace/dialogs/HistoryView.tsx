import { useEffect, useState, type JSX } from 'react';
import { counted } from '../../../base/count.ts';
import type { Project } from '../../../base/project.ts';
import { causeOf, closeDialog } from '../../session/page.ts';
import { useSession } from '../../session/store.ts';
import { readVersions, type Change } from '../../storage/history.ts';
import { duplicate } from '../manage.ts';
import { DiffSide } from './Side.tsx';
import { listVersions, restore, timeOf, type ListedVersion, type VersionList } from './versions.ts';

const NAMED = 3;

function summary(changes: Change[]): string {
  const named = changes.slice(0, NAMED).map(({ path, how }) => `${path} ${how}`);
  return named.join(', ') + (changes.length > NAMED ? `, and ${changes.length - NAMED} more` : '');
}

const EFFECTS = { added: 'comes back', changed: 'changes', deleted: 'is deleted' };

function VersionView({ version, present }: { version: ListedVersion; present: Project }): JSX.Element {
  const { snapshot, fromNow } = version;
  const served = useSession(({ served }) => served);
  const [project, setProject] = useState<Project>();
  const [problem, setMistake] = useState<string>();
  const [path, setPath] = useState(fromNow[0]?.path);
  useEffect(() => {
    readVersions([snapshot], present).then(
      ([read]) => setProject(read!.project),
      (thrown) => setMistake(`It cannot be read: ${causeOf(thrown)}.`),
    );
  }, [snapshot, present]);

  async function goBack(): Promise<void> {
    const text = `Restored the version of ${timeOf(snapshot.at)}. What it replaced is in History.`;
    if (await restore(project!, text)) closeDialog();
    else setMistake('Nothing was restored, since the present state could not be kept. Open this version as a copy.');
  }

  return (
    <div className="history-version">
      {path === undefined ? (
        <p>This version is the same as now.</p>
      ) : (
        <label className="picker">
          <span>
            Restoring it alters {counted(fromNow.length, 'file')}
            {served && ', on disk too'}
          </span>
          <select value={path} onChange={({ target }) => setPath(target.value)}>
            {fromNow.map(({ path, how }) => (
              <option key={path} value={path}>
                {path} {EFFECTS[how]}
              </option>
            ))}
          </select>
        </label>
      )}
      <div className="work-sides">
        {project && path !== undefined && (
          <>
            <DiffSide label="Then" content={project.get(path)} other={present.get(path)} />
            <DiffSide label="Now" content={present.get(path)} other={project.get(path)} />
          </>
        )}
      </div>
      {problem && (
        <p className="bad" role="alert">
          {problem}
        </p>
      )}
      <div className="dialog-actions">
        <button className="button" disabled={!project} onClick={() => duplicate(project)}>
          Open as a copy
        </button>
        {path !== undefined && (
          <button className="button primary" disabled={!project} onClick={() => void goBack()}>
            Restore
          </button>
        )}
      </div>
    </div>
  );
}

export function HistoryView(): JSX.Element {
  const [listing, setListing] = useState<VersionList | string>('Reading the history…');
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
