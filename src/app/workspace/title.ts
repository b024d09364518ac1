import { kindOf, type Project } from '../../base/project.ts';

/** The first `# ` heading of the project's contracts. A `# ` in front matter or in a block is a YAML comment. */
export function titleOf(project: Project): string {
  for (const path of [...project.keys()].sort()) {
    const content = project.get(path);
    if (kindOf(path) !== 'contract' || typeof content !== 'string') continue;
    const heading = /^# +(\S.{0,79})/m.exec(withoutFrontMatter(content).split('```', 1)[0]!);
    if (heading) return heading[1]!.trim();
  }
  return 'Untitled';
}

export function withoutFrontMatter(contract: string): string {
  return contract.replace(/^---\r?\n[^]*?\n---\r?\n/, '');
}
