import './App.css';
import type { JSX } from 'react';
import { FilesPane } from './files/FilesPane.tsx';
import { Header } from './header/Header.tsx';
import { WithLesson } from './lessons/WithLesson.tsx';
import { Notices } from './notices/Notices.tsx';
import { Panels } from './Panels.tsx';
import { Problems } from './problems/Problems.tsx';
import { Split } from './Split.tsx';

export function App(): JSX.Element {
  return (
    <div className="app">
      <Header />
      <main>
        <Notices />
        <Split
          files={
            <WithLesson>
              <FilesPane />
            </WithLesson>
          }
        >
          <Panels />
        </Split>
      </main>
      <Problems />
    </div>
  );
}
