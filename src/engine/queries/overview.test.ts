import { expect, test } from 'vitest';
import { printingFiles } from './overview.ts';

test('only a call of the built-in counts as printing', () => {
  const project = new Map([
    ['call', 'fn f() { debug_print /* why */ (1); }'],
    ['comments', 'fn f() { /* debug_print(1); */ } // debug_print(2);'],
    ['longer', 'fn f() { my_debug_print(1); }'],
    ['own', 'fn debug_print(i: i32) {} fn f() { debug_print(1); }'],
  ]);
  expect(printingFiles(project, [{ variants: [{ files: [...project.keys(), 'missing'] }] }])).toEqual(['call']);
});
