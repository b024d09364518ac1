// The text of a shader as the WGSL parser can read it, with every offset as it was.
import type { Inactive } from '../../wgsl/preprocess/branches.ts';
import { scan, type PpToken } from '../../wgsl/preprocess/scanner.ts';
import type { FileText, OffsetRange } from '../text.ts';

/** The index of the last token of what WESL adds at `at`: an import, a condition, or a module's name before `::`. */
function endOfWesl(tokens: PpToken[], at: number): number | undefined {
  const textAt = (index: number): string | undefined => tokens[index]?.text;
  if (textAt(at + 1) === '::') return at + 1;
  if (textAt(at) === '@' && textAt(at + 1) === 'else') return at + 1;
  const isCondition = textAt(at) === '@' && /^(el)?if$/.test(textAt(at + 1) ?? '');
  if (!isCondition && textAt(at) !== 'import') return undefined;
  let end = at + 1;
  for (let open = 0; end < tokens.length - 1 && textAt(end) !== ';'; end++) {
    open += Number(textAt(end) === '(') - Number(textAt(end) === ')');
    if (open === 0 && textAt(end) === ')') break;
  }
  return Math.min(end, tokens.length - 1);
}

/** With blanks in place of directives, of WESL's own syntax, and of the `inactive` lines. */
export function plainWgsl(text: FileText, inactive: Inactive[]): string {
  const { content, file } = text;
  if (!/#(?!\d)|::|@(el|if)/.test(content)) return content;
  const { items } = scan(content, file);
  const rangeOf = ({ span: first }: (typeof items)[0], { span: last }: (typeof items)[0]): OffsetRange => [
    text.offsetOf(first),
    text.offsetOf({ line: last.endLine, column: last.endColumn }),
  ];
  const ranges = items.flatMap((item) => (item.kind === 'directive' ? [rangeOf(item, item)] : []));
  const tokens = items.filter((item) => item.kind !== 'directive');
  for (let at = 0; at < tokens.length; at++) {
    const end = endOfWesl(tokens, at);
    if (end !== undefined) ranges.push(rangeOf(tokens[at]!, tokens[(at = end)]!));
  }
  for (const { line, endLine } of inactive.filter((lines) => lines.file === file))
    ranges.push([text.offsetOf({ line, column: 1 }), text.offsetOf({ line: endLine, column: Infinity })]);

  let plain = '';
  for (const [start, end] of ranges.sort((a, b) => a[0] - b[0])) {
    plain += content.slice(plain.length, start);
    plain += content.slice(plain.length, end).replace(/[^\n]/g, ' ');
  }
  return plain + content.slice(plain.length);
}
