import './inputs.css';
import { useMemo, type JSX } from 'react';
import { useSession } from '../session/store.ts';
import { useJob } from '../session/useJob.ts';
import { Message } from '../ui/text.tsx';
import { useKept } from '../ui/useKept.ts';
import { InputList } from './InputList.tsx';

/** The data of the chosen case's inputs. It stays through a passing typo. */
export default function InputsPanel(): JSX.Element {
  const choice = useSession(({ choice }) => choice);
  const moving = useSession(({ sliders }) => sliders.moving);
  // Only a run makes the inputs that `generate` fills.
  const ran = useSession(({ phase }) => phase === 'done');
  const project = useSession(({ project }) => project);
  const about = useMemo(() => [project, ran], [project, ran]);
  const { data } = useJob(moving ? null : { query: 'inputsOf', args: [choice] }, { about });
  const rows = useKept(data?.ok ? data.value : undefined);
  return (
    <section className="view-body inputs stack" aria-label="Input data" data-stale={data?.ok === false || undefined}>
      {data?.ok === false && (
        <p>
          <Message text={data.diagnostics[0]!.message} />
        </p>
      )}
      {rows?.length === 0 && <p className="muted">This kernel has no inputs.</p>}
      {rows && <InputList rows={rows} />}
    </section>
  );
}
