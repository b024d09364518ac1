import './header.css';
import { Download, Moon, Sun } from 'lucide-react';
import { lazy, type JSX } from 'react';
import { ExamplesMenu } from '../gallery/ExamplesMenu.tsx';
import { LessonsMenu } from '../lessons/LessonsMenu.tsx';
import { PresentButton } from '../present/PresentButton.tsx';
import { showDialog, usePage } from '../session/page.ts';
import { useSession } from '../session/store.ts';
import { Deferred } from '../ui/Deferred.tsx';
import { switchTheme } from '../ui/theme.ts';
import { glanceAt } from '../workspace/glance.ts';
import { titleOf } from '../workspace/title.ts';
import { AdapterButton } from './AdapterButton.tsx';
import { CheckAndTuneButtons, RunButton } from './JobButtons.tsx';
import { ORIGINS, WorkMenu } from './menus.tsx';
import { ShareButton } from './ShareButton.tsx';

const Dialogs = lazy(() => import('../workspace/dialogs/Dialogs.tsx'));

/** Apart from the header, so that the key that marks it edited draws no menu again. */
function ProjectTitle(): JSX.Element {
  const title = useSession(({ id, project, name }) => (id > 0 ? (name ?? titleOf(project)) : null));
  const origin = useSession(({ origin, project }) =>
    origin === 'example' && glanceAt(project).lesson ? 'lesson' : ORIGINS[origin],
  );
  const saved = useSession(({ savedAs }) => savedAs !== null);
  return (
    <p className="project-title">
      {title !== null && (
        <>
          <title>{`${title} · Assay`}</title>
          <b>{title}</b>{' '}
          <span className="muted">
            {origin}
            {saved && ', edited'}
          </span>
        </>
      )}
    </p>
  );
}

export function Header(): JSX.Element {
  const dialog = usePage(({ dialog }) => dialog?.kind);
  const dark = usePage(({ theme }) => theme) === 'dark';
  return (
    <header className="header">
      <h1>
        <img src="favicon.svg" alt="" width={20} height={20} />
        <span>Assay</span>
      </h1>
      <ExamplesMenu />
      <LessonsMenu />
      <WorkMenu />
      <ProjectTitle />
      <AdapterButton />
      <div className="header-actions buttons">
        <RunButton />
        <CheckAndTuneButtons />
        <div className="header-outlets buttons">
          <button
            className="button"
            title="Export the kernel as WGSL, TypeScript and HTML"
            aria-haspopup="dialog"
            onClick={() => showDialog('export')}
          >
            <Download />
            <span className="wide-only">Export</span>
          </button>
          <ShareButton />
        </div>
      </div>
      <PresentButton />
      <button className="button quiet icon" aria-label={dark ? 'Light theme' : 'Dark theme'} onClick={switchTheme}>
        {dark ? <Sun /> : <Moon />}
      </button>
      {dialog && (
        <div className="dialog-place">
          <Deferred what="the dialog">
            <Dialogs kind={dialog} />
          </Deferred>
        </div>
      )}
    </header>
  );
}
