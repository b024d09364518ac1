import { FolderOpen, Pencil, Plus, Trash2, Upload } from 'lucide-react';
import type { JSX } from 'react';
import { startOf } from '../../base/diagnostic.ts';
import { showSpan } from '../session/files.ts';
import { useSession } from '../session/store.ts';
import { addFile, deleteFile, renameFile } from './actions.ts';
import { NamePopover } from './NamePopover.tsx';
import { PickFiles } from './PickFiles.tsx';

/** The editor takes the keyboard, since typing comes next. */
function startFile(path: string): void {
  addFile(path, '');
  showSpan(startOf(path));
}

export function FileButtons(): JSX.Element {
  const file = useSession(({ file }) => file);
  return (
    <div className="file-buttons">
      <NamePopover label="New file" verb="Add" onName={startFile}>
        <Plus />
      </NamePopover>
      <PickFiles
        className="button quiet icon"
        title="Add files from disk"
        accept=".md,.wgsl,.js,.mjs,.npy,.json,.zip,image/*"
      >
        <Upload />
      </PickFiles>
      <PickFiles className="button quiet icon" title="Open a folder from disk" folder>
        <FolderOpen />
      </PickFiles>
      {file !== null && (
        <>
          <NamePopover label="Rename file" verb="Rename" renamed={file} onName={(path) => renameFile(file, path)}>
            <Pencil />
          </NamePopover>
          <button className="button quiet icon" title="Delete file" onClick={() => deleteFile(file)}>
            <Trash2 />
          </button>
        </>
      )}
    </div>
  );
}
