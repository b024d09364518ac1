import './embed.css';
import { ExternalLink } from 'lucide-react';
import { lazy, useEffect, type JSX } from 'react';
import { kindOf } from '../../base/project.ts';
import { decodeLink } from '../../share/link.ts';
import { Split } from '../App.tsx';
import { downloadZip } from '../files/deferred.ts';
import { RunButton } from '../header/RunButton.tsx';
import { keepProgressInPage } from '../lessons/progress.ts';
import { useOfferedPaths } from '../lessons/solution.ts';
import { Notices } from '../notices/Notices.tsx';
import { ResultsTab } from '../results/ResultsTab.tsx';
import { RunStatus } from '../results/RunStatus.tsx';
import { firstFile, showFile } from '../session/files.ts';
import { dismiss, notify } from '../session/page.ts';
import { openSession, useSession } from '../session/store.ts';
import { linkTo } from '../share/make.ts';
import { currentView } from '../share/view.ts';
import { Deferred } from '../ui/Deferred.tsx';
import { Picker } from '../ui/Picker.tsx';
import { titleOf } from '../workspace/title.ts';

// An embed holds its link's project in memory. It never starts the workspace, which is what reads and saves work.

function openLink(): void {
  keepProgressInPage();
  const opened = decodeLink(location.href);
  if (!opened.ok) return notify({ key: 'open', tone: 'error', text: opened.message });
  dismiss('open');
  const { project, name } = opened;
  openSession({ project, name, origin: 'link', trusted: false, file: firstFile(project) });
}

/** Returns its undoing. */
export function followLink(): () => void {
  if (useSession.getState().id === 0) openLink();
  addEventListener('hashchange', openLink);
  return () => removeEventListener('hashchange', openLink);
}

const Editor = lazy(async () => {
  const [editor, { letPageScroll }] = await Promise.all([
    import('../editor/Editor.tsx'),
    import('../editor/monaco.ts'),
  ]);
  letPageScroll();
  return editor;
});

function useEdited(): boolean {
  const linked = useSession(({ link }) => link.project);
  return useSession(({ project }) => linked !== null && project !== linked);
}

function openInAssay(edited: boolean): void {
  // The link that is made would be the visitor's, and may carry the sender's times only for the sender's text.
  const timings = edited ? undefined : useSession.getState().link.timings;
  const made = linkTo({ view: currentView(), timings });
  if ('link' in made) return void open(made.link, '_blank', 'noopener');
  const action = { label: 'Download as zip', run: () => void downloadZip() };
  notify({ key: 'open', tone: 'error', text: made.problem, action });
}

/** A list and not tabs: a tab scrolls itself into view, and the page around the frame with it. */
function Files(): JSX.Element {
  const paths = useOfferedPaths().filter((path) => kindOf(path) !== 'data');
  const file = useSession(({ file }) => file) ?? '';
  const edited = useEdited();
  return (
    <div className="pane">
      <div className="toolbar">
        <Picker label="File" options={paths} picked={file} onPick={showFile} />
        <small className="clipped" role="status">
          {edited && 'Edits here are not saved.'}
        </small>
      </div>
      <Deferred what="the editor">
        <Editor hidden={!paths.includes(file)} />
      </Deferred>
    </div>
  );
}

/** The editor, the results and any lesson, for a frame in someone else's page. */
export default function Embed(): JSX.Element {
  useEffect(followLink, []);
  const title = useSession(({ id, project, name }) => (id > 0 ? (name ?? titleOf(project)) : null));
  const session = useSession(({ id }) => id);
  const edited = useEdited();
  return (
    <div className="app embed">
      <header>
        <img src="favicon.svg" alt="" width={18} height={18} />
        <h1 className="clipped">{title ?? 'Assay'}</h1>
        {title !== null && (
          <>
            <RunStatus />
            <RunButton />
            <button className="button" onClick={() => openInAssay(edited)}>
              <ExternalLink />
              Open in Assay
            </button>
          </>
        )}
      </header>
      <main>
        <Notices />
        {title !== null && (
          <Split files={<Files />}>
            <div className="pane">
              <ResultsTab key={session} />
            </div>
          </Split>
        )}
      </main>
    </div>
  );
}
