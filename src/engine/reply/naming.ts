/** A key and values for a reply's text, for channels that may send only wording of their own. */
import { valueAt, type Scope } from '../../expressions/scope.ts';
import type { JsonObject } from '../../data/json.ts';
import type { Template } from '../../expressions/templates/template.ts';
import type { Reply } from '../contract/turn-contract.ts';

export interface NamedText {
  key: string;
  text: string;
  variables: JsonObject;
}

/** The single values that the template reads, by path. A list or an object may hold more than was shown. */
export function variablesOf(template: Template | undefined, scope: Scope): JsonObject {
  const variables: JsonObject = {};
  for (const path of template?.paths ?? []) {
    const value = valueAt(scope, path);
    if (value != null && typeof value !== 'object') variables[path.join('.')] = value;
  }
  return variables;
}

/** Names the reply after the text that `body` begins with. What stands around that text is in `_before` and `_after`. */
export function nameReply(
  known: NamedText[],
  before: string,
  body: string,
): Pick<Reply, 'responseKey' | 'variables'> | undefined {
  const named = known.findLast(({ text }) => text !== '' && body.startsWith(text));
  if (!named) return undefined;
  const after = body.slice(named.text.length).trim();
  return {
    responseKey: named.key,
    variables: { ...named.variables, ...(before && { _before: before }), ...(after && { _after: after }) },
  };
}
