import { memo, useMemo, type JSX } from 'react';
import { formatNumber } from '../../base/count.ts';
import type { Claim } from '../../check/summary.ts';
import { ProblemList } from '../problems/ProblemList.tsx';
import { Message } from '../ui/Message.tsx';
import { SourceLink } from '../ui/SourceLink.tsx';
import { useWorkspace } from '../workspace/store.ts';
import { Cases } from './Cases.tsx';
import { startCheck } from './control.ts';
import { foundIn, gapsIn, type Exam } from './exam.ts';
import { Precision, Traffic } from './Figures.tsx';
import { Part } from './Part.tsx';
import { Prints } from './Prints.tsx';
import { Shrunk } from './Shrunk.tsx';
import { followed, follower, type Follow } from './since.ts';
import { Status } from './Status.tsx';

function Claims({ claims, stale, follow }: { claims: Claim[]; stale: boolean; follow: Follow }): JSX.Element {
  return (
    <Part title="Claims">
      <ul className="claims">
        {claims.map(({ kind, title, status, detail, span }) => (
          <li key={kind} data-claim={kind} data-status={status} data-stale={stale || undefined}>
            <Status status={status} stale={stale} />
            <p>
              <Message text={title} />
              <small>
                <Message text={detail} />
              </small>
            </p>
            <SourceLink at={follow(span) ?? span} />
          </li>
        ))}
      </ul>
    </Part>
  );
}

function Findings({ exam, follow }: { exam: Exam; follow: Follow }): JSX.Element | null {
  const found = new Map(foundIn(exam).map((one) => [followed(one.finding, follow), one]));
  if (found.size === 0) return null;
  return (
    <Part title="Findings">
      <ProblemList
        problems={[...found.keys()]}
        extra={(finding) => {
          const { on, count } = found.get(finding)!;
          const more = count > 1 ? `, and ${formatNumber(count - 1)} more` : '';
          return (
            <small className="witness">
              <Message text={`On \`${on.case}\` with ${on.dtypes.join(' ')}${more}.`} />
            </small>
          );
        }}
      />
    </Part>
  );
}

interface Props {
  exam: Exam;
  stale: boolean;
  /** A check has the device. */
  busy: boolean;
}

export const Report = memo(function Report({ exam, stale, busy }: Props): JSX.Element {
  const { kernel, variant, revision, audit, selection } = exam;
  const project = useWorkspace(({ project }) => project);
  const follow = useMemo(() => follower(exam.project, project), [exam.project, project]);
  const gaps = gapsIn(exam);
  if (selection.case !== undefined) gaps.unshift(`Any written case but \`${selection.case}\`: it alone was chosen.`);
  return (
    <>
      <header>
        <h2 className="mono">
          {kernel} · {variant}
        </h2>
        <small>
          {stale && <b>Out of date: edited since </b>}revision <span className="mono">{revision.slice(0, 8)}</span>
        </small>
        {!busy && (
          <button className="link" onClick={() => startCheck(variant)}>
            Check this variant
          </button>
        )}
      </header>
      <div className="parts-of-check" data-stale={stale || undefined}>
        <Findings exam={exam} follow={follow} />
        {audit && audit.counterexamples.length > 0 && (
          <Part title="Shrunk cases">
            {audit.counterexamples.map((found, i) => (
              <Shrunk key={i} exam={exam} found={found} />
            ))}
          </Part>
        )}
        {gaps.length > 0 && (
          <Part title="Not tested">
            {gaps.map((gap) => (
              <p key={gap}>
                <Message text={gap} />
              </p>
            ))}
          </Part>
        )}
        {audit && <Prints exam={exam} prints={audit.prints} follow={follow} />}
        {audit && <Claims claims={audit.claims} stale={stale} follow={follow} />}
        {audit?.precision && <Precision {...audit.precision} />}
        {audit?.traffic && <Traffic {...audit.traffic} />}
        {audit && audit.portability.length > 0 && (
          <Part title="Portability">
            <ProblemList problems={audit.portability.map((warning) => followed(warning, follow))} />
          </Part>
        )}
        {exam.results.length > 0 && <Cases results={exam.results} />}
      </div>
    </>
  );
});
