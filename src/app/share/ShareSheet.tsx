import './share.css';
import { Check, Code, FileArchive, Table, TriangleAlert } from 'lucide-react';
import { useState, type JSX, type ReactNode } from 'react';
import { counted, formatNumber } from '../../base/count.ts';
import { downloadZip } from '../files/deferred.ts';
import { outcomeFor } from '../check/outcome.ts';
import { usePage } from '../session/page.ts';
import { isStale } from '../session/stale.ts';
import { useSession, type Session } from '../session/store.ts';
import { Checkbox } from '../ui/form.tsx';
import { copy } from '../ui/save.ts';
import { Message } from '../ui/text.tsx';
import { chosenKernel } from '../worker/outline.ts';
import { titleOf } from '../workspace/title.ts';
import { cutWarning } from '../../share/cuts.ts';
import { timingsOf, type Shared } from './make.ts';
import { markdownOf, snippetOf } from './texts.ts';

const LOCAL = ['localhost', '127.0.0.1', '[::1]'].includes(location.hostname);

/** Only a finished run: half of one would be a table with rows missing, or with rows of older text. */
function hasTable(session: Session): boolean {
  return session.phase === 'done' && session.rows.length > 0 && !session.rows.some((row) => isStale(row, session));
}

function table(): string {
  const session = useSession.getState();
  const { rows, outline, choice, live } = session;
  return markdownOf(rows, chosenKernel(outline!.kernels, choice)!, usePage.getState().adapter!, live, (result) => {
    const outcome = outcomeFor(result, session);
    return outcome?.status === 'broken' ? outcome.text : undefined;
  });
}

interface CopierProps {
  what: string;
  icon: ReactNode;
  /** Null while there is nothing to copy. */
  text: (() => string) | null;
  children: ReactNode;
}

/** Shows what it copied, which is also how to get it where the clipboard refuses. */
function Copier({ what, icon, text, children }: CopierProps): JSX.Element {
  const [last, setLast] = useState<{ text: string; copied: boolean } | null>(null);
  const take = async (text: string): Promise<void> => setLast({ text, copied: await copy(text) });
  return (
    <div className="share-way">
      <button className="button" disabled={!text} onClick={() => void take(text!())}>
        {last?.copied ? <Check /> : icon}
        Copy {what}
      </button>
      <small role="status">
        {last ? (last.copied ? 'Copied.' : 'The clipboard refused: copy it from here.') : children}
      </small>
      {last && (
        <textarea
          className="field mono"
          aria-label={what}
          readOnly
          rows={4}
          value={last.text}
          onFocus={(e) => e.target.select()}
        />
      )}
    </div>
  );
}

function Zip(): JSX.Element {
  return (
    <div className="share-way">
      <button className="button" onClick={() => void downloadZip()}>
        <FileArchive />
        Download as zip
      </button>
      <small>Assay opens a zip that is dropped on it.</small>
    </div>
  );
}

function LengthWarning({ link }: { link: string }): JSX.Element | null {
  const cut = cutWarning(link);
  if (cut === undefined) return null;
  return (
    <p className="share-warning" role="note">
      <TriangleAlert className="warn" />
      <span>
        <b>{cut}</b> To send this project that way, download the zip below and attach it.
      </span>
    </p>
  );
}

interface Props {
  shared: Shared;
  /** Asks for the link again, with or without times. */
  onTimed: (timed: boolean) => void;
}

export default function ShareSheet({ shared, onTimed }: Props): JSX.Element {
  const tabled = useSession(hasTable);
  const adapter = useSession((run) => timingsOf(run)?.adapter);
  const link = 'link' in shared ? shared.link : null;
  const snippet = (): string => snippetOf(link!, titleOf(useSession.getState().project));
  return (
    <>
      {'problem' in shared ? (
        <>
          <h2>No link was made</h2>
          <Message text={shared.problem} />
        </>
      ) : (
        <>
          <h2>{shared.copied ? 'Link copied' : 'The clipboard refused: copy the link from here'}</h2>
          <input
            className="mono"
            aria-label="Link"
            autoFocus
            readOnly
            value={shared.link}
            onFocus={(e) => e.target.select()}
          />
          <LengthWarning link={shared.link} />
          <p className="muted">
            The link itself holds the {counted(shared.files.length, 'file')} below, and opens on this file, panel and
            case. It has {formatNumber(shared.link.length)} characters. Nothing was uploaded.
            {LOCAL && ' Its address is this computer’s: for others, put that of a hosted Assay before the #.'}
          </p>
          <ul className="share-files mono" aria-label="Files in the link" tabIndex={0}>
            {shared.files.map((path) => (
              <li key={path}>{path}</li>
            ))}
          </ul>
        </>
      )}
      {(link !== null || shared.timed) && (
        <label className="share-timed">
          <Checkbox checked={shared.timed} disabled={adapter === undefined && !shared.timed} onTick={onTimed} />
          <span>
            Include my times{' '}
            <small>{adapter === undefined ? 'once there are some' : `and my adapter’s name, ${adapter}`}</small>
          </span>
        </label>
      )}
      <hr />
      <Zip />
      {link !== null && (
        <Copier key={link} what="embed code" icon={<Code />} text={snippet}>
          Editor and results, in your own page.
        </Copier>
      )}
      <Copier what="results table" icon={<Table />} text={tabled ? table : null}>
        {tabled ? 'Markdown, with adapter and clock.' : 'Once a run has finished.'}
      </Copier>
    </>
  );
}
