import { describe, expect, it } from 'vitest';
import { exampleProjects } from '../../../scripts/examples.ts';
import { isError } from '../../base/diagnostic.ts';
import { kindOf } from '../../base/project.ts';
import { resolveProject } from '../resolve.ts';
import { Move } from './move.ts';
import { renaming } from './rename-file.ts';

function rename(files, from, to) {
  const project = files instanceof Map ? files : new Map(Object.entries(files));
  const { texts, left } = renaming(project, from, to);
  const after = new Map([...new Move(project, from, to).after, ...texts]);
  return { after, texts: Object.fromEntries(texts), left: left.map(({ file, line }) => `${file}:${line}`) };
}

const fenced = (yaml) => `# About a.wgsl\n\n\`\`\`fkc\n${yaml}\n\`\`\`\n`;

function inContract(yaml, from, to) {
  const { texts, left } = rename({ 'k.fkc.md': fenced(yaml), [from]: '' }, from, to);
  expect(left).toEqual([]);
  return texts['k.fkc.md'];
}

describe('in a contract', () => {
  it.each([
    ['wgsl', 'entry_point: @'],
    ['wgsl', 'variants:\n  - { entry_point: "@::main", include: [other.wgsl, @, \'./@\'] }'],
    ['wgsl', 'variants:\n  - steps:\n      - entry_point: @::first # kept\n    include:\n      - @'],
    ['wgsl', 'include: @'],
    ['wgsl', 'lesson: { edit: @, solution: @ }'],
    ['js', 'reference: @\nverify: @::holds\naccept: { inputs: [{ generate: @::fill }] }'],
    [
      'npz',
      'cases: [{ inputs: { file: { file: @::x }, p: { members: { v: { file: @ } } } }, outputs: { y: { file: @ } } }]',
    ],
  ])('changes each key that names a .%s file: %s', (ending, yaml) => {
    const [from, to] = [`a.${ending}`, `longer.${ending}`];
    expect(inContract(yaml.replaceAll('@', from), from, to)).toBe(fenced(yaml.replaceAll('@', to)));
  });

  it('leaves prose, comments, macros and other files alone', () => {
    const yaml =
      'blurb: a.wgsl # a.wgsl\nx-mine: { file: a.wgsl }\ndefines: { file: a.wgsl }\ninclude: [aa.wgsl, b/a.wgsl]';
    expect(inContract(yaml, 'a.wgsl', 'b.wgsl')).toBeUndefined();
  });

  it('quotes a name that needs it, in the quotes that were there', () => {
    expect(inContract(`include: [a.wgsl, 'a.wgsl', "a.wgsl"]`, 'a.wgsl', "it's $&, #2.wgsl")).toBe(
      fenced(`include: ["it's $&, #2.wgsl", 'it''s $&, #2.wgsl', "it's $&, #2.wgsl"]`),
    );
  });

  it('keeps a BOM and each kind of line end', () => {
    const text = '\uFEFF```fkc\r\nkernel: k\rentry_point: a.wgsl\r\n```\n';
    const { texts } = rename(
      { 'k.fkc.md': text, 'a.wgsl': '', 'c.wgsl': '\uFEFF#include "a.wgsl"\r\n' },
      'a.wgsl',
      'b.wgsl',
    );
    expect(texts).toEqual({ 'k.fkc.md': text.replace('a.wgsl', 'b.wgsl'), 'c.wgsl': '\uFEFF#include "b.wgsl"\r\n' });
  });

  it('finds a name whose accents are encoded in the other way', () => {
    expect(inContract('entry_point: e\u0301.wgsl', '\u00e9.wgsl', 'e.wgsl')).toBe(fenced('entry_point: e.wgsl'));
  });

  it.each(['entry_point: a.wgsl\n  oops: [', 'entry_point: >-\n  a.wgsl'])('says where it cannot: %s', (yaml) => {
    const { texts, left } = rename({ 'k.fkc.md': fenced(yaml), 'a.wgsl': '' }, 'a.wgsl', 'b.wgsl');
    expect(texts).toEqual({});
    expect(left).toEqual([expect.stringMatching(/^k.fkc.md:[34]$/)]);
  });
});

describe('in a shader', () => {
  it.each([
    ['#include "lib/a.wgsl" // a.wgsl', 'lib/b.wgsl', '#include "lib/b.wgsl" // a.wgsl'],
    ['#if X\n#include <lib/a.wgsl>;\n#endif', 'b.h', '#if X\n#include <b.h>;\n#endif'],
    ['#import a\nfn a() {}', 'lib/b.wgsl', '#import b\nfn a() {}'],
    ['#import a.wgsl', 'b.wgsl', '#import b.wgsl'],
    ['#import lib/a', 'src/a.wgsl', '#import src/a'],
    ['#import lib::a::{a, c}\nconst d = a::c;', 'lib/b.wgsl', '#import lib::b::{a, c}\nconst d = b::c;'],
  ])('follows %j to %s', (text, to, expected) => {
    const { texts, left } = rename({ 'k.wgsl': text, 'lib/a.wgsl': '' }, 'lib/a.wgsl', to);
    expect([texts, left]).toEqual([{ 'k.wgsl': expected }, []]);
  });

  it('follows a WESL module, and not its item of the same name', () => {
    const text = 'import package::noise::noise;\nimport package::noise;\nfn f() { noise(); noise::seed(); }';
    const { texts, left } = rename({ 'k.wesl': text, 'noise.wesl': '' }, 'noise.wesl', 'hash.wesl');
    expect(texts['k.wesl']).toBe(
      'import package::hash::noise;\nimport package::hash;\nfn f() { noise(); hash::seed(); }',
    );
    expect(left).toEqual([]);
  });

  it('changes the paths of a file that moves to another folder', () => {
    const { texts } = rename({ 'k.wgsl': '#include "a.wgsl"', 'a.wgsl': '' }, 'k.wgsl', 'src/k.wgsl');
    expect(texts).toEqual({ 'src/k.wgsl': '#include "../a.wgsl"' });
  });

  it.each([
    ['no module can have the name', 'my a.wesl', {}],
    ['the module moves', 'lib/a.wesl', {}],
    ['another file has the name', 'b.wesl', { 'lib/a.wesl': '' }],
  ])('leaves an import and says so, where %s', (_, to, others) => {
    const { texts, left } = rename({ 'k.wesl': '\nimport package::a::f;', 'a.wesl': '', ...others }, 'a.wesl', to);
    expect([texts, left]).toEqual([{}, ['k.wesl:2']]);
  });
});

it.each(exampleProjects(['life', 'sharpen', 'linear-relu']))(
  '$name resolves with any file moved, and is as it was with that moved back',
  ({ project }) => {
    for (const from of project.keys()) {
      const to = `moved/${kindOf(from) === 'contract' ? '' : 'new-'}${from}`;
      const { after, left } = rename(project, from, to);
      const { kernels, diagnostics } = resolveProject(after);
      expect([left, diagnostics.filter(isError)]).toEqual([[], []]);
      expect(kernels).toHaveLength(resolveProject(project).kernels.length);
      expect(rename(after, to, from).after).toEqual(project);
    }
  },
);
