// Carries out the directives of a shader and of the files that it includes. It works on tokens, each of which keeps its
// place in the user's file, so nothing after it needs a map of lines.
import { formatNumber } from '../../base/count.ts';
import { error, warning } from '../../base/diagnostic.ts';
import { capture, fail } from '../../base/outcome.ts';
import { readText, resolvePath, type FileRef, type Project } from '../../base/project.ts';
import { didYouMean } from '../../base/suggest.ts';
import { Branches } from './branches.ts';
import { evaluateCondition, type Names } from './condition.ts';
import { Expander, Macros } from './expander.ts';
import { Imports } from './imports.ts';
import { includedPath } from './includes.ts';
import { LIMITS } from './limits.ts';
import { checkBody, definitionOf, macroNameIn, readMacro, type Macro } from './macro.ts';
import type { Notes } from './notes.ts';
import { scan, spanning, spell, tokensAt, type Directive, type PpToken, type Scanned } from './scanner.ts';
import { conditionValue, isDefinedValue, type Settings } from './settings.ts';

export const DIRECTIVES = 'define undef if ifdef ifndef elif else endif error warning include import'.split(' ');
/** `#pragma once` is the rule anyway, and `#import` finds a module by the name of its file. */
export const IGNORED = ['', 'pragma', 'define_import_path'];

interface OpenFile {
  items: Scanned['items'];
  at: number;
  branches: Branches;
  /** Files that its last directive has asked for, and that are still to come in. */
  waiting: FileRef[];
}

export class Preprocessor {
  private readonly macros = new Macros();
  private readonly open: OpenFile[] = [];
  private readonly imports: Imports;
  /** Dims and tune values that `#undef` has hidden from conditions. */
  private readonly hidden = new Set<string>();
  private readonly entered = new Set<string>();
  private length = 0;

  private readonly names: Names = {
    isDefined: ({ text, span }) => {
      const defined = this.macros.has(text) || (!this.hidden.has(text) && isDefinedValue(this.settings, text));
      this.notes.test(text, span, false, defined);
      return defined;
    },
    valueOf: ({ text, span }) => {
      if (this.hidden.has(text)) return 0;
      this.notes.test(text, span, true, !!this.settings.provided?.(text));
      return conditionValue(this.settings, text, span, '#if');
    },
    isDim: (name) => this.settings.provided?.(name)?.kind === 'dim',
  };

  constructor(
    private readonly project: Project,
    private readonly settings: Settings,
    private readonly notes: Notes,
  ) {
    this.imports = new Imports(project, settings.contract, notes);
    for (const [name, { value, span }] of settings.defines) {
      const macro = { name, span, params: null, variadic: false, body: tokensAt(value, span) };
      checkBody(macro);
      this.define(macro);
    }
  }

  /** The tokens of one file and all that it includes. Its macros stay defined for the next. */
  run(file: FileRef): PpToken[] {
    this.enter(file);
    return this.imports.unqualified(new Expander(this.macros, () => this.next()).all());
  }

  private enter(file: FileRef): void {
    const { path, span } = file;
    if (this.entered.has(path)) return;
    if (this.open.length > LIMITS.includeDepth)
      fail('compile', `Includes may nest at most ${LIMITS.includeDepth} deep.`, span);
    const text = readText(this.project, file, this.open.length > 0 ? 'compile' : 'binding');
    if ((this.length += text.length) > LIMITS.text)
      fail('compile', `A shader and its includes may have at most ${formatNumber(LIMITS.text)} characters.`, span);
    const { items, mistake } = scan(text, path);
    this.entered.add(path);
    this.notes.files.add(path);
    if (mistake) fail('compile', mistake.message, mistake);
    const branches = new Branches((directive) => this.holds(directive), this.notes.inactive);
    this.open.push({ items, at: 0, branches, waiting: [] });
  }

  /** The next token that counts, with the directives before it carried out. */
  private next(): PpToken | undefined {
    for (let file = this.open.at(-1); file; file = this.open.at(-1)) {
      if (file.waiting.length > 0) {
        this.enter(file.waiting.pop()!);
        continue;
      }
      const item = file.items[file.at++];
      if (!item) this.open.pop()!.branches.finish();
      else if (item.kind !== 'directive') {
        if (file.branches.active) return item.text === '#' ? this.substitution(item, file) : item;
      } else if (!file.branches.take(item) && file.branches.active) this.attempt(() => this.obey(item, file));
    }
    return undefined;
  }

  /** A mistake in one directive leaves the others worth reading. */
  private attempt(work: () => void): void {
    const outcome = capture(work);
    if (!outcome.ok) for (const diagnostic of outcome.diagnostics) this.notes.report(diagnostic);
  }

  /** A mistake here ends the work, since neither branch can be trusted. */
  private holds(directive: Directive): boolean {
    const { name, args } = directive;
    if (name.endsWith('def')) {
      const message = `\`#${name}\` tests one name, and the rest is ignored. To test several, use \`#if\` and \`defined\`.`;
      if (args[1]) this.notes.report(warning('compile', message, args[1].span));
      return this.names.isDefined(macroNameIn(directive)) !== name.endsWith('ndef');
    }
    for (const { text, span } of args) if (this.macros.has(text)) this.notes.test(text, span, false, true);
    const { holds, numbers } = evaluateCondition(directive, this.macros, this.names);
    for (const number of numbers) this.notes.numbers.add(number);
    return holds;
  }

  private obey(directive: Directive, file: OpenFile): void {
    const { name, args, span } = directive;
    if (name === 'define') this.redefine(readMacro(directive));
    else if (name === 'undef') {
      const { text } = macroNameIn(directive);
      this.macros.delete(text);
      this.hidden.add(text);
    } else if (name === 'include') file.waiting = this.included(directive);
    else if (name === 'import') file.waiting = this.imports.take(directive).reverse();
    else if (name === 'error')
      this.notes.report(error('compile', spell(args) || 'The shader reaches this `#error`.', span));
    else if (name === 'warning')
      this.notes.report(warning('compile', spell(args) || 'The shader reaches this `#warning`.', span));
    else if (!IGNORED.includes(name)) {
      const known = DIRECTIVES.map((one) => `#${one}`);
      const advice = didYouMean(`#${name}`, known) || ` The directives are: ${known.join(', ')}.`;
      fail('compile', `\`#${name}\` is not a directive that Assay knows.${advice}`, span);
    }
  }

  private define(macro: Macro): void {
    this.macros.set(macro.name, macro);
    this.notes.macros.push(macro);
  }

  /** As in C the later one wins. A time would then be credited to a value that never ran. */
  private redefine(macro: Macro): void {
    const { name, span } = macro;
    const old = this.macros.get(name);
    const advice = `Put \`#ifndef ${name}\` around this to keep that one, or \`#undef ${name}\` before it.`;
    if (old && definitionOf(old) !== definitionOf(macro)) {
      const message = `This replaces \`${definitionOf(old)}\`, from ${old.span.file}:${old.span.line}. ${advice}`;
      this.notes.report(warning('compile', message, span));
    } else if (!old && !macro.params && !this.hidden.has(name) && this.settings.provided?.(name)?.kind === 'tuned') {
      this.notes.report(warning('binding', `This hides the value that \`tune\` gives \`${name}\`. ${advice}`, span));
    }
    this.define(macro);
  }

  private included(directive: Directive): FileRef[] {
    const { span } = directive;
    const written = includedPath(directive);
    if (written === undefined)
      fail('compile', '`#include` needs a path in quotes, as in `#include "common.wgsl"`.', span);
    const path = resolvePath(span.file, written);
    if (this.project.has(path ?? '')) return [{ path: path!, span }];
    this.notes.missing.push({ written, path: path ?? null, span });
    if (path === undefined)
      fail('compile', `\`${written}\` leaves the project. An include is relative to its file, and stays inside.`, span);
    const hint = didYouMean(path, this.project.keys());
    return fail('compile', `The project has no file \`${path}\` to include.${hint}`, span);
  }

  /** Bevy writes a define's value as `#{NAME}` or `#NAME`. Each gives the name, which is then expanded. */
  private substitution(hash: PpToken, file: OpenFile): PpToken {
    const [first, second, third] = file.items.slice(file.at, file.at + 3).filter((item) => item.kind !== 'directive');
    const isBraced = first?.text === '{' && third?.text === '}';
    const name = isBraced ? second : first;
    if (name?.kind !== 'name' || first!.spaced) return hash;
    file.at += isBraced ? 3 : 1;
    const span = spanning(hash.span, (isBraced ? third : name).span);
    if (!this.macros.has(name.text) && !this.settings.provided?.(name.text)) {
      this.notes.test(name.text, span, true, false);
      const advice = DIRECTIVES.includes(name.text)
        ? 'A directive must start its line.'
        : "Give it a value under the contract's `defines`.";
      this.notes.report(error('compile', `\`${name.text}\` is not defined. ${advice}`, span));
    }
    return { ...name, span, spaced: hash.spaced };
  }
}
