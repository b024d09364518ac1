import type { JSX } from 'react';
import { useSession } from '../session/store.ts';
import { Message } from './text.tsx';

/** What a long job has to say before or beside its results. `job` begins a sentence: "A check". */
export function JobNote({ note, job }: { note?: string | null; job: string }): JSX.Element {
  const heldReason = useSession(({ heldReason }) => heldReason);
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
