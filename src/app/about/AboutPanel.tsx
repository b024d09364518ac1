import { useDeferredValue, useMemo, type JSX } from 'react';
import { kindOf } from '../../base/project.ts';
import { pathsOf } from '../session/files.ts';
import { useSession } from '../session/store.ts';
import { Prose, proseOf } from './Prose.tsx';

/** The prose of the contract in the editor, or else of the first. */
export default function AboutPanel(): JSX.Element {
  const contract = useDeferredValue(
    useSession(({ project, file }) => {
      const path = [file ?? '', ...pathsOf(project)].find((path) => kindOf(path) === 'contract');
      return project.get(path ?? '');
    }),
  );
  const prose = useMemo(() => proseOf(contract), [contract]);
  if (!prose) return <p className="empty">Markdown written round the contract’s block is shown here.</p>;
  return (
    <article className="scroll" tabIndex={0}>
      <Prose text={prose} />
    </article>
  );
}
