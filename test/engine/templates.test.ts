import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { scopeOf } from '../../src/expressions/scope.ts';
import { layoutOf, type Part } from '../../src/expressions/templates/layout.ts';
import { compileTemplate } from '../../src/expressions/templates/template.ts';

const render = (source: string, values: any = {}, format?: 'json') =>
  compileTemplate(source, format).render(scopeOf(values));

const SEEDED = { seed: 7, numRuns: 300 };
const CODE = [
  '<%',
  '%>',
  '<%= it %>',
  '<%~',
  '-%>',
  '`',
  '${1}',
  '\\',
  '\n',
  '\r\n',
  '\u2028',
  "'",
  '"',
  '/*',
  '&',
  ' ',
  'a',
];
const textOf = (pieces: string[]) => fc.string({ unit: fc.constantFrom(...pieces), maxLength: 12 });
const authored = textOf(CODE);
const typed = textOf([...CODE, '{{value}}', '#{value}', '{{/if}}']);

describe('text that looks like code', () => {
  it('stays text in a template and in its values', () => {
    fc.assert(
      fc.property(authored, authored, typed, (a, b, value) => {
        const source = `${a}{{value}}${b}{{#if on}}${a}{{else}}${b}{{/if}}{{#each list as item}}${b}{{item}}{{/each}}${a}`;
        for (const on of [true, false])
          expect(render(source, { value, on, list: [value, a] })).toBe(
            [a, value, b, on ? a : b, b, value, b, a, a].join(''),
          );
        expect(render(a)).toBe(a);
      }),
      SEEDED,
    );
  });

  it('stays text in a JSON template', () => {
    fc.assert(
      fc.property(authored, typed, (a, value) => {
        const source = `{"alone": {{value}}, "within": "${JSON.stringify(a).slice(1, -1)}{{value}}"}`;
        expect(JSON.parse(render(source, { value }, 'json'))).toEqual({ alone: value, within: a + value });
      }),
      SEEDED,
    );
  });

  it('stays text inside an expression', () => {
    expect(render("{{absent ?: '%> ` <%= it %>'}}")).toBe('%> ` <%= it %>');
  });

  it('leaves no trace in the source that eta compiles', () => {
    const sourceFor = (text: string) => {
      const body: Part[] = [
        { kind: 'text', text },
        { kind: 'value', print: () => text },
      ];
      return layoutOf([
        { kind: 'if', test: () => true, yes: body, no: [{ kind: 'each', rows: () => [], body }] },
      ]).source;
    };
    fc.assert(
      fc.property(typed, (text) => sourceFor(text) === sourceFor('')),
      SEEDED,
    );
  });
});

describe('rendering', () => {
  it("keeps an author's names apart from eta's", () => {
    const source = '{{#each parts as it}}{{it}}{{scope0}}{{/each}}{{__eta}}';
    expect(render(source, { parts: [1, 2], scope0: '-', __eta: '!' })).toBe('1-2-!');
  });

  it('gives each loop its own item, and sees the outer ones', () => {
    const source =
      '{{#each rows as row}}{{#each row.cells as cell}}{{row.id}}{{cell}}{{#if !loop.last}},{{/if}}{{/each}}:{{loop.number}} {{/each}}';
    const rows = [
      { id: 'a', cells: [1, 2] },
      { id: 'b', cells: 'no list' },
    ];
    expect(render(source, { rows })).toBe('a1,a2:1 :2 ');
    expect(compileTemplate(source).paths).toEqual([['rows']]);
  });

  it('keeps templates of one shape apart', () => {
    const templates = ['Hello {{a}}.', 'Bye {{b}}!'].map((source) => compileTemplate(source));
    expect(templates.map((each) => each.render(scopeOf({ a: 1, b: 2 })))).toEqual(['Hello 1.', 'Bye 2!']);
  });

  it('fails on a missing value only where it is reached, and renders again afterwards', () => {
    const template = compileTemplate('Hi{{#if on}} {{name}}{{/if}}');
    expect(() => template.render(scopeOf({ on: true }))).toThrow(
      expect.objectContaining({
        code: 'UNRESOLVED_PROMPT_VARIABLE',
        message: "Nothing provides {{name}}. If it may be absent, write {{name ?: ''}}.",
      }),
    );
    expect(template.render(scopeOf({ on: false }))).toBe('Hi');
  });

  it('refuses unbalanced blocks when it compiles', () => {
    expect(() => compileTemplate('{{#if a}}b')).toThrow('The template lacks its {{/if}}.');
    expect(() => compileTemplate('a{{/each}}')).toThrow('The template has a {{/each}} that nothing opened.');
  });
});
