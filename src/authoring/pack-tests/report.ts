/** Results as people read them, and as JUnit XML. */
import { stripVTControlCharacters } from 'node:util';
import { writeJson, type Json } from '../../data/json.ts';
import type { Covered } from './coverage.ts';
import type { TestFailure, TestResult } from './results.ts';

const MARKS = { passed: 'ok  ', failed: 'FAIL', skipped: 'skip' };

const indented = (text: string, by: number): string => text.replace(/^/gm, ' '.repeat(by));
const count = (results: TestResult[], status: TestResult['status']): number =>
  results.filter((result) => result.status === status).length;

export function formatResults(results: TestResult[]): string {
  const files = [...byFile(results)].map(([file, own]) =>
    [
      file,
      ...own.flatMap((result) => {
        const details = [failureText(result), ...result.notes].filter(Boolean);
        return [`  ${MARKS[result.status]} ${result.name}`, ...details.map((text) => indented(text, 7))];
      }),
    ].join('\n'),
  );
  const totals = (['passed', 'failed', 'skipped'] as const)
    .filter((status) => status === 'passed' || count(results, status) > 0)
    .map((status) => `${count(results, status)} ${status}`);
  return [...files, `Tests: ${totals.join(', ')}`].join('\n\n');
}

export function formatCoverage(coverage: Covered[], listMissed: boolean): string {
  const shares = coverage.map(({ what, total, missed }) => `${total - missed.length}/${total} ${what}`);
  const missed = coverage.flatMap((part) => part.missed);
  const summary = `Coverage: ${shares.join(', ')}`;
  if (missed.length === 0) return summary;
  if (!listMissed) return `${summary} (--coverage lists the rest)`;
  const rows = missed.map(({ name, place }) => `  ${[place, name].filter(Boolean).join('  ')}`);
  return [summary, 'No test reached:', ...rows].join('\n');
}

export function formatJunit(results: TestResult[]): string {
  const totals = (some: TestResult[]): string =>
    `tests="${some.length}" failures="${count(some, 'failed')}" errors="0" skipped="${count(some, 'skipped')}" ` +
    `time="${seconds(some.reduce((sum, { durationMs }) => sum + durationMs, 0))}"`;
  const suites = [...byFile(results)].flatMap(([file, own]) => [
    `  <testsuite name="${xml(file)}" ${totals(own)}>`,
    ...own.map(junitCase),
    '  </testsuite>',
  ]);
  const head = ['<?xml version="1.0" encoding="UTF-8"?>', `<testsuites name="turnkeep" ${totals(results)}>`];
  return [...head, ...suites, '</testsuites>', ''].join('\n');
}

function junitCase(result: TestResult): string {
  const { file, name, status, failures, notes, durationMs } = result;
  const inside = [
    status === 'failed' &&
      `<failure message="${xml(headline(failures[0]!))}">${xml(failureText(result))}</failure>`,
    status === 'skipped' && `<skipped message="${xml(notes.join(' '))}"/>`,
    status !== 'skipped' && notes.length > 0 && `<system-out>${xml(notes.join('\n'))}</system-out>`,
  ];
  const attributes = `name="${xml(name)}" classname="${xml(file)}" file="${xml(file)}" time="${seconds(durationMs)}"`;
  return `    <testcase ${attributes}>${inside.filter(Boolean).join('')}</testcase>`;
}

function failureText({ turn, failures }: TestResult): string {
  const parts = failures.map((failure) => [headline(failure), ...diffLines(failure)].join('\n'));
  return [...(turn ? [`At ${turn}:`] : []), ...parts].join('\n');
}

function headline({ place, subject, message }: TestFailure): string {
  return `${place}  ${subject} ${message}`.replace('   ', '  ');
}

/** Values are shown as JSON, so that "7" and 7, or a space and a line break, can be told apart. */
function diffLines({ expected, actual }: TestFailure): string[] {
  const shown = (value: Json | undefined): string => writeJson(value) ?? '';
  const [wanted, got] = [shown(expected), shown(actual)];
  const lines = [wanted && `  expected: ${wanted}`, got && `  actual:   ${got}`].filter(Boolean);
  const same = [...`${wanted}\n`].findIndex((letter, index) => letter !== got[index]);
  return same > 1 ? [...lines, `${' '.repeat(12 + same)}^`] : lines;
}

function byFile(results: TestResult[]): Map<string, TestResult[]> {
  const files = new Map(results.map(({ file }): [string, TestResult[]] => [file, []]));
  for (const result of results) files.get(result.file)!.push(result);
  return files;
}

function seconds(ms: number): string {
  return (ms / 1000).toFixed(3);
}

/** XML 1.0 has no way to write most control characters. */
function xml(text: string): string {
  return stripVTControlCharacters(text)
    .toWellFormed()
    .replace(/[^\t\n\r\u0020-\uFFFD]/g, '\uFFFD')
    .replace(/[<>&"]/g, (letter) => `&#${letter.charCodeAt(0)};`);
}
