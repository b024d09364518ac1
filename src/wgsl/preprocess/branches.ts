// The `#if`s that are open in one file, and whether the text at hand counts.
import type { Span } from '../../base/diagnostic.ts';
import { fail } from '../../base/outcome.ts';
import type { Directive } from './scanner.ts';

/** Lines that a condition leaves out, both ends included. */
export interface Inactive {
  file: string;
  line: number;
  endLine: number;
}

interface Group {
  opening: Directive;
  /** The directive that began the branch at hand. */
  branch: Directive;
  /** It lies in a branch that is left out. */
  skipped: boolean;
  active: boolean;
  /** This branch, or one before it, was taken. */
  taken: boolean;
}

/** Bevy writes `#else ifdef` for `#elifdef`, and so on. */
function respelled(directive: Directive): Directive {
  const [first, ...args] = directive.args;
  const isChained = directive.name === 'else' && /^if(n?def)?$/.test(first?.text ?? '');
  return isChained ? { ...directive, name: `el${first!.text}`, args } : directive;
}

export class Branches {
  private readonly groups: Group[] = [];

  constructor(
    private readonly holds: (directive: Directive) => boolean,
    private readonly inactive: Inactive[],
  ) {}

  get active(): boolean {
    return this.groups.at(-1)?.active ?? true;
  }

  /** False for a directive that has nothing to do with branches. */
  take(written: Directive): boolean {
    const directive = respelled(written);
    const { name, span } = directive;
    if (/^if(n?def)?$/.test(name)) {
      this.groups.push({ opening: directive, branch: directive, skipped: !this.active, active: false, taken: false });
      this.enter(directive);
      return true;
    }
    if (!/^(elif(n?def)?|else|endif)$/.test(name)) return false;
    const group =
      this.groups.at(-1) ?? fail('compile', `This \`#${name}\` has no \`#if\` before it in its file.`, span);
    this.leave(group, span);
    if (name === 'endif') this.groups.pop();
    else if (group.branch.name !== 'else') this.enter(directive);
    else fail('compile', `This \`#${name}\` comes after the \`#else\` on line ${group.branch.span.line}.`, span);
    return true;
  }

  /** At the end of the file. */
  finish(): void {
    const opening = this.groups.at(-1)?.opening;
    if (opening) fail('compile', `This \`#${opening.name}\` has no \`#endif\` in its file.`, opening.span);
  }

  private enter(directive: Directive): void {
    const group = this.groups.at(-1)!;
    group.branch = directive;
    group.active = !group.skipped && !group.taken && (directive.name === 'else' || this.holds(directive));
    group.taken ||= group.active;
  }

  private leave({ skipped, active, branch }: Group, { file, line: next }: Span): void {
    const line = branch.span.endLine + 1;
    if (!skipped && !active && line < next) this.inactive.push({ file, line, endLine: next - 1 });
  }
}
