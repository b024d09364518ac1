// The holes in a host's template, such as `${name}` or `{{ name }}`, each of which becomes a macro.
import { KEYWORDS, RESERVED } from '../../wgsl/syntax/words.ts';
import { replaceInCode, wordsIn } from './pasted.ts';

/** Each captures what is written in the hole. */
const FORMS = [
  /\$\{([^{}\n]{1,200})\}/,
  /\$([A-Za-z_]\w*)\$?/,
  /\{\{ *([\w(][^{};\n]{0,200})\}\}/,
  /(?=\{)(?<![#\w]|:: ?|import .{0,200})\{([A-Za-z]\w*)\}/,
  // After a word, `##` pastes tokens.
  /(?<!\w)##([A-Za-z_]\w*)##/,
];
/** With the letters that touch it, as in `vec${n}f` and `${size}u`. */
const HOLE = new RegExp(
  String.raw`(?<!\w)(\w*?)(?:${FORMS.map(({ source }) => source).join('|')})(\.0*(?!\w)|\w*)`,
  'g',
);
const CONVERSIONS: Record<string, string> = { u: 'u32', i: 'i32', f: 'f32', h: 'f16', '.0': 'f32', '.': 'f32' };

export class Template {
  /** The macro for each hole, by what is written in it. */
  readonly macros = new Map<string, string>();
  /** The holes that are part of a longer word, and the text that was put there. */
  readonly filled = new Map<string, string>();
  private readonly taken: Set<string>;

  constructor(
    texts: string[],
    private readonly defines: ReadonlyMap<string, string>,
  ) {
    this.taken = wordsIn(texts.map((text) => replaceInCode(text, HOLE, () => ' ')).join('\n'));
  }

  convert(text: string): string {
    return replaceInCode(text, HOLE, ([, before, ...rest]) => {
      const after = rest.pop()!;
      const hole = rest.join('').trim();
      if (!before && (!after || Object.hasOwn(CONVERSIONS, after)))
        return after ? `${CONVERSIONS[after]}(${this.macroFor(hole)})` : this.macroFor(hole);
      this.filled.set(hole, this.defines.get(hole) ?? (/^(vec|mat)/.test(before!) ? '4' : '0'));
      return before! + this.filled.get(hole)! + after;
    });
  }

  /** A macro called `size` would also replace the `size` of `const size = ${size}`. */
  private macroFor(hole: string): string {
    if (!this.macros.has(hole)) {
      const plain = hole
        .replace(/^this\./, '')
        .replace(/\W+/g, '_')
        .replace(/^_+|_+$/g, '')
        .slice(0, 40)
        .replace(/^(?=\d|$)/, 'VALUE_');
      let name =
        this.taken.has(plain) || RESERVED.has(plain) || KEYWORDS.has(plain)
          ? plain.replace(/(?<=[a-z])[A-Z]/g, '_$&').toUpperCase()
          : plain;
      while (this.taken.has(name)) name = `HOST_${name}`;
      this.macros.set(hole, name);
      this.taken.add(name);
    }
    return this.macros.get(hole)!;
  }
}
