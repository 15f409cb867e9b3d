import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { compileExpression, UnusableValue } from '../../src/expressions/expression.ts';
import { compileJsonPath, pathMatches } from '../../src/expressions/json-path.ts';
import { scopeOf } from '../../src/expressions/scope.ts';
import { compileTemplate } from '../../src/expressions/templates/template.ts';

const facts = {
  name: 'Ada',
  blank: '',
  zero: 0,
  off: false,
  nothing: null,
  email: 'a@ b',
  price: '12.50',
  order: {
    id: 7,
    lines: [
      { sku: 'a', n: 1 },
      { sku: 'b', n: 5 },
    ],
  },
};
const scope = scopeOf(facts);

describe('an expression', () => {
  it.each([
    ["zero == 0 ? 'none' : 'some'", 'none'],
    ["blank ?: 'x'", 'x'],
    ["blank ?? 'x'", ''],
    ["order.missing.deeper ?: 'x'", 'x'],
    ["'Hi ' + name + nothing", 'Hi Ada'],
    ['0.1 + 0.2', 0.3],
    ['price > 9 and !off', true],
    ['order.lines[1].n * -2', -10],
    ['order.lines.length', 2],
    ["name in ['Ada', 'Bo']", true],
    ['price | money', '12.50'],
    ["1234.5 + 0.005 | money('EUR')", '€1,234.505'],
    ["'2027-03-01' | date", 'Monday, March 1, 2027'],
    ["['a', 'b', 'c'] | list('or')", 'a, b, or c'],
    ['name.constructor', undefined],
    ["order['__proto__']", undefined],
  ])('%s gives %j', (source, value) => {
    expect(compileExpression(source).evaluate(scope)).toEqual(value);
  });

  it.each(['name.toUpperCase()', 'a b', 'a = 1', 'this', 'x | nope', '', 'a &&'])('refuses %j', (source) => {
    expect(() => compileExpression(source)).toThrow('not a valid expression');
  });

  it.each(['gone > 1', '!gone', 'nothing == true', 'name > 1', 'name', "off == 'false'", 'price < name'])(
    'in a check, %s has no answer',
    (source) => {
      expect(() => compileExpression(source, 'strict').test(scope)).toThrow(UnusableValue);
    },
  );

  it.each(['gone == null', '(gone ?? 0) < 1', '!off', 'price >= 12.5'])('in a check, %s holds', (source) => {
    expect(compileExpression(source, 'strict').test(scope)).toBe(true);
  });
});

describe('a JSONPath', () => {
  it.each([
    ["$[?(@.name == 'Ada' && @.order.id == 7)]", true],
    ['$[?(@.zero && @.off && @.blank)]', true],
    ['$[?(@.nothing)]', false],
    ['$[?(!@.gone)]', true],
    ['$[?(@.gone.deeper != null)]', false],
    ["$[?(@.gone != '')]", true],
    ['$[?(@.gone < 1)]', false],
    ["$[?(@.email == 'a@ b')]", true],
    ["$[?(@.name == ')]' || (@.zero == 0))]", true],
    ['$[?(@.name =~ /a.*/i)]', true],
    ['$.order.lines[?(@.n > 9)]', false],
    ['$.order.lines[?(@.n < $.order.id)]', true],
    ['$.zero', true],
    ['$.off', false],
    ['$.gone.deeper', false],
  ])('%s matches: %s', (source, expected) => {
    expect(pathMatches(compileJsonPath(source), facts)).toBe(expected);
  });

  it.each([
    ['$.order.lines[?(@.n > 1)].sku', ['b']],
    ['$..sku', ['a', 'b']],
    ["$['order'].lines[-1].n", [5]],
    ['$.order.lines[*].n', [1, 5]],
  ])('%s selects %j', (source, expected) => {
    expect(compileJsonPath(source).select(facts)).toEqual(expected);
  });

  it.each([
    ['$.off == false', 'goes in a filter'],
    ['order.id', 'must start with $'],
    ['$[?(@.state == DONE)]', 'quote it'],
    ['$.order[(1+1)]', 'cannot read'],
  ])('refuses %s', (source, cause) => {
    expect(() => compileJsonPath(source)).toThrow(cause);
  });
});

describe('a template', () => {
  const render = (source, values = facts, format = 'text') =>
    compileTemplate(source, format).render(scopeOf(values));

  it("takes each of ConvEngine's forms", () => {
    expect(render('{{name}} #{name} [${name}] [[${name}]] [(${name})] #{{order.id}}')).toBe(
      'Ada Ada Ada Ada Ada #7',
    );
  });

  it('has conditions and loops', () => {
    const source =
      '{{#each order.lines as l}}{{loop.number}}:{{#if l.n > 1}}many{{else}}one{{/if}} {{/each}}';
    expect(render(source)).toBe('1:one 2:many ');
  });

  it('prints objects as JSON, and escapes nothing in text', () => {
    expect(render('{{x}} {{y}}', { x: "it's <b>", y: { a: [1] } })).toBe('it\'s <b> {"a":[1]}');
  });

  it('fails on a {{path}} that nothing provides, and leaves the other forms empty', () => {
    expect(() => render('{{order.gone}}')).toThrow('Nothing provides {{order.gone}}');
    expect(render('a[[${order.gone.deeper}]]{{nothing}}b')).toBe('ab');
  });

  it.each(['{{name', '{{#if name}}x', 'x{{/each}}', '{{#for x}}', '[# th:if="${x}"]'])(
    'refuses %s',
    (source) => {
      expect(() => compileTemplate(source)).toThrow();
    },
  );

  it('keeps any inserted text as it is, in text and in JSON', () => {
    const pieces = fc.array(
      fc.oneof(fc.string(), fc.constantFrom('{{name}}', '<%= 1 %>', '[[${name}]]', '"', '\\', '\n', '$&')),
    );
    fc.assert(
      fc.property(pieces, (parts) => {
        const x = parts.join('');
        expect(render('<{{x}}>', { x, name: 'leak' })).toBe(`<${x}>`);
        expect(JSON.parse(render('{"a": "say \\"{{x}}", "b": {{x}}}', { x }, 'json'))).toEqual({
          a: `say "${x}`,
          b: x,
        });
      }),
      { seed: 11 },
    );
  });
});
