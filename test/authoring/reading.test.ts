import { describe, expect, it } from 'vitest';
import { loadTests } from '../../src/authoring/pack-tests/read-tests.ts';
import { writePack } from '../support/in-memory.ts';

const read = (text) => loadTests([writePack({ 'a.test.yaml': text })]);
const withTurn = (turn) =>
  `tests:\n  - name: a\n    turns:\n      - { user: hi, state: A }\n      - ${turn}\n`;

describe('a test file', () => {
  it.each(['no', 'on', '007', '1.10', 'true', 'null', '1e3', '0x1F', '+44', '12345678901234567890'])(
    'keeps %s as text',
    (text) => {
      const [{ tests }] = read(
        withTurn(`{ user: ${text}, reply: { contains: [${text}] }, choices: [${text}] }`),
      );
      expect(tests[0].turns[1]).toEqual({ user: text, reply: { contains: [text] }, choices: [text] });
    },
  );

  it('keeps a number that is data, also where an anchor uses it as text', () => {
    const [{ tests }] = read(withTurn('{ user: &n 25, slots: { amount: *n } }'));
    expect(tests[0].turns[1]).toEqual({ user: '25', slots: { amount: 25 } });
  });

  it('reads the same with CRLF and a BOM', () => {
    const text = withTurn('user: hi\n        reply: |\n          one\n          two');
    expect(read(`\uFEFF${text.replaceAll('\n', '\r\n')}`)[0].tests).toEqual(read(text)[0].tests);
  });

  it.each([
    ['user: hi\n        repyl: a', /yaml:6 {2}There is no key repyl\. Did you mean reply\?$/],
    ['{ user: hi, reply: { contians: a } }', /yaml:5 .*Did you mean contains\?$/],
    ['{ user: hi, tools: { a: [{ reslt: 1 }] } }', /yaml:5 .*Did you mean result\?$/],
    ['{ user: hi, calls: [{ nme: a }] }', /^[^\n]*Did you mean name\?$/],
    ['{ user: hi, tools: { a: { result: 1, status: 500 } } }', /needs exactly one of/],
    ['{ user: hi, reply: {} }', /needs contains, lacks or matches/],
    ["{ user: hi, reply: { matches: '(' } }", /yaml:5 .*missing closing/],
    ['{ user: , reply: a }', /user needs a value/],
    ['{ reply: a }', /yaml:5 {2}A turn needs one of user/],
    ['{ user: hi, callback: { wait: a } }', /not several/],
    ['{ wait: soon }', /a length of time/],
    ['{ user: hi, timeZone: Mars/Base }', /must be a time zone/],
    ['*nowhere', /nowhere/],
  ])('refuses the turn %s', (turn, message) => expect(() => read(withTurn(turn))).toThrow(message));

  it.each([
    ['', /has no test/],
    ['tests: []', /at least one test/],
    ['tests: [{ name: a, turns: [{ user: hi }] }]', /asserts nothing/],
    ['tests: [{ name: a, turns: [{ user: hi, slots: {}, audit: [] }] }]', /asserts nothing/],
    ['tests: [&a { name: a, turns: [{ user: hi, calls: [] }] }, *a]', /Two tests are named "a"/],
  ])('refuses %j, which would pass for nothing', (text, message) =>
    expect(() => read(text)).toThrow(message),
  );
});
