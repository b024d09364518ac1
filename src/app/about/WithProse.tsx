import './with-prose.css';
import { ChevronDown, ChevronUp } from 'lucide-react';
import { lazy, useDeferredValue, useMemo, type JSX, type ReactNode } from 'react';
import { kindOf } from '../../base/project.ts';
import { usePage } from '../session/page.ts';
import { useSession } from '../session/store.ts';
import { Deferred } from '../ui/Deferred.tsx';
import { useIsRoomy } from '../ui/room.ts';
import { glanceAt } from '../workspace/glance.ts';
import { proseOf } from './prose-text.ts';

const Prose = lazy(async () => ({ default: (await import('./Prose.tsx')).Prose }));

/** Anything but a heading. */
const BODY = /^\s*[^#\s]/m;

function About({ contract }: { contract: string }): JSX.Element | null {
  const text = useDeferredValue(contract);
  const prose = useMemo(() => proseOf(text), [text]);
  const wanted = usePage(({ prose }) => prose);
  const roomy = useIsRoomy();
  if (!prose || (!wanted && !BODY.test(prose))) return null;
  const open = wanted ?? roomy;
  return (
    <div className="about" data-open={open}>
      <button className="caption" aria-expanded={open} onClick={() => usePage.setState({ prose: !open })}>
        {open ? <ChevronDown /> : <ChevronUp />}
        About
      </button>
      {open && (
        <article className="scroll" aria-label="About" tabIndex={0}>
          <Deferred what="the prose">
            <Prose text={prose} />
          </Deferred>
        </article>
      )}
    </div>
  );
}

/** The editor, and while it has a contract, that contract's prose. A lesson's prose has a column of its own. */
export function WithProse({ children }: { children: ReactNode }): JSX.Element {
  const contract = useSession(({ project, file }) =>
    file !== null && kindOf(file) === 'contract' && file !== glanceAt(project).lesson ? project.get(file) : undefined,
  );
  return (
    <div className="prose-room">
      <div className="with-prose">
        <div className="pane-body">{children}</div>
        {typeof contract === 'string' && <About contract={contract} />}
      </div>
    </div>
  );
}
