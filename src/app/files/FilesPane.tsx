import './files.css';
import { CircleX, FolderOpen, Pencil, Plus, Trash2, Upload } from 'lucide-react';
import { Tabs } from 'radix-ui';
import { lazy, useEffect, useRef, useState, type JSX } from 'react';
import { formatNumber } from '../../base/count.ts';
import { isError, startOf, type Diagnostic } from '../../base/diagnostic.ts';
import { kindOf, notUtf8 } from '../../base/project.ts';
import { WithProse } from '../about/WithProse.tsx';
import { PasteButton } from '../import/PasteButton.tsx';
import { useOfferedPaths } from '../lessons/solution.ts';
import { showFile, showSpan } from '../session/files.ts';
import { useSession } from '../session/store.ts';
import { Deferred } from '../ui/Deferred.tsx';
import { Message } from '../ui/text.tsx';
import { addFile, deleteFile } from './actions.ts';
import { FileFinder } from './FileFinder.tsx';
import { NamePopover } from './NamePopover.tsx';
import { PickFiles } from './PickFiles.tsx';
import { renameFile } from './rename.ts';

const Editor = lazy(() => import('../editor/Editor.tsx'));

function FileTab({ path, open, short }: { path: string; open: boolean; short: boolean }): JSX.Element {
  const here = (problem: Diagnostic): boolean => problem.file === path && isError(problem);
  const inRun = useSession(({ diagnostics }) => diagnostics.some(here));
  const faulty = useSession(({ checkFindings }) => checkFindings.some(here)) || inRun;
  const tab = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (open) tab.current?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  }, [open]);
  return (
    <Tabs.Trigger
      ref={tab}
      value={path}
      className="tab"
      data-short={short || undefined}
      title={short ? path : undefined}
      aria-label={path}
      aria-description={faulty ? 'Has errors' : undefined}
    >
      {short ? path.replace(/\.w[ge]sl$/i, '') : path}
      {faulty && <CircleX className="bad tab-fault" />}
    </Tabs.Trigger>
  );
}

/** With more files than this, only those last opened have tabs. */
const [ALL_TABS, RECENT_TABS] = [12, 4];

/** With more tabs than this, kernels go without their `.wgsl`, so that many variants fit in one row. */
const FULL_NAMES = 4;

function useTabs(paths: string[], file: string): string[] {
  const [recent, setRecent] = useState<string[]>([]);
  if (paths.length <= ALL_TABS) return paths;
  const kept = recent.filter((path) => paths.includes(path));
  if (!kept.includes(file) && paths.includes(file)) setRecent([...kept, file].slice(-RECENT_TABS));
  return kept;
}

/** The editor takes the keyboard, since typing comes next. */
function startFile(path: string): void {
  addFile(path, '');
  showSpan(startOf(path));
}

function FileButtons(): JSX.Element {
  const file = useSession(({ file }) => file);
  return (
    <div className="file-buttons">
      <NamePopover label="New file" verb="Add" onName={startFile}>
        <Plus />
      </NamePopover>
      <PickFiles className="button quiet icon" title="Add files from disk">
        <Upload />
      </PickFiles>
      <PickFiles className="button quiet icon" title="Open a folder from disk" folder>
        <FolderOpen />
      </PickFiles>
      {file !== null && (
        <>
          <NamePopover label="Rename file" verb="Rename" renamed={file} onName={(path) => void renameFile(file, path)}>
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

export function FilesPane(): JSX.Element {
  const opened = useSession(({ id }) => id > 0);
  const paths = useOfferedPaths();
  const file = useSession(({ file }) => file) ?? '';
  const tabs = useTabs(paths, file);
  const data = useSession(({ project }) => {
    const content = project.get(file);
    return typeof content === 'string' ? undefined : content;
  });
  return (
    <Tabs.Root className="pane" value={file} onValueChange={showFile}>
      <div className="tab-bar">
        {paths.length > ALL_TABS && <FileFinder paths={paths} />}
        <Tabs.List className="tabs" aria-label="Files">
          {tabs.map((path) => (
            <FileTab key={path} path={path} open={path === file} short={tabs.length > FULL_NAMES} />
          ))}
        </Tabs.List>
        {opened && <PasteButton />}
        {opened && <FileButtons />}
      </div>
      {/* One panel serves every tab, so that there is one editor. */}
      <Tabs.Content value={file} className="pane-body" tabIndex={-1}>
        {opened && paths.length === 0 && <p className="empty">This project has no files. Add one with +.</p>}
        {data && kindOf(file) !== 'data' && (
          <p className="empty">
            <Message text={notUtf8(file)} />
          </p>
        )}
        {data && kindOf(file) === 'data' && (
          <p className="empty">
            {formatNumber(data.length)} bytes of data. A case uses it as an input or an output with{' '}
            <code>file: {file}</code>. In Results, Inputs draws the inputs of the chosen case.
          </p>
        )}
        {opened && (
          <WithProse>
            {' '}
            <Deferred what="the editor">
              <Editor hidden={paths.length === 0 || data !== undefined} />
            </Deferred>
          </WithProse>
        )}
      </Tabs.Content>
    </Tabs.Root>
  );
}
