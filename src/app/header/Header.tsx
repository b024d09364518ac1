import './header.css';
import { Moon, Sun } from 'lucide-react';
import { lazy, type JSX } from 'react';
import { ExamplesMenu } from '../gallery/ExamplesMenu.tsx';
import { LessonsMenu } from '../lessons/LessonsMenu.tsx';
import { PresentButton } from '../present/PresentButton.tsx';
import { usePage } from '../session/page.ts';
import { Deferred } from '../ui/Deferred.tsx';
import { switchTheme } from '../ui/theme.ts';
import { AdapterButton } from './AdapterButton.tsx';
import { CheckButton, ExportButton, RunButton, TuneButton } from './JobButtons.tsx';
import { WorkMenu } from './menus.tsx';
import { ProjectTitle } from './ProjectTitle.tsx';
import { ShareButton } from './ShareButton.tsx';

const Dialogs = lazy(() => import('../workspace/dialogs/Dialogs.tsx'));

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
      <div className="header-actions">
        <RunButton />
        <CheckButton />
        <TuneButton />
        <div className="header-outlets">
          <ExportButton />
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
