import { join } from 'node:path';
import { distinct, isError, type Diagnostic, type Span } from '../base/diagnostic.ts';
import type { AssayError } from '../index.ts';
import { paint, printable, printableLines } from './terminal.ts';

/** What a command has to say, in both of its forms. */
export interface CommandOutput {
  /** The JSON document, less its diagnostics. */
  document?: object;
  /** For people, with all project text made printable. Made on demand, since it may be long. */
  lines?: () => string[];
  diagnostics: Diagnostic[];
  /** Diagnostics that `lines` shows already. */
  shown?: Diagnostic[];
  /** The folder that the diagnostics' files are in, as the user wrote it. */
  folder?: string;
  /** Something failed, whether or not a diagnostic says so. */
  failed?: boolean;
}

/** As compilers write it, so that a terminal can link it to the file. */
export function diagnosticLines(diagnostic: Diagnostic, folder = ''): string[] {
  const { severity, code, message, cause } = diagnostic;
  const placeOf = ({ file, line, column }: Span): string =>
    file === '' ? 'assay' : `${printable(join(folder, file))}:${line}:${column}`;
  const [first, ...rest] = printableLines(message);
  const label = paint(severity === 'error' ? 'red' : 'yellow', severity);
  const because = cause ? [`${placeOf(cause)}: ${paint('yellow', 'cause')}: ${printable(cause.message)}`] : [];
  return [`${placeOf(diagnostic)}: ${label} ${code}: ${first}`, ...[...rest, ...because].map((text) => `    ${text}`)];
}

export function unshown(diagnostics: Diagnostic[], shown: Diagnostic[] = []): Diagnostic[] {
  return distinct([...shown, ...diagnostics]).slice(distinct(shown).length);
}

function write(stream: NodeJS.WriteStream, lines: string[]): void {
  stream.write(lines.map((line) => `${line}\n`).join(''));
}

function writeJson(document: object): void {
  // JSON.stringify leaves some control characters as they are. In a string, `printable` writes JSON's own escapes.
  write(process.stdout, JSON.stringify(document, null, 2).split('\n').map(printable));
}

/** Prints the output, and returns the exit status. */
export function emit({ document, lines, diagnostics, shown, folder, failed }: CommandOutput, json: boolean): number {
  if (json) writeJson({ ...document, diagnostics });
  else {
    write(process.stdout, lines?.() ?? []);
    write(
      process.stderr,
      unshown(diagnostics, shown).flatMap((diagnostic) => diagnosticLines(diagnostic, folder)),
    );
  }
  return failed || diagnostics.some(isError) ? 1 : 0;
}

export function emitError({ message, diagnostics }: AssayError, json: boolean): number {
  if (json) writeJson({ diagnostics });
  else write(process.stderr, printableLines(`assay: ${message}`));
  return 2;
}
