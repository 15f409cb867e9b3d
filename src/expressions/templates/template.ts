/** Templates are parsed once, and rendered by eta. An inserted value is never read as a template again. */
import { writeJson } from '../../data/json.ts';
import { compileExpression, type Expression } from '../expression.ts';
import { printed, scopeOf, type Scope, type Value } from '../scope.ts';
import { TurnError } from '../../data/turn-error.ts';
import { rendererOf, type Part } from './layout.ts';
import { tokensOf, type Token } from './tokens.ts';

export interface Template {
  source: string;
  /** Every plain path that it reads, less those of its own loop variables. */
  paths: string[][];
  render(scope: Scope): string;
}

/** In a `json` template, each value is encoded for its place: inside a string, or as a value of its own. */
export function compileTemplate(source: string, format: 'text' | 'json' = 'text'): Template {
  const tokens = tokensOf(source).reverse();
  const paths: string[][] = [];
  let inString = false;

  const expression = (text: string, locals: string[]): Expression => {
    const compiled = compileExpression(text);
    paths.push(...compiled.paths.filter(([name]) => !locals.includes(name!)));
    return compiled;
  };

  const part = (token: Token, locals: string[]): Part => {
    switch (token.kind) {
      case 'text':
        if (format === 'json' && token.text.replace(/\\./g, '').split('"').length % 2 === 0)
          inString = !inString;
        return token;
      case 'value': {
        const value = expression(token.source, locals);
        const encode = format === 'text' ? printed : inString ? inJsonString : asJson;
        const read = token.required && value.path ? required(value) : value.evaluate;
        return { kind: 'value', print: (scope) => encode(read(scope)) };
      }
      case 'if': {
        const condition = expression(token.source, locals);
        const yes = block(locals, ['else', '/if']);
        const no = yes.end === 'else' ? block(locals, ['/if']).parts : [];
        return { kind: 'if', test: condition.test, yes: yes.parts, no };
      }
      case 'each': {
        const list = expression(token.source, locals);
        const body = block([...locals, token.item, 'loop'], ['/each']).parts;
        const rows = (scope: Scope): Scope[] => {
          const items = list.evaluate(scope);
          if (!Array.isArray(items)) return [];
          return items.map((item, index) => {
            const loop = { number: index + 1, first: index === 0, last: index === items.length - 1 };
            return scopeOf({ [token.item]: item, loop }, scope);
          });
        };
        return { kind: 'each', rows, body };
      }
      default:
        throw new Error(`The template has a {{${token.kind}}} that nothing opened.`);
    }
  };

  const block = (locals: string[], ends: Token['kind'][]): { parts: Part[]; end: string | undefined } => {
    const parts: Part[] = [];
    let token = tokens.pop();
    for (; token && !ends.includes(token.kind); token = tokens.pop()) parts.push(part(token, locals));
    if (!token && ends.length > 0) throw new Error(`The template lacks its {{${ends.at(-1)}}}.`);
    return { end: token?.kind, parts };
  };

  return { source, render: rendererOf(block([], []).parts), paths };
}

/** Whether the template reads any of these names, at any depth. */
export function names(template: Template | undefined, wanted: readonly string[]): boolean {
  return template?.paths.some((path) => path.some((key) => wanted.includes(key))) ?? false;
}

/** A gap where a value belongs would mislead, so it fails the turn. */
function required(value: Expression): (scope: Scope) => Value {
  return (scope) => {
    const found = value.evaluate(scope);
    if (found !== undefined) return found;
    throw new TurnError(
      'UNRESOLVED_PROMPT_VARIABLE',
      `Nothing provides {{${value.source}}}. If it may be absent, write {{${value.source} ?: ''}}.`,
    );
  };
}

const asJson = (value: Value): string => writeJson(value ?? null);
const inJsonString = (value: Value): string => writeJson(printed(value)).slice(1, -1);
