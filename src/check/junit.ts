// A test's report as JUnit XML, in the dialect that Ant began and that Jenkins, GitLab and GitHub's actions read.
// A variant's generated cases are one test case, so that the names stay the same from one seed or edit to the next.
import { distinct, isError, type Diagnostic } from '../base/diagnostic.ts';
import { groupBy } from '../base/maps.ts';
import type { CheckSummary } from './summary.ts';
import type { CheckReport, CheckResult } from './types.ts';

/** `folder` names the suite, and starts each path. */
export interface Suite extends CheckReport {
  folder: string;
}

interface TestCase {
  classname: string;
  name: string;
  /** Absent for one that passed. */
  outcome?: 'failure' | 'error' | 'skipped';
  /** The first is the cause of `outcome`. */
  findings: Diagnostic[];
  notes: string[];
}

/** XML 1.0 has no way to write most of these, and the rest could drive a terminal that shows the report. */
const UNPRINTABLE = /(?![\t\n])[\p{Cc}\p{Cs}\p{Bidi_Control}\ufffe\uffff]/gu;
/** Of a variant's generated cases, which mostly fail alike. */
const MOST_FINDINGS = 10;

function escaped(text: string, markup = /[&<>]/g): string {
  return text
    .replace(UNPRINTABLE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`)
    .replace(markup, (character) => `&#${character.charCodeAt(0)};`);
}

/** `content` is text, or the lines of the child elements. */
function element(tag: string, attributes: Record<string, string | number>, content: string | string[]): string[] {
  const pairs = Object.entries(attributes).map(([name, value]) => ` ${name}="${escaped(`${value}`, /[&<>"\t\n]/g)}"`);
  const start = `<${tag}${pairs.join('')}`;
  if (content.length === 0) return [`${start}/>`];
  if (typeof content === 'string') return [`${start}>${escaped(content)}</${tag}>`];
  return [`${start}>`, ...content.map((line) => `  ${line}`), `</${tag}>`];
}

function outcomeOf(results: CheckResult[]): TestCase['outcome'] {
  if (results.some(({ verdict }) => verdict === 'error')) return 'error';
  if (results.some(({ verdict, findings }) => verdict === 'fail' || findings.some(isError))) return 'failure';
  return results.every(({ verdict }) => verdict === 'skipped') ? 'skipped' : undefined;
}

function notesOf({ claims, counterexamples }: CheckSummary): string[] {
  return [
    ...counterexamples.map(({ signature, text }) => `This case fails with \`${signature}\`: ${text}`),
    ...claims.map(({ status, title, detail }) => `${status}: ${title}. ${detail}`),
  ];
}

function testCasesOf({ results, audits, diagnostics }: Suite): TestCase[] {
  const nameOf = (one: CheckResult): string =>
    one.generated ? 'generated cases' : `${one.case} (${one.dtypes.join(', ')})`;
  const groups = groupBy(results, (one) => JSON.stringify([one.kernel, one.variant, nameOf(one)]));
  const cases = [...groups.values()].map((group): TestCase => {
    const { kernel, variant, generated } = group[0]!;
    const all = distinct(group.flatMap(({ findings }) => findings));
    const audit = generated && audits.find((one) => one.kernel === kernel && one.variant === variant);
    return {
      classname: `${kernel}.${variant}`,
      name: nameOf(group[0]!),
      outcome: outcomeOf(group),
      findings: [...all.filter(isError), ...all.filter((one) => !isError(one))].slice(0, MOST_FINDINGS),
      notes: audit ? notesOf(audit) : [],
    };
  });
  // Without these, a broken contract or a test that was stopped would read as all green.
  const own = distinct(results.flatMap(({ findings }) => findings));
  const others = distinct([...own, ...diagnostics]).slice(own.length);
  const errors = others.filter(isError).map((one): TestCase => {
    const name = one.file === '' ? one.code : `${one.code} at ${one.file}:${one.line}`;
    return { classname: 'project', name, outcome: 'error', findings: [one], notes: [] };
  });
  return [...cases, ...errors];
}

function testCaseLines({ classname, name, outcome, findings, notes }: TestCase, folder: string): string[] {
  const pathOf = (file: string): string => (folder === '' ? file : `${folder.replace(/[\\/]+$/, '')}/${file}`);
  const described = findings.map(({ file, line, column, severity, code, message }) => {
    const place = file === '' ? '' : `${pathOf(file)}:${line}:${column}: `;
    return `${place}${severity} ${code}: ${message}`;
  });
  const text = [...described, ...notes].join('\n');
  const [cause] = findings;
  const message = cause?.message.split('\n')[0] ?? '';
  const failed = outcome === 'failure' || outcome === 'error';
  const place = failed && cause?.file ? { file: pathOf(cause.file), line: cause.line } : undefined;
  const children = [
    ...(failed ? element(outcome, { message, type: cause?.code ?? outcome }, text) : []),
    ...(outcome === 'skipped' ? element('skipped', { message }, '') : []),
    ...(!outcome && text !== '' ? element('system-out', {}, text) : []),
  ];
  return element('testcase', { classname, name, ...place }, children);
}

function countsOf(cases: TestCase[]): { tests: number; failures: number; errors: number } {
  const count = (wanted: TestCase['outcome']): number => cases.filter(({ outcome }) => outcome === wanted).length;
  return { tests: cases.length, failures: count('failure'), errors: count('error') };
}

export function junitXml(suites: Suite[]): string {
  const cases = suites.map(testCasesOf);
  const children = suites.flatMap(({ folder }, i) => {
    const own = cases[i]!;
    const skipped = own.filter(({ outcome }) => outcome === 'skipped').length;
    const lines = own.flatMap((one) => testCaseLines(one, folder));
    return element('testsuite', { name: folder || 'assay', ...countsOf(own), skipped }, lines);
  });
  const root = element('testsuites', { name: 'assay', ...countsOf(cases.flat()) }, children);
  return ['<?xml version="1.0" encoding="UTF-8"?>', ...root, ''].join('\n');
}
