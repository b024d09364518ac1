import { ClipboardPaste, FileArchive, FilePlus } from 'lucide-react';
import { useRef, type JSX } from 'react';
import { openZip } from '../files/deferred.ts';
import { askForShader } from '../import/PasteButton.tsx';
import { FileInput } from '../ui/form.tsx';
import { Menu, MenuItem } from '../ui/Menu.tsx';
import { openPlace } from '../workspace/open.ts';

export function NewMenu(): JSX.Element {
  const picker = useRef<HTMLInputElement>(null);
  return (
    <>
      <Menu label="New">
        <MenuItem onSelect={() => openPlace({ kind: 'new' })}>
          <FilePlus />
          New project
        </MenuItem>
        <MenuItem onSelect={askForShader}>
          <ClipboardPaste />
          Paste a shader…
        </MenuItem>
        <MenuItem onSelect={() => picker.current!.click()}>
          <FileArchive />
          Open a zip…
        </MenuItem>
      </Menu>
      <FileInput ref={picker} accept=".zip,application/zip" onFiles={([file]) => file && void openZip(file)} />
    </>
  );
}
