import { isNode, LineCounter, parseAllDocuments, visit, type Document } from 'yaml';
import { ConfigError } from '../findings.ts';
import { readText, shownPath } from './pack-files.ts';

export interface YamlFile {
  documents: Document[];
  /** `file:line` of a node. */
  placeOf(node: unknown): string;
}

/** Parses a file, or throws a finding for its first syntax error. A number such as 007 stays text. */
export function readYaml(file: string): YamlFile {
  const lineCounter = new LineCounter();
  const documents = [
    ...parseAllDocuments(readText(file), {
      lineCounter,
      merge: true,
      logLevel: 'silent',
      prettyErrors: false,
    }),
  ];
  const at = (offset: number): string => `${shownPath(file)}:${lineCounter.linePos(offset).line}`;
  const [error] = documents.flatMap(({ errors }) => errors);
  if (error) {
    const advice = /compact mappings|Unexpected scalar|flow-/.test(error.message)
      ? ' Quote a text that starts with { or [, or has ": " in it.'
      : '';
    const message = `This is not valid YAML: ${error.message}.${advice}`;
    throw new ConfigError([
      { severity: 'error', code: 'BAD_YAML', table: null, row: null, message, place: at(error.pos[0]) },
    ]);
  }
  for (const document of documents) {
    visit(document, {
      Scalar(_key, node) {
        if (typeof node.value === 'number' && /^(\+|0\d)/.test(node.source ?? '')) node.value = node.source;
      },
    });
  }
  return { documents, placeOf: (node) => (isNode(node) && node.range ? at(node.range[0]) : shownPath(file)) };
}
