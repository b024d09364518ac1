// Finds a reference's exported functions. A JavaScript parser gives nothing for a half-typed file, and this needs little.
import { hide } from '../text.ts';

export const IDENTIFIER = String.raw`[\p{XIDS}_$][\p{XIDC}$]*`;

export interface Export {
  name: string;
  /** Offsets: of the name, of the first parameter, and of the function's end. */
  at: number;
  parameter: number;
  end: number;
}

const NOT_CODE = /\/\/.*|\/\*[^]*?(?:\*\/|$)|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?|`(?:[^`\\]|\\[^])*`?/g;
const EXPORTED = new RegExp(
  String.raw`\bexport\s+(?:(default)\b|(?:async\s+)?function\s+(${IDENTIFIER})|(?:const|let|var)\s+(${IDENTIFIER})\s*=)|\bexport\s*\{([^{}]*)\}`,
  'dgu',
);
const DECLARED = new RegExp(String.raw`\bfunction\s+(${IDENTIFIER})|\b(?:const|let|var)\s+(${IDENTIFIER})\s*=`, 'gu');
const OPENING = new RegExp(
  String.raw`\s*(?:async\b\s*)?(?:(?:function\b\s*(?:${IDENTIFIER}\s*)?)?\(|(?=${IDENTIFIER}\s*=>))`,
  'uy',
);
const ALONE = new RegExp(String.raw`\s*(${IDENTIFIER})`, 'uy');
const MOST_EXPORTS = 100;

export function codeOf(source: string): string {
  return source.replace(NOT_CODE, hide);
}

export function matchAt(pattern: RegExp, code: string, offset: number): RegExpExecArray | null {
  pattern.lastIndex = offset;
  return pattern.exec(code);
}

/** Where the body's brace closes, or an arrow's expression ends. */
function endOf(code: string, from: number): number {
  for (let at = from, depth = 0; at < code.length; at++) {
    const character = code[at]!;
    depth += Number('([{'.includes(character)) - Number(')]}'.includes(character));
    if (depth <= 0 && (character === '}' || character === ';')) return at;
  }
  return code.length;
}

export function exportsOf(source: string): Export[] {
  const code = codeOf(source);
  // The first of a name wins.
  const declared = new Map(
    [...code.matchAll(DECLARED)].reverse().map((match) => [match[1] ?? match[2]!, match.index + match[0].length]),
  );
  const found = [...code.matchAll(EXPORTED)].flatMap(
    (match): { name: string; at: number; value: number | undefined }[] => {
      const group = match.findIndex((text, i) => i > 0 && text !== undefined);
      const [[at], value] = [match.indices![group]!, match.index + match[0].length];
      if (group === 4)
        return [...match[4]!.matchAll(/([^\s,]+)(?:\s+as\s+([^\s,]+))?/g)].map(
          ({ 0: whole, 1: local, 2: name = local!, index }) => {
            return { name, at: at + index + whole.length - name.length, value: declared.get(local!) };
          },
        );
      return [
        {
          name: match[group]!,
          at,
          value: matchAt(OPENING, code, value) ? value : declared.get(matchAt(ALONE, code, value)?.[1] ?? ''),
        },
      ];
    },
  );
  return found.slice(0, MOST_EXPORTS).flatMap(({ name, at, value }) => {
    const opening = value !== undefined && matchAt(OPENING, code, value);
    return opening ? { name, at, parameter: value + opening[0].length, end: endOf(code, value) } : [];
  });
}
