// The files of a step as syntax trees. Check and Tune plan one step many times, so the trees are kept, under the text of
// their files and the values that their conditions have read.
import { LRUCache } from 'lru-cache';
import type { Diagnostic } from '../../base/diagnostic.ts';
import { capture, failWith, type Outcome } from '../../base/outcome.ts';
import { readText, type FileRef, type Project } from '../../base/project.ts';
import type { Module } from '../syntax/ast.ts';
import { parse } from '../syntax/parser.ts';
import type { Inactive } from './branches.ts';
import { includedBy, isWesl } from './includes.ts';
import { Notes } from './notes.ts';
import { parsePreprocessed, preprocess } from './preprocess.ts';
import type { Provided, Settings } from './settings.ts';
import { weslLinker } from './wesl/load.ts';

export interface Unit {
  /** One for each file that the step names, with what that includes. */
  modules: Module[];
  files: string[];
  warnings: Diagnostic[];
  /** The names whose values its conditions have read. */
  constants: string[];
  /** The numbers that its conditions compare dims with, or divide them by. */
  numbers: number[];
  inactive: Inactive[];
  /** Whether the same files give the same unit with these values. */
  fits(provided: Settings['provided']): boolean;
}

type Entry = Pick<Unit, 'fits'> & { unit: Outcome<Unit> };

/** Units that differ only in the values that their conditions read. */
const MAX_ALIKE = 8;
const units = new LRUCache<string, Entry[]>({ max: 64, maxSize: 2 ** 23, sizeCalculation: (_, key) => key.length });

/** A family's `#0` is no directive. */
const isPlain = (text: string): boolean => !/#(?!\d)/.test(text);

function parsePlain(texts: string[], files: FileRef[]): Outcome<Module[]> {
  const parsed = files.map(({ path }, i) => parse(texts[i]!, path));
  const diagnostics = parsed.flatMap((one) => (one.ok ? [] : one.diagnostics));
  return diagnostics.length > 0
    ? { ok: false, diagnostics }
    : { ok: true, value: parsed.flatMap((one) => (one.ok ? one.value : [])) };
}

function build(project: Project, files: FileRef[], texts: string[], settings: Settings): Entry {
  const asked = new Map<string, Provided | undefined>();
  const provided = (name: string): Provided | undefined => asked.set(name, settings.provided?.(name)).get(name);
  const isBare = settings.defines.size === 0 && texts.every(isPlain) && !files.some(({ path }) => isWesl(path));
  const preprocessed = isBare ? undefined : preprocess(project, files, { ...settings, provided });
  const modules = preprocessed ? parsePreprocessed(preprocessed, files) : parsePlain(texts, files);
  const notes = preprocessed?.notes ?? new Notes();

  const constants = [...notes.tested].flatMap(([name, { byValue }]) => (byValue ? name : []));
  const read = new Set(constants);
  const keyOf = (name: string, one: Provided | undefined): string =>
    String([one?.kind, ...(read.has(name) ? [one?.value, one?.dynamic, one?.runtime] : [])]);
  const answers = [...asked].map(([name, one]) => [name, keyOf(name, one)] as const);
  const fits: Unit['fits'] = (other) => answers.every(([name, answer]) => keyOf(name, other?.(name)) === answer);
  if (!modules.ok) return { unit: modules, fits };
  const paths = [...new Set([...files.map(({ path }) => path), ...notes.files])];
  const unit = {
    modules: modules.value,
    files: paths,
    warnings: notes.diagnostics,
    constants,
    numbers: [...notes.numbers],
    inactive: notes.inactive,
    fits,
  };
  return { unit: { ok: true, value: unit }, fits };
}

export function readUnit(project: Project, files: FileRef[], settings: Settings): Unit {
  const read = files.map((file) => capture(() => readText(project, file, 'binding')));
  const unread = read.flatMap((one) => (one.ok ? [] : one.diagnostics));
  if (unread.length > 0) failWith(unread);
  const texts = read.flatMap((one) => (one.ok ? one.value : []));

  // That it is not loaded yet must not be kept as the answer.
  for (const { path, span } of files) if (isWesl(path)) weslLinker(span);
  const roots = files.map(({ path }) => path);
  const paths = [...roots, ...includedBy(project, roots, settings.contract).found.keys()];
  const contents = paths.map((path) => project.get(path)).map((text) => (typeof text === 'string' ? text : '\ufffd'));
  const head = [settings.contract, roots.length, paths, [...settings.defines], contents.map(({ length }) => length)];
  const key = JSON.stringify(head) + contents.join('');
  const alike = units.get(key) ?? [];
  const entry = alike.find(({ fits }) => fits(settings.provided)) ?? build(project, files, texts, settings);
  units.set(key, [entry, ...alike.filter((one) => one !== entry)].slice(0, MAX_ALIKE));
  return entry.unit.ok ? entry.unit.value : failWith(entry.unit.diagnostics);
}
