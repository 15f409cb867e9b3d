/** Reads `*.test.yaml` files, and refuses those that could pass without testing anything. */
import { isAlias, isMap, isScalar, isSeq, visit, type Document } from 'yaml';
import type { z } from 'zod';
import { messageRequest } from '../../client/message-request.ts';
import { ConfigError, throwIfErrors, type Finding } from '../../config-repo/findings.ts';
import { findPacks, shownPath, TEST_FILE } from '../../config-repo/packs/pack-files.ts';
import { linkAliases } from '../../config-repo/packs/yaml-aliases.ts';
import { readYaml, type YamlFile } from '../../config-repo/packs/yaml-document.ts';
import { compileRegex } from '../../data/regex.ts';
import { messageOf } from '../../data/errors.ts';
import { testFileShape, type TestFile } from './test-shape.ts';
import { assertionsOf, EVENT_KEYS, isMessage } from './turn-kinds.ts';

export type Path = PropertyKey[];

export interface Suite extends TestFile {
  file: string;
  /** `file:line` of what the path leads to, or of the nearest thing that holds it. */
  placeOf(path: Path): string;
}

interface Fault {
  path: Path;
  message: string;
  code?: string;
}

/** Tests share turns through anchors far more often than the parser's default allows. */
const TO_JS = { maxAliasCount: 100_000 };

/** The tests in these packs, or in these files. Throws a `ConfigError` with everything that is wrong. */
export function loadTests(paths: string[]): Suite[] {
  const findings: Finding[] = [];
  const files = findPacks(paths).flatMap((pack) => pack.files.filter((file) => TEST_FILE.test(file)));
  const suites = files.flatMap((file) => {
    try {
      return readTestFile(file);
    } catch (error) {
      if (!(error instanceof ConfigError)) throw error;
      findings.push(...error.findings);
      return [];
    }
  });
  throwIfErrors(findings);
  return suites;
}

/** One suite for each document of the file. */
export function readTestFile(file: string): Suite[] {
  const yaml = readYaml(file);
  const documents = yaml.documents.filter(({ contents }) => !isScalar(contents) || contents.value !== null);
  if (documents.length === 0)
    throw refusal([{ path: [], message: 'This file has no test' }], () => shownPath(file));
  return documents.map((document) => {
    const placeOf = (path: Path): string => placeIn(yaml, document, path);
    const parsed = testFileShape.safeParse(valuesOf(document, placeOf));
    if (!parsed.success) throw refusal(parsed.error.issues.flatMap(causesOf).flatMap(faultsOf), placeOf);
    const faults = [...senselessParts(parsed.data)];
    if (faults.length > 0) throw refusal(faults, placeOf);
    return { ...parsed.data, file: shownPath(file), placeOf };
  });
}

/** Where text is wanted, what was typed is the text: 1.10 and true are not a number and a boolean. */
function valuesOf(document: Document, placeOf: Suite['placeOf']): unknown {
  const asTyped = document.clone();
  linkAliases(asTyped);
  visit(asTyped, {
    Scalar(key, node) {
      if (key !== 'key' && node.source) node.value = node.source;
    },
  });
  let values: unknown, texts: unknown;
  try {
    [values, texts] = [document.toJS(TO_JS), asTyped.toJS(TO_JS)] as unknown[];
  } catch (error) {
    throw refusal([{ path: [], message: messageOf(error), code: 'BAD_YAML' }], placeOf);
  }
  const at = (root: unknown, path: Path): unknown =>
    path.reduce((inner, key) => (inner as Record<PropertyKey, unknown> | undefined)?.[key], root);
  for (const issue of testFileShape.safeParse(values).error?.issues.flatMap(causesOf) ?? []) {
    const text = at(texts, issue.path);
    if (issue.code === 'invalid_type' && issue.expected === 'string' && typeof text === 'string')
      Object.assign(at(values, issue.path.slice(0, -1)) as object, { [issue.path.at(-1)!]: text });
  }
  return values;
}

/** Of a union's forms, the one of the value's own type is the one that was meant. */
function causesOf(issue: z.core.$ZodIssue): z.core.$ZodIssue[] {
  if (issue.code !== 'invalid_union' || issue.errors.length === 0) return [issue];
  const meant = issue.errors.find(
    (issues) => !issues.some(({ code, path }) => code === 'invalid_type' && path.length === 0),
  );
  return (meant ?? issue.errors[0]!).flatMap((inner) =>
    causesOf({ ...inner, path: [...issue.path, ...inner.path] }),
  );
}

function faultsOf(issue: z.core.$ZodIssue, _index: number, all: z.core.$ZodIssue[]): Fault[] {
  const { path, message } = issue;
  if (issue.code === 'unrecognized_keys')
    return [{ path: [...path, issue.keys[0]!], message: `T${message.slice(1)}`, code: 'UNKNOWN_KEY' }];
  // A mistyped key also leaves the right one missing, which needs no second message.
  const holders = [String(path), String(path.slice(0, -1))];
  if (all.some((other) => other.code === 'unrecognized_keys' && holders.includes(String(other.path))))
    return [];
  const subject = path.findLast((key) => typeof key === 'string') ?? 'The file';
  if (/received (undefined|null)$/.test(message)) return [{ path, message: `${subject} needs a value` }];
  const advice = /expected string, received (object|array)/.test(message)
    ? '. Quote a text that starts with { or [, or has ": " in it'
    : '';
  return [{ path, message: `${subject}: ${message}${advice}` }];
}

function* senselessParts({ tests }: TestFile): Generator<Fault> {
  const names = new Set<string>();
  for (const [index, { name, turns }] of tests.entries()) {
    const path = ['tests', index];
    if (names.has(name)) yield { path, message: `Two tests are named "${name}"` };
    names.add(name);
    if (turns.every((turn) => assertionsOf(turn).length === 0))
      yield { path, message: `"${name}" asserts nothing. Give a turn a reply, a state or calls to expect` };
    for (const [number, turn] of turns.entries()) {
      const at = [...path, 'turns', number];
      const kinds = [isMessage(turn), ...EVENT_KEYS.map((key) => turn[key])].filter(Boolean).length;
      if (kinds > 1)
        yield { path: at, message: `A turn is a message or one of ${EVENT_KEYS.join(', ')}, not several` };
      if (kinds === 0 && !turn.wait && !turn.now)
        yield {
          path: at,
          message: `A turn needs one of user, choiceId, reset, ${EVENT_KEYS.join(', ')}, wait, now`,
        };
      const sent = messageRequest.safeParse({ ...turn, message: turn.user ?? '' });
      for (const { path: inner, message } of sent.error?.issues ?? [])
        yield { path: [...at, ...inner], message: `${inner.join('.')} ${message}` };
      for (const key of ['reply', 'prompt'] as const) {
        const match = turn[key];
        try {
          if (typeof match === 'object' && match.matches) compileRegex(match.matches);
        } catch (error) {
          yield { path: [...at, key, 'matches'], message: messageOf(error) };
        }
      }
    }
  }
}

function placeIn(yaml: YamlFile, document: Document, path: Path): string {
  let node: unknown = document.contents;
  let shown = node;
  for (const key of path) {
    if (isAlias(node)) node = node.resolve(document);
    const pair = isMap(node)
      ? node.items.find((item) => isScalar(item.key) && String(item.key.value) === key)
      : undefined;
    node = isSeq(node) ? node.items[key as number] : pair?.value;
    if (node === undefined) break;
    shown = pair?.key ?? node;
  }
  return yaml.placeOf(shown);
}

function refusal(faults: Fault[], placeOf: Suite['placeOf']): ConfigError {
  return new ConfigError(
    faults.map(({ path, message, code = 'BAD_TEST' }) => ({
      severity: 'error',
      code,
      table: null,
      row: null,
      message: message.replace(/(?<![.?])$/, '.'),
      place: placeOf(path),
    })),
  );
}
