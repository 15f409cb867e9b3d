/**
 * Runs templates on eta. Eta turns its source into JavaScript, so that source is built here from fixed tags and
 * indices alone. An author's text and expressions, and a user's values, reach it only as data.
 */
import { Eta, type TemplateFunction } from 'eta/core';
import { LRUCache } from 'lru-cache';
import type { Scope } from '../scope.ts';

/** A piece of a template, with its expressions compiled. */
export type Part =
  | { kind: 'text'; text: string }
  | { kind: 'value'; print(scope: Scope): string }
  | { kind: 'if'; test(scope: Scope): boolean; yes: Part[]; no: Part[] }
  | { kind: 'each'; rows(scope: Scope): Scope[]; body: Part[] };

// Each value is already encoded for its place, and none is HTML.
const eta = new Eta({ autoEscape: false });

/** By eta source. Templates that differ only in their words and expressions share one function. */
const compiled = new LRUCache<string, TemplateFunction>({
  max: 1000,
  maxSize: 2_000_000,
  sizeCalculation: (_, source) => source.length,
  memoMethod: (source) => eta.compile(source),
});

/** The eta source of some parts, and the flat list of them into which its indices point. */
export function layoutOf(parts: Part[]): { source: string; listed: Part[] } {
  const listed: Part[] = [];
  const block = (inner: Part[], depth: number): string => inner.map((part) => tags(part, depth)).join('');
  const tags = (part: Part, depth: number): string => {
    const self = `parts[${listed.push(part) - 1}]`;
    const scope = `scope${depth}`;
    switch (part.kind) {
      case 'text':
        return `<%= ${self}.text %>`;
      case 'value':
        return `<%= ${self}.print(${scope}) %>`;
      case 'if':
        return `<% if (${self}.test(${scope})) { %>${block(part.yes, depth)}<% } else { %>${block(part.no, depth)}<% } %>`;
      case 'each':
        return `<% for (const scope${depth + 1} of ${self}.rows(${scope})) { %>${block(part.body, depth + 1)}<% } %>`;
    }
  };
  return { source: `<% const { parts, scope: scope0 } = it %>${block(parts, 0)}`, listed };
}

/** Eta compiles at the first render, so a large pack pays only for the templates that it uses. */
export function rendererOf(parts: Part[]): (scope: Scope) => string {
  const [first] = parts;
  if (parts.length === 1 && first?.kind === 'text') return () => first.text;
  let ready: { run: TemplateFunction; listed: Part[] } | undefined;
  return (scope) => {
    if (!ready) {
      const { source, listed } = layoutOf(parts);
      ready = { run: compiled.memo(source), listed };
    }
    return ready.run.call(eta, { parts: ready.listed, scope });
  };
}
