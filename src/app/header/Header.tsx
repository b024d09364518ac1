import './header.css';
import { Download, Moon, Sun } from 'lucide-react';
import { lazy, type JSX } from 'react';
import { ExamplesMenu } from '../gallery/ExamplesMenu.tsx';
import { LessonsMenu } from '../lessons/LessonsMenu.tsx';
import { PresentButton } from '../present/PresentButton.tsx';
import { showDialog, usePage } from '../session/page.ts';
import { Deferred } from '../ui/Deferred.tsx';
import { switchTheme } from '../ui/theme.ts';
import { AdapterButton } from './AdapterButton.tsx';
import { NewMenu } from './NewMenu.tsx';
import { ProjectMenu } from './ProjectMenu.tsx';
import { RunButton } from './RunButton.tsx';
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
      <NewMenu />
      <ExamplesMenu />
      <LessonsMenu />
      <ProjectMenu />
      <AdapterButton />
      <div className="header-actions buttons">
        <RunButton />
        <button
          className="button"
          title="Export the kernel as WGSL, TypeScript and HTML"
          aria-haspopup="dialog"
          onClick={() => showDialog('export')}
        >
          <Download />
          Export
        </button>
        <ShareButton />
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
