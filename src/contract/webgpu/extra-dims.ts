// A case may give a dim that no shape has, for an expression, the WGSL or the reference to use. One that nothing
// uses is a slip, which may leave an `override` at its default.
import { error, type Diagnostic } from '../../base/diagnostic.ts';
import { getOrInsert } from '../../base/maps.ts';
import type { Project } from '../../base/project.ts';
import { didYouMean, listed, respelling } from '../../base/suggest.ts';
import type { Case } from '../kernel.ts';
import { LIMITS } from '../limits.ts';
import type { Resolved } from '../section.ts';
import { callStepsOf, type WrittenName } from '../steps.ts';
import { withKernel } from './parts.ts';

const WORD = /\p{XIDC}+/gu;
/** A word of a block that is not a key. */
const VALUE_WORD = /\p{XIDC}+(?!\p{XIDC}|["']?\s*:)/gu;

/** In lower case, as a uniform's member takes a value in any letter case. */
const wordsIn = (text: string, word: RegExp): Set<string> => new Set(text.toLowerCase().match(word));

/** Gives a function that reports a section's unused dims. `files` are the code that it runs, and `block` its text. */
export function extraDimChecker(
  project: Project,
): (resolved: Resolved, files: string[], block: () => string) => Resolved {
  const words = new Map<string, Set<string>>();
  function wordsOfFile(path: string): Set<string> {
    const content = project.get(path);
    return getOrInsert(words, path, () => wordsIn(typeof content === 'string' ? content : '', WORD));
  }

  return (resolved, files, block) => {
    const runnable = resolved.runnable!;
    const { cases, variants } = runnable.kernel;
    // A kernel that a step calls takes the caller's values by name.
    const calls = variants.some(({ steps }) => callStepsOf(steps).length > 0);
    if (calls || !cases.some(({ extraDims }) => extraDims?.length)) return resolved;
    const used = [wordsIn(block(), VALUE_WORD), ...[...new Set(files)].map(wordsOfFile)];
    // The cases of a sweep share their list.
    const diagnostics = new Map<WrittenName[] | undefined, Diagnostic[]>();
    function diagnosticsOf({ extraDims }: Case): Diagnostic[] {
      const unused = (extraDims ?? []).filter(({ name }) => !used.some((some) => some.has(name.toLowerCase())));
      return unused.map(({ name, span }) => {
        const known = runnable.dims;
        const choices = didYouMean(name, known) || ` The shapes' dims are: ${listed(known)}.`;
        const message = `No shape has a dim \`${name}\`, and nothing else uses it.${choices}`;
        return error('binding', message, span, respelling(name, known, span));
      });
    }
    const checked = cases.map((one) => {
      const own = getOrInsert(diagnostics, one.extraDims, () => diagnosticsOf(one));
      return { ...one, diagnostics: [...one.diagnostics, ...own] };
    });
    const found = [...diagnostics.values()].flat().slice(0, LIMITS.diagnostics);
    return withKernel(resolved, { cases: checked }, [...resolved.diagnostics, ...found]);
  };
}
