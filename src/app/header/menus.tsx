import { Check, FilePlus, Folder, FolderOpen, Trash2 } from 'lucide-react';
import { useState, type JSX } from 'react';
import { listWork } from '../storage/library.ts';
import type { Head, Origin } from '../storage/schema.ts';
import { Menu, MenuItem, MenuRule } from '../ui/Menu.tsx';
import { deleteOpenWork, open } from '../workspace/open.ts';
import { FOLDER_URL } from '../workspace/sources.ts';
import { useWorkspace } from '../workspace/store.ts';

export const ORIGINS: Record<Origin, string> = {
  example: 'example',
  link: 'shared link',
  folder: 'folder',
  new: 'new project',
};

export function WorkMenu(): JSX.Element {
  const [work, setWork] = useState<Head[]>([]);
  const savedAs = useWorkspace(({ savedAs }) => savedAs);
  return (
    <Menu label="Your work" icon={<Folder />} onOpen={() => void listWork().then(setWork)}>
      <MenuItem onSelect={() => open({ kind: 'new' })}>
        <FilePlus />
        New project
      </MenuItem>
      {FOLDER_URL && (
        <MenuItem onSelect={() => open({ kind: 'folder' })}>
          <FolderOpen />
          Served folder, as it is on disk
        </MenuItem>
      )}
      {work.length > 0 && <MenuRule />}
      {work.map(({ id, title, origin, savedAt }) => (
        <MenuItem key={id} onSelect={() => open({ kind: 'saved', id })}>
          {id === savedAs ? <Check role="img" aria-label="Open now:" /> : <span className="lucide" />}
          <span className="clipped">{title}</span>
          <small>
            {ORIGINS[origin]}, {new Date(savedAt).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' })}
          </small>
        </MenuItem>
      ))}
      {savedAs !== null && work.length > 0 && (
        <>
          <MenuRule />
          <MenuItem onSelect={deleteOpenWork}>
            <Trash2 />
            Delete this project
          </MenuItem>
        </>
      )}
    </Menu>
  );
}
