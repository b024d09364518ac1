import fc from 'fast-check';
import { expect, test } from 'vitest';
import { error, startOf, warning } from '../base/diagnostic.ts';
import { junitXml } from './junit.ts';

const result = (verdict, findings = [], more = {}) => ({
  ...{ kernel: 'k', variant: 'v', case: verdict, dtypes: ['F32'], generated: false, verdict, findings },
  ...more,
});

test('has a test case for each written result, one for the generated ones, and one for each other error', () => {
  const broken = error('compile', 'No.', startOf('k.wgsl'));
  const results = [
    result('pass'),
    result('skipped', [warning('not-eligible', 'Too long.', startOf('c.fkc.md'))]),
    result('error', [broken]),
    result('pass', [], { generated: true }),
    result('fail', [error('race', 'a < b\nmore', startOf('k.wgsl'))], { generated: true }),
  ];
  const diagnostics = [broken, error('stopped', 'Stopped.', startOf(''))];
  expect(junitXml([{ folder: 'p/', results, audits: [], diagnostics }])).toBe(`<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="assay" tests="5" failures="1" errors="2">
  <testsuite name="p/" tests="5" failures="1" errors="2" skipped="1">
    <testcase classname="k.v" name="pass (F32)"/>
    <testcase classname="k.v" name="skipped (F32)">
      <skipped message="Too long."/>
    </testcase>
    <testcase classname="k.v" name="error (F32)" file="p/k.wgsl" line="1">
      <error message="No." type="compile">p/k.wgsl:1:1: error compile: No.</error>
    </testcase>
    <testcase classname="k.v" name="generated cases" file="p/k.wgsl" line="1">
      <failure message="a &#60; b" type="race">p/k.wgsl:1:1: error race: a &#60; b
more</failure>
    </testcase>
    <testcase classname="project" name="stopped">
      <error message="Stopped." type="stopped">error stopped: Stopped.</error>
    </testcase>
  </testsuite>
</testsuites>
`);
});

test("a project's text adds no markup, and no character that XML forbids", () => {
  const unit = fc.constantFrom(
    '<',
    '>',
    '&',
    '"',
    "'",
    ']]>',
    '</failure>',
    '\0',
    '\x1b',
    '\n',
    '\r',
    '\ud800',
    '\uffff',
    '😀',
  );
  const skeleton = (text) => {
    const results = [result('fail', [error('race', text, startOf(text))], { kernel: text, case: text })];
    const xml = junitXml([{ folder: text, results, audits: [], diagnostics: [] }]);
    expect(xml).toMatch(/^[\t\n\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]*$/u);
    expect(xml).not.toMatch(/&(?!#(9|10|34|38|60|62);)/);
    return (
      xml.replace(/[^<>]/g, '') +
      xml
        .match(/<[^>]*>/g)
        .join('')
        .replace(/"[^"]*"/g, '')
    );
  };
  const plain = skeleton('x');
  fc.assert(
    fc.property(fc.string({ unit, minLength: 1 }), (text) => skeleton(text) === plain),
    { seed: 1 },
  );
});
