import { Pencil, Plus, Trash2, Upload } from 'lucide-react';
import { useRef, type JSX } from 'react';
import { useWorkspace } from '../workspace/store.ts';
import { addFile, addFromDisk, deleteFile, renameFile } from './actions.ts';
import { NamePopover } from './NamePopover.tsx';

export function FileButtons(): JSX.Element {
  const file = useWorkspace(({ file }) => file);
  const input = useRef<HTMLInputElement>(null);
  return (
    <div className="file-buttons">
      <NamePopover label="New file" verb="Add" onName={(path) => addFile(path, '')}>
        <Plus />
      </NamePopover>
      <button className="button quiet icon" title="Add files from disk" onClick={() => input.current!.click()}>
        <Upload />
      </button>
      <input
        ref={input}
        type="file"
        accept=".md,.wgsl,.js,.mjs,.npy"
        multiple
        hidden
        onChange={({ target }) => {
          void addFromDisk([...target.files!]);
          // Otherwise picking the same file again would be no change.
          target.value = '';
        }}
      />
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
