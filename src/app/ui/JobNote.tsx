import type { JSX } from 'react';
import { Message } from './text.tsx';

interface Props {
  note: string | null;
  /** Why an untrusted project waits for a click, if it does. */
  heldReason: string | null;
  /** Begins a sentence: "A check". */
  job: string;
}

/** What a long job has to say before or beside its results. */
export function JobNote({ note, heldReason, job }: Props): JSX.Element {
  return (
    <>
      <p role="status" className="job-note">
        {note && <Message text={note} />}
      </p>
      {heldReason !== null && (
        <p>
          <b>This project waits for you.</b> <Message text={heldReason} /> {job} runs it many times, so if someone else
          wrote it, read it first.
        </p>
      )}
    </>
  );
}
