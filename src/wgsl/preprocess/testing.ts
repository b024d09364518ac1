// A shader's files, given as one text or by their paths, under a contract that provides a few values.
import { startOf } from '../../base/diagnostic.ts';
import { capture } from '../../base/outcome.ts';
import { preprocess, preprocessedText } from './preprocess.ts';
import { readUnit } from './unit.ts';

const AT = startOf('c.fkc.md');
const VALUES = {
  len: { kind: 'dim', value: 70 },
  seq: { kind: 'dim', value: 8, dynamic: true },
  TILE: { kind: 'tuned', value: 16 },
  small: { kind: 'other', value: 1 },
  gain: { kind: 'other', value: 0.5 },
};

export const squeezed = (text) => text.replace(/\s+/g, '');
export const said = (diagnostics = []) =>
  diagnostics.map(({ file, line, message }) => `${file}:${line} ${message}`).join('\n');

export function entering(path: string) {
  const argumentsOf = (files, defines = {}, values = VALUES) => [
    new Map(Object.entries(typeof files === 'string' ? { [path]: files } : files)),
    [{ path, span: AT }],
    {
      contract: AT.file,
      defines: new Map(Object.entries(defines).map(([name, value]) => [name, { value, span: AT }])),
      provided: (name) => (Object.hasOwn(values, name) ? values[name] : undefined),
    },
  ];
  const run = (files, defines?) => preprocess(...argumentsOf(files, defines));
  return {
    run,
    unitOf: (files, defines?, values?) => capture(() => readUnit(...argumentsOf(files, defines, values))),
    /** The diagnostics, or else the text without its spaces. */
    expanded(files, defines?) {
      const result = run(files, defines);
      return said(result.notes.diagnostics) || squeezed(preprocessedText(result));
    },
  };
}
