// Turns the dialect of compute.toys into plain WGSL, and into what its host would do. Each line keeps its number.
import { startOf } from '../../base/diagnostic.ts';
import { capture, fail } from '../../base/outcome.ts';
import { evaluate, parseExpr } from '../../contract/expr.ts';
import { replaceInCode, withoutComments, wordsIn } from './pasted.ts';
import { preludeFor, SAMPLERS } from './toys-prelude.ts';

export const SCREEN = { SCREEN_WIDTH: 64, SCREEN_HEIGHT: 48 };
const STRING_MAX_LEN = 20;
const DIRECTIVE =
  /^[ \t]*#(storage|workgroup_count|dispatch_count|dispatch_once|calcdefine|define|include)\b[ \t]*(.*\S)/gm;

/** What compute.toys would do with a shader. */
export interface Toy {
  /** By entry point. One that has none gets a thread for each pixel. */
  workgroups: Map<string, number[]>;
  repeats: Map<string, number>;
  /** For `bind`. */
  bound: Map<string, unknown>;
  /** Its code has the screen's size as constants. */
  sized: boolean;
}

export function isToy(text: string): boolean {
  const code = withoutComments(text);
  if (/^[ \t]*#(storage|workgroup_count|dispatch_count|dispatch_once)\b/m.test(code)) return true;
  return /\btextureStore\s*\(\s*screen\b/.test(code) && !/\bvar\s+screen\b/.test(code);
}

export class ToyConverter {
  readonly toy: Toy = { workgroups: new Map(), repeats: new Map(), bound: new Map(), sized: false };
  /** The macros so far whose values are numbers. */
  private readonly numbers = new Map<string, number>(Object.entries(SCREEN));

  /** One file's directives, and its string literals. */
  convert(text: string, file: string): string {
    const plain = replaceInCode(text, DIRECTIVE, ({ 0: whole, 1: name, 2: rest, index }) => {
      const [subject = '', ...args] = rest!.split(/\s+/);
      const numberOf = (written: string): number => {
        const line = text.slice(0, index).split('\n').length;
        const at = { ...startOf(file), line, endLine: line, endColumn: whole.length + 1 };
        return this.valueOf(written) ?? fail('compile', `\`#${name}\` needs a number, and \`${written}\` is none.`, at);
      };
      if (name === 'storage') return `var<storage, read_write> ${subject}: ${args.join(' ').replace(/;$/, '')};`;
      if (name === 'include')
        return `#include "${subject.replace(/^<(.*)>$/, 'std/$1').replace(/"|\.wgsl/g, '')}.wgsl"`;
      if (name!.endsWith('define')) return this.define(subject, args.join(' '), name === 'calcdefine') ?? whole;
      if (name === 'workgroup_count')
        this.toy.workgroups.set(
          subject,
          [0, 1, 2].map((axis) => numberOf(args[axis] ?? '1')),
        );
      else this.toy.repeats.set(subject, name === 'dispatch_once' ? 1 : numberOf(args[0] ?? ''));
      return `// In the contract: ${name!.replace('_', ' ')} of ${subject}`;
    });
    // `assert` is a reserved word.
    const named = replaceInCode(plain, /\bassert(?=\s*\()/g, () => 'assert_');
    const moved = replaceInCode(named, /\bmouse\.delta\b/g, () => 'mouse.delta_pos');
    return replaceInCode(moved, /^[ \t]*#include.*|"((?:[^"\\\n]|\\.)*)"/gm, ([whole, string]) => {
      if (string === undefined) return whole;
      const codes = Array.from(
        string.replace(/\\(.)/g, (_, one) => (one === 'n' ? '\n' : one)),
        (one) => one.codePointAt(0),
      );
      const padded = Array.from({ length: STRING_MAX_LEN }, (_, i) => codes[i] ?? 0);
      return `String(${Math.min(codes.length, STRING_MAX_LEN)}, array<u32, ${STRING_MAX_LEN}>(${padded.join(', ')}))`;
    });
  }

  /** What goes after the shader, and the macros that it gets. `texts` are its files as they were given. */
  finish(texts: string[]): { prelude: string; defines: Map<string, string> } {
    const all = withoutComments(texts.join('\n'));
    const declarations = preludeFor(all);
    for (const [name, sampler] of SAMPLERS)
      if (declarations.includes(`var ${name}: sampler;`)) this.toy.bound.set(name, sampler);
    // A macro may have the name of a slider, or of anything else in these.
    const macros = new Set(Array.from(all.matchAll(/#define\s+(\w+)/g), ([, name]) => name));
    const undone = [...wordsIn(declarations.join('\n'))].flatMap((word) => (macros.has(word) ? `#undef ${word}` : []));
    this.toy.sized = /\bSCREEN_(WIDTH|HEIGHT)\b/.test(all);
    const defines = { ...(this.toy.sized && SCREEN), ...(all.includes('STRING_MAX_LEN') && { STRING_MAX_LEN }) };
    return {
      prelude: ['', '// What compute.toys declares for every shader.', ...undone, ...declarations].join('\n'),
      defines: new Map(Object.entries(defines).map(([name, value]) => [name, String(value)])),
    };
  }

  /** Whole numbers divide as they do in WGSL. */
  private valueOf(expression: string): number | undefined {
    const text = expression.replace(/\b(\d+)[iu]\b/g, '$1').replace(/(\d+) *<< *(\w+)/g, '($1 * pow(2, $2))');
    const value = capture(() => evaluate(parseExpr(text, startOf('')), this.numbers));
    return value.ok ? (text.includes('.') ? value.value : Math.trunc(value.value)) : undefined;
  }

  /** The line that replaces a `#calcdefine`. */
  private define(name: string, expression: string, calculated: boolean): string | undefined {
    const value = this.valueOf(expression);
    if (value !== undefined) this.numbers.set(name, value);
    if (!calculated) return undefined;
    return `#define ${name} ${Number.isInteger(value) && !expression.includes('.') ? value : `(${expression})`}`;
  }
}
