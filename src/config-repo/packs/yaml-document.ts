import { isNode, LineCounter, parseAllDocuments, visit, type Document } from 'yaml';
import { numberIn } from '../../data/integers.ts';
import { ConfigError, type Finding } from '../findings.ts';
import { cutTexts } from './cut-texts.ts';
import { readText, shownPath } from './pack-files.ts';
import { linkAliases } from './yaml-aliases.ts';

export interface YamlFile {
  documents: Document[];
  /** `file:line` of a node. */
  placeOf(node: unknown): string;
  /** The unquoted texts that a " #" seems to have cut short. */
  cutTexts(): Finding[];
}

/** What copying from a page leaves behind. YAML takes some of it for text, and then fails far from the cause. */
const PASTED: [RegExp, string][] = [
  [/^```/m, 'the line is a Markdown fence. Remove it'],
  [
    /^(?: *\u00A0[ \u00A0]*(?:-|\w+:)| *(?:-|(?:- +)?[a-z]+_\w+:)\u00A0)/m,
    'the line has a no-break space where it needs a plain one',
  ],
];

/** The usual mend for some of the parser's errors. */
const ADVICE: [RegExp, string][] = [
  [/compact mappings|Unexpected scalar|flow-/, 'Quote a text that starts with { or [, or has ": " in it'],
  [
    /^Invalid escape/,
    'Double quotes give a backslash a meaning of their own, so put a regular expression in single quotes',
  ],
  [/^Flow (map|sequence).* end with/, 'Close the bracket, and quote any text in it that has " #"'],
];

/** Parses a file, or throws a finding for its first syntax error. A number such as 007 stays text, and a long one whole. */
export function readYaml(file: string): YamlFile {
  const lineCounter = new LineCounter();
  const text = readText(file);
  const documents = [
    ...parseAllDocuments(text, {
      lineCounter,
      merge: true,
      logLevel: 'silent',
      prettyErrors: false,
    }),
  ];
  const at = (offset: number): string => `${shownPath(file)}:${lineCounter.linePos(offset).line}`;
  const refusal = (cause: string, offset: number): ConfigError => {
    const message = `This is not valid YAML: ${cause}.`;
    return new ConfigError([
      { severity: 'error', code: 'BAD_YAML', table: null, row: null, message, place: at(offset) },
    ]);
  };
  for (const [pattern, cause] of PASTED) {
    const found = pattern.exec(text);
    if (found) throw refusal(cause, found.index);
  }
  const [error] = documents.flatMap(({ errors }) => errors);
  if (error) {
    const advice = ADVICE.find(([pattern]) => pattern.test(error.message))?.[1];
    throw refusal(advice ? `${error.message}. ${advice}` : error.message, error.pos[0]);
  }
  // A large file seldom has such a number, and a walk over all its nodes takes long.
  for (const document of /(?<![\w.\\])(\+[\d.]|0\d|\d{16})/.test(text) ? documents : []) {
    visit(document, {
      Scalar(_key, node) {
        const { value, source = '' } = node;
        if (typeof value !== 'number') return;
        if (/^(\+|0\d)/.test(source)) node.value = source;
        else if (/^-?\d{16}/.test(source)) node.value = numberIn(source);
      },
    });
  }
  if (/&[^\s&]/.test(text)) documents.forEach(linkAliases);
  return {
    documents,
    placeOf: (node) => (isNode(node) && node.range ? at(node.range[0]) : shownPath(file)),
    cutTexts: () => cutTexts(text, documents, at),
  };
}
