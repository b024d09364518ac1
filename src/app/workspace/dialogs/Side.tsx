import type { JSX } from 'react';
import { counted } from '../../../base/count.ts';
import type { FileContent } from '../../../base/project.ts';
import { commonEnds } from '../../../base/text.ts';

/** Cuts `text` into the lines before, among and after those that differ from `other`'s. */
function splitAtDifference(text: string, other: string): [before: string[], among: string[], after: string[]] {
  const lines = text.split(/\r?\n/);
  const [start, end] = commonEnds(lines, other.split(/\r?\n/));
  return [lines.slice(0, start), lines.slice(start, lines.length - end), lines.slice(lines.length - end)];
}

/** Equal lines shown on each side of a difference, and the most of a difference that is shown. */
const [CONTEXT, LINES, WIDTH] = [4, 1000, 400];

interface Props {
  label: string;
  content?: FileContent;
  other?: FileContent;
}

function Lines({ text, other }: { text: string; other: string }): JSX.Element {
  const [before, among, after] = splitAtDifference(text, other);
  const lead = before.slice(-CONTEXT);
  const shown = [...lead, ...[...among, ...after.slice(0, CONTEXT)].slice(0, LINES)];
  const first = before.length - lead.length;
  const rest = before.length + among.length + after.length - first - shown.length;
  return (
    <>
      {shown.map((line, i) => (
        <div
          key={i}
          data-line={first + i + 1}
          data-differs={(i >= lead.length && i < lead.length + among.length) || undefined}
        >
          {line.length > WIDTH ? `${line.slice(0, WIDTH)}…` : line}
        </div>
      ))}
      {rest > 0 && <p className="muted">and {counted(rest, 'more line')}</p>}
    </>
  );
}

/** One of two versions of a file, from just above the first line that differs to just below the last. */
export function DiffSide({ label, content, other }: Props): JSX.Element {
  return (
    <div className="work-side">
      <p className="caption">{label}</p>
      <div className="work-text mono" role="group" aria-label={label} tabIndex={0}>
        {typeof content === 'string' ? (
          <Lines text={content} other={typeof other === 'string' ? other : ''} />
        ) : (
          <p className="muted">{content ? `${counted(content.length, 'byte')} of data` : 'No such file'}</p>
        )}
      </div>
    </div>
  );
}
