// Markdown that holds someone else's text.

/** A name may be untrusted. In a code span it cannot become markup, nor a link or a mention as escaped text can. */
export function code(name: string): string {
  const flat = name.replace(/[\p{C}\s]+/gu, ' ');
  const fence = '`'.repeat((flat.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0) + 1);
  const pad = fence.length > 1 || flat === '' ? ' ' : '';
  return fence + pad + flat + pad + fence;
}

/** A bar ends a cell even inside a code span. Readers differ on one that follows a backslash, so none does. */
export function row(cells: string[]): string {
  return `| ${cells.map((cell) => cell.replaceAll('\\|', '\\ |').replaceAll('|', '\\|')).join(' | ')} |`;
}
