import { Check, ChevronDown, FilePlus, FolderOpen, Trash2 } from 'lucide-react';
import { useState, type JSX } from 'react';
import examples from 'virtual:examples';
import { listWork } from '../storage/library.ts';
import type { Head, Origin } from '../storage/schema.ts';
import { Menu, MenuGroup, MenuItem } from '../ui/Menu.tsx';
import { deleteOpenWork, open } from '../workspace/open.ts';
import { FOLDER_URL } from '../workspace/sources.ts';
import { useWorkspace } from '../workspace/store.ts';

export const ORIGINS: Record<Origin, string> = {
  example: 'example',
  link: 'shared link',
  folder: 'served folder',
  new: 'new project',
};

export function ProjectMenu(): JSX.Element {
  const [work, setWork] = useState<Head[]>([]);
  const savedAs = useWorkspace(({ savedAs }) => savedAs);
  const trigger = (
    <button className="button quiet">
      Projects
      <ChevronDown />
    </button>
  );
  return (
    <Menu trigger={trigger} onOpen={() => void listWork().then(setWork)}>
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
      {savedAs !== null && (
        <MenuItem onSelect={deleteOpenWork}>
          <Trash2 />
          Delete this project
        </MenuItem>
      )}
      <MenuGroup label="Examples">
        {examples.map(({ id, title }) => (
          <MenuItem key={id} onSelect={() => open({ kind: 'example', id })}>
            {title}
          </MenuItem>
        ))}
      </MenuGroup>
      {work.length > 0 && (
        <MenuGroup label="Your work">
          {work.map(({ id, title, origin, savedAt }) => (
            <MenuItem key={id} onSelect={() => open({ kind: 'saved', id })}>
              {id === savedAs && <Check role="img" aria-label="Open now:" />}
              <span className="clipped">{title}</span>
              <small>
                {ORIGINS[origin]}, {new Date(savedAt).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' })}
              </small>
            </MenuItem>
          ))}
        </MenuGroup>
      )}
    </Menu>
  );
}
