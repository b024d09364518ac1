import type { Print } from '../../verify/sanitized.ts';
import { matcher } from '../ui/search.ts';

export const valuesText = ({ values }: Print): string =>
  values.map(({ text, value }) => `${text} = ${value}`).join('   ');

const FIELDS = {
  thread: ({ thread }: Print): number[] => thread.global,
  local: ({ thread }: Print): number[] => thread.local,
  workgroup: ({ thread }: Print): number[] => thread.workgroup,
  line: ({ site }: Print): number[] => [site.line],
  dispatch: ({ dispatch }: Print): number[] => [dispatch],
};
const FIELD = new RegExp(`\\b(${Object.keys(FIELDS).join('|')})[: ] *(\\d+(?:, ?\\d+)*)`, 'gi');

/** `thread 3` and `workgroup 1,0` match ids exactly, from x on. Other words are looked for in the values and the file. */
export function printFilter(search: string): (row: Print) => boolean {
  const tests = [...search.matchAll(FIELD)].map(([, name, ids]) => {
    const [field, wanted] = [FIELDS[name!.toLowerCase() as keyof typeof FIELDS], ids!.split(',').map(Number)];
    return (row: Print): boolean => wanted.every((id, axis) => field(row)[axis] === id);
  });
  const matches = matcher(search.replace(FIELD, ' '));
  return (row) => tests.every((test) => test(row)) && matches(row.site.file, valuesText(row));
}
