import {
  Check,
  ClipboardPaste,
  Copy,
  Download,
  FileArchive,
  FilePlus,
  Folder,
  FolderOpen,
  History,
  Pencil,
  Trash2,
} from 'lucide-react';
import { useRef, useState, type JSX } from 'react';
import { downloadZip, openZip } from '../files/deferred.ts';
import { askForShader } from '../import/PasteButton.tsx';
import { showDialog, usePage } from '../session/page.ts';
import { useSession } from '../session/store.ts';
import { listWork } from '../storage/library.ts';
import type { Head, WorkOrigin } from '../storage/schema.ts';
import { FileInput } from '../ui/form.tsx';
import { Menu, MenuItem, MenuRule } from '../ui/Menu.tsx';
import { DiskStatus } from '../workspace/disk/DiskStatus.tsx';
import { deleteOpenWork, duplicate } from '../workspace/manage.ts';
import { openPlace } from '../workspace/open.ts';
import { FOLDER_URL } from '../workspace/sources.ts';
import '../workspace/workspace.css';

export const ORIGINS: Record<WorkOrigin, string> = {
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
      {(FOLDER_URL || listed.length > 0) && <MenuRule />}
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

export function WorkMenu(): JSX.Element {
  const [work, setWork] = useState<Head[]>([]);
  const opened = useSession(({ id }) => id > 0);
  const served = useSession(({ served }) => served);
  const picker = useRef<HTMLInputElement>(null);
  return (
    <>
      <Menu label="Your work" icon={<Folder />} onOpen={() => void listWork().then(setWork)}>
        <MenuItem onSelect={() => openPlace({ kind: 'new' })}>
          <FilePlus />
          New project
        </MenuItem>
        {opened && (
          <MenuItem onSelect={askForShader}>
            <ClipboardPaste />
            Paste a shader…
          </MenuItem>
        )}
        <MenuItem onSelect={() => picker.current!.click()}>
          <FileArchive />
          Open a zip…
        </MenuItem>
        {opened && <MenuRule />}
        {opened && <ProjectItems />}
        <WorkItems work={work} />
      </Menu>
      <FileInput ref={picker} accept=".zip,application/zip" onFiles={([file]) => file && void openZip(file)} />
      {served && <DiskStatus />}
    </>
  );
}
