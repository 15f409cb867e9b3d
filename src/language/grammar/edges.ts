/** Works out with what each rule's phrases can begin and end, so that most rules need not be tried at most places. */
import type { Rule, State } from './rules.ts';

const addAll = (words: Set<string>, more: Set<string>): void => more.forEach((word) => words.add(word));

/** Whether a phrase may stop at this point. */
function canEnd({ final, parts }: State): boolean {
  return (
    final || parts.some(({ part, next }) => typeof part !== 'number' && part.start.final && canEnd(next))
  );
}

export function findEdges(rules: Rule[]): void {
  const done = new Set<Rule>();
  const settle = (rule: Rule): void => {
    if (done.has(rule)) return;
    done.add(rule);
    /** `first`: nothing need come before this point. */
    const visit = ({ words, parts, final }: State, first: boolean): void => {
      rule.optional ||= first && final;
      for (const [word, next] of words) {
        if (first) rule.firstWords.add(word);
        if (canEnd(next)) rule.lastWords.add(word);
        if (first && canEnd(next)) rule.singleWords.add(word);
        visit(next, false);
      }
      for (const { part, next } of parts) {
        if (typeof part === 'number') {
          if (first) rule.firstTerminals |= 1 << part;
          rule.endsInTerminal ||= canEnd(next);
        } else {
          settle(part);
          if (first) rule.firstTerminals |= part.firstTerminals;
          if (first) addAll(rule.firstWords, part.firstWords);
          if (canEnd(next)) addAll(rule.lastWords, part.lastWords);
          if (first && canEnd(next)) addAll(rule.singleWords, part.singleWords);
          rule.endsInTerminal ||= canEnd(next) && part.endsInTerminal;
        }
        visit(next, first && typeof part !== 'number' && part.optional);
      }
    };
    visit(rule.start, true);
  };
  rules.forEach(settle);
}
