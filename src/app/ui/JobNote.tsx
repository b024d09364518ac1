import type { JSX } from 'react';
import { Message } from './Message.tsx';

interface Props {
  note: string | null;
  /** Why a stranger's project waits for a click, if it does. */
  consent: string | null;
  /** Begins a sentence: "A check". */
  job: string;
}

/** What a long job has to say before or beside its results. */
export function JobNote({ note, consent, job }: Props): JSX.Element {
  return (
    <>
      <p role="status" className="job-note">
        {note && <Message text={note} />}
      </p>
      {consent !== null && (
        <p>
          <b>This project waits for you.</b> <Message text={consent} /> {job} runs it many times, so if someone else
          wrote it, read it first.
        </p>
      )}
    </>
  );
}
