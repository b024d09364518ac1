import { kindOf, type Project } from '../../base/project.ts';

/** With more contracts than this, the heading of one does not describe the project. */
const FEW = 8;

/** The first `# ` heading of the project's contracts. A `# ` in front matter or in a block is a YAML comment. */
export function titleOf(project: Project): string {
  const contracts = [...project.keys()].filter((path) => kindOf(path) === 'contract');
  if (contracts.length > FEW) return `${contracts.length} contracts`;
  for (const path of contracts.sort()) {
    const content = project.get(path);
    if (typeof content !== 'string') continue;
    const heading = /^# +(\S.{0,79})/m.exec(withoutFrontMatter(content).split('```', 1)[0]!);
    if (heading) return heading[1]!.trim();
  }
  return 'Untitled';
}

export function withoutFrontMatter(contract: string): string {
  return contract.replace(/^---\r?\n[^]*?\n---\r?\n/, '');
}
