import './header.css';
import { Moon, Sun } from 'lucide-react';
import type { JSX } from 'react';
import { lessons } from 'virtual:projects';
import { ExportButton } from '../export/ExportButton.tsx';
import { ExamplesMenu } from '../gallery/ExamplesMenu.tsx';
import { LessonsMenu } from '../lessons/LessonsMenu.tsx';
import { PresentButton } from '../present/PresentButton.tsx';
import { switchTheme, useTheme } from '../ui/theme.ts';
import { useWorkspace } from '../workspace/store.ts';
import { titleOf } from '../workspace/title.ts';
import { AdapterButton } from './AdapterButton.tsx';
import { CheckButton } from './CheckButton.tsx';
import { ORIGINS, WorkMenu } from './menus.tsx';
import { RunButton } from './RunButton.tsx';
import { ShareButton } from './ShareButton.tsx';
import { TuneButton } from './TuneButton.tsx';

export function Header(): JSX.Element {
  const title = useWorkspace(({ opening, project, name }) => (opening > 0 ? (name ?? titleOf(project)) : null));
  const origin = useWorkspace(({ origin }) => origin);
  const saved = useWorkspace(({ savedAs }) => savedAs !== null);
  const dark = useTheme() === 'dark';
  return (
    <header className="header">
      <h1>
        <img src="favicon.svg" alt="" width={20} height={20} />
        <span>Assay</span>
      </h1>
      <ExamplesMenu />
      <LessonsMenu />
      <WorkMenu />
      <p className="project-title">
        {title !== null && (
          <>
            <title>{`${title} · Assay`}</title>
            <b>{title}</b>{' '}
            <span className="muted">
              {origin === 'example' && lessons.some((lesson) => lesson.title === title) ? 'lesson' : ORIGINS[origin]}
              {saved && ', edited'}
            </span>
          </>
        )}
      </p>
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
    </header>
  );
}
