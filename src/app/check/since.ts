// What the edits since a check leave of it.
import type { Diagnostic, Span } from '../../base/diagnostic.ts';
import type { Project } from '../../base/project.ts';
import { commonEnds } from '../../base/text.ts';
import { toLines } from '../../contract/markdown.ts';

/** Where a span is now; null if its lines are among those that changed. */
export type Follow = <At extends Span>(at: At) => At | null;

export function follower(then: Project, now: Project): Follow {
  const changes = new Map<string, { above: number; below: number; shift: number }>();
  return (at) => {
    const old = then.get(at.file);
    const text = now.get(at.file);
    if (old === text) return at;
    if (typeof old !== 'string' || typeof text !== 'string') return null;
    if (!changes.has(at.file)) {
      const a = toLines(old);
      const b = toLines(text);
      const [head, tail] = commonEnds(a, b);
      changes.set(at.file, { above: head, below: a.length - tail, shift: b.length - a.length });
    }
    const { above, below, shift } = changes.get(at.file)!;
    if (at.line <= above) return at;
    return at.line > below ? { ...at, line: at.line + shift, endLine: at.endLine + shift } : null;
  };
}

/** A finding with its places followed. One that cannot be followed stays where it was. */
export function followed(finding: Diagnostic, follow: Follow): Diagnostic {
  const { related, cause } = finding;
  return {
    ...(follow(finding) ?? finding),
    related: related?.map((at) => follow(at) ?? at),
    cause: cause && (follow(cause) ?? cause),
  };
}
