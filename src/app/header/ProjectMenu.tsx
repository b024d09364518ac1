// The open project's name, which is also the menu of what can be done to it, and of the visitor's other work.
import { Check, Copy, Download, FolderOpen, History, Pencil, Trash2 } from 'lucide-react';
import { useState, type JSX } from 'react';
import { downloadZip } from '../files/deferred.ts';
import { showDialog, usePage } from '../session/page.ts';
import { useSession } from '../session/store.ts';
import { listWork } from '../storage/library.ts';
import type { Head, WorkOrigin } from '../storage/schema.ts';
import { Menu, MenuHeading, MenuItem, MenuRule } from '../ui/Menu.tsx';
import { DiskStatus } from '../workspace/disk/DiskStatus.tsx';
import { glanceAt } from '../workspace/glance.ts';
import { deleteOpenWork, duplicate } from '../workspace/manage.ts';
import { openPlace } from '../workspace/open.ts';
import { FOLDER_URL } from '../workspace/sources.ts';
import { titleOf } from '../workspace/title.ts';
import '../workspace/workspace.css';

const ORIGINS: Record<WorkOrigin, string> = {
  example: 'example',
  link: 'shared link',
  folder: 'folder',
  zip: 'zip',
  new: 'new project',
};

const OPEN_NOW = <Check role="img" aria-label="Open now:" />;

function ProjectItems(): JSX.Element {
  const served = useSession(({ served }) => served);
  const saved = useSession(({ savedAs }) => savedAs !== null);
  return (
    <>
      {!served && (
        <MenuItem onSelect={() => showDialog('rename')}>
          <Pencil />
          Rename…
        </MenuItem>
      )}
      <MenuItem onSelect={() => duplicate()}>
        <Copy />
        Duplicate
      </MenuItem>
      <MenuItem onSelect={() => showDialog('history')}>
        <History />
        History…
      </MenuItem>
      <MenuItem onSelect={downloadZip}>
        <Download />
        Download as zip
      </MenuItem>
      {saved && (
        <MenuItem onSelect={deleteOpenWork}>
          <Trash2 />
          Delete this project
        </MenuItem>
      )}
    </>
  );
}

function WorkItems({ work }: { work: Head[] }): JSX.Element {
  const served = useSession(({ served }) => served);
  const savedAs = useSession(({ savedAs }) => savedAs);
  const keptAs = usePage(({ disk }) => disk.keptAs);
  const listed = work.filter(({ id }) => id !== keptAs);
  return (
    <>
      <MenuRule />
      <MenuHeading>Your work</MenuHeading>
      {!FOLDER_URL && listed.length === 0 && <p className="menu-heading muted">What you edit is saved here.</p>}
      {FOLDER_URL && (
        <MenuItem onSelect={() => served || openPlace({ kind: 'folder' })}>
          {served ? OPEN_NOW : <FolderOpen />}
          Served folder
          <small>on disk</small>
        </MenuItem>
      )}
      {listed.map(({ id, title, origin, savedAt }) => (
        <MenuItem key={id} onSelect={() => openPlace({ kind: 'saved', id })}>
          {id === savedAs ? OPEN_NOW : <span className="lucide" />}
          <span className="clipped">{title}</span>
          <small>
            {ORIGINS[origin]}, {new Date(savedAt).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' })}
          </small>
        </MenuItem>
      ))}
    </>
  );
}

/** Apart from the menu, so that the key that marks it edited draws no more than this. */
function ProjectTitle(): JSX.Element {
  const title = useSession(({ project, name }) => name ?? titleOf(project));
  const origin = useSession(({ origin, project }) =>
    origin === 'example' && glanceAt(project).lesson ? 'lesson' : ORIGINS[origin],
  );
  const saved = useSession(({ savedAs }) => savedAs !== null);
  return (
    <span className="project-title clipped">
      <title>{`${title} · Assay`}</title>
      <span className="unseen">Project: </span>
      <b>{title}</b>{' '}
      <span className="muted">
        {origin}
        {saved && ', edited'}
      </span>
    </span>
  );
}

export function ProjectMenu(): JSX.Element {
  const [work, setWork] = useState<Head[]>([]);
  const opened = useSession(({ id }) => id > 0);
  const served = useSession(({ served }) => served);
  return (
    <div className="header-project">
      {opened && (
        <Menu label={<ProjectTitle />} className="project-button" onOpen={() => void listWork().then(setWork)}>
          <ProjectItems />
          <WorkItems work={work} />
        </Menu>
      )}
      {served && <DiskStatus />}
    </div>
  );
}
