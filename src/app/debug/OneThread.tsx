import { dequal } from 'dequal/lite';
import { ArrowLeft } from 'lucide-react';
import { useEffect, useState, type JSX, type ReactNode } from 'react';
import type { DebugAim } from '../../threads/debug.ts';
import type { SubjectRequest } from '../../threads/subject.ts';
import { update, useSession } from '../session/store.ts';
import { useJob } from '../session/useJob.ts';
import { Picker } from '../ui/Picker.tsx';
import type { Visit } from './control.ts';
import { GoTo } from './GoTo.tsx';
import { Headline, returnLabel } from './Headline.tsx';
import { Recording } from './Recording.tsx';
import { Stepper } from './Stepper.tsx';

const isTyping = (): boolean => Boolean(document.activeElement?.closest('.editor'));

interface Props {
  request: SubjectRequest;
  pickers: ReactNode;
  trail: Visit[];
  onTrail: (trail: Visit[]) => void;
}

/** The debugger: the thread that the last visit of the trail leads to, or both threads of a race. */
export function OneThread({ request, pickers, trail, onTrail }: Props): JSX.Element {
  const visit = trail.at(-1)!;
  const { aim, conditions } = visit;
  const job = useJob({ kind: 'debug', ...request, aim, conditions, workgroup: true }, { live: true });
  const { data: report, answered, stale } = job;
  useEffect(() => {
    update('debug', { stepping: true });
    return () => update('debug', { stepping: false });
  }, []);
  // An answer that follows an edit must not move the editor, or change its file, under whoever is typing.
  const project = useSession(({ project }) => project);
  const [arrival, setArrival] = useState(() => ({ visit, project: isTyping() ? null : project }));
  if (arrival.visit !== visit) setArrival({ visit, project });

  const replace = (next: Visit): void => onTrail(trail.with(-1, next));
  /** A cell is followed under the conditions that make it wrong, and a thread under those on show. */
  function go(aim: DebugAim): void {
    const next = { aim, conditions: aim.kind === 'threads' ? report!.conditions : undefined };
    onTrail([...trail.with(-1, { ...visit, label: returnLabel(report!) }), next]);
  }

  const shown = report !== undefined && report.threads.length > 0;
  const choices = report?.choices ?? [];
  const before = trail.at(-2);
  return (
    <>
      <Recording job={job} shown={shown} diagnostics={stale ? [] : report!.diagnostics}>
        {pickers}
      </Recording>
      {report && (
        <div className="debug-one" data-stale={stale || undefined}>
          <div className="toolbar tight debug-trail">
            {before && (
              <button className="button" onClick={() => onTrail(trail.slice(0, -1))}>
                <ArrowLeft /> {before.label}
              </button>
            )}
            <Headline report={report} aim={answered!.aim} onGo={go} />
            <GoTo report={report} onGo={go} />
          </div>
          {shown && (
            <Stepper
              report={report}
              visit={visit}
              stale={stale}
              edited={arrival.project !== project}
              onVisit={replace}
              onGo={go}
            >
              {choices.length > 1 && (
                <Picker
                  label="Schedule"
                  options={choices}
                  picked={choices.find((one) => dequal(one.conditions, conditions ?? report.conditions)) ?? choices[0]!}
                  text={({ label }) => label}
                  onPick={({ conditions }) => replace({ aim, conditions })}
                />
              )}
            </Stepper>
          )}
        </div>
      )}
    </>
  );
}
