import { useEffect, useState, type JSX } from 'react';
import { counted } from '../../../base/count.ts';
import type { Project } from '../../../base/project.ts';
import { causeOf, closeDialog } from '../../session/page.ts';
import { useSession } from '../../session/store.ts';
import { readVersions } from '../../storage/history.ts';
import { duplicate } from '../manage.ts';
import { Side } from './Side.tsx';
import { restore, timeOf, type Listed } from './versions.ts';

const EFFECTS = { added: 'comes back', changed: 'changes', deleted: 'is deleted' };

export function VersionView({ version, present }: { version: Listed; present: Project }): JSX.Element {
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
            <Side label="Then" content={project.get(path)} other={present.get(path)} />
            <Side label="Now" content={present.get(path)} other={project.get(path)} />
          </>
        )}
      </div>
      {problem && (
        <p className="bad" role="alert">
          {problem}
        </p>
      )}
      <div className="work-row">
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
