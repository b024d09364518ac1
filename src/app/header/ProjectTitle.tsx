import type { JSX } from 'react';
import { useSession } from '../session/store.ts';
import { glanceAt } from '../workspace/glance.ts';
import { titleOf } from '../workspace/title.ts';
import { ORIGINS } from './menus.tsx';

/** Apart from the header, so that the key that marks it edited draws no menu again. */
export function ProjectTitle(): JSX.Element {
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
