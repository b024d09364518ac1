import { parse, tokTypes, type Position, type Program, type Token } from 'acorn';
import type { ReferenceReply } from '../../verify/reference.ts';

function refused(message: string, at: Position | undefined): ReferenceReply {
  return { ok: false, message, ...(at && { line: at.line, column: at.column + 1 }) };
}

/** A syntax error or an import of any kind, with its place, which Node's module API does not tell. */
export function syntaxProblem(source: string): ReferenceReply | undefined {
  let firstImport: Token | undefined;
  const onToken = (token: Token): void => {
    if (token.type === tokTypes._import) firstImport ??= token;
  };
  let program: Program;
  try {
    program = parse(source, { ecmaVersion: 'latest', sourceType: 'module', locations: true, onToken });
  } catch (thrown) {
    const { message, loc } = thrown as SyntaxError & { loc?: Position };
    return refused(`The reference has a syntax error: ${message.replace(/ \(\d+:\d+\)$/, '')}.`, loc);
  }
  const found = firstImport ?? program.body.find((statement) => 'source' in statement && statement.source);
  if (found === undefined) return undefined;
  return refused('A reference cannot import anything. Put the code that it needs in its own file.', found.loc?.start);
}
