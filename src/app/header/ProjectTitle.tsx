import type { JSX } from 'react';
import { glanceAt } from '../workspace/glance.ts';
import { useWorkspace } from '../workspace/store.ts';
import { titleOf } from '../workspace/title.ts';
import { ORIGINS } from './menus.tsx';

/** Apart from the header, so that the key that marks it edited draws no menu again. */
export function ProjectTitle(): JSX.Element {
  const title = useWorkspace(({ opening, project, name }) => (opening > 0 ? (name ?? titleOf(project)) : null));
  const origin = useWorkspace(({ origin, project }) =>
    origin === 'example' && glanceAt(project).lesson ? 'lesson' : ORIGINS[origin],
  );
  const saved = useWorkspace(({ savedAs }) => savedAs !== null);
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
