/** Classifiers that take each other's messages. Each pattern's own examples are put to all of them. */
import type { Classifier } from '../../engine/index.ts';
import { textPattern } from '../compile/parts.ts';
import { specimenOf } from '../compile/specimen.ts';
import type { Review } from './review.ts';

export function checkClassifiers(review: Review): void {
  const { config } = review;
  const rows = new Map(review.rows.ce_intent_classifier.map((row) => [row.classifier_id, row]));
  const paired = new Set<string>();
  const all = config.classifiers.map((classifier) => {
    const { rule_type, pattern } = rows.get(classifier.id)!;
    const { source, matches } = textPattern('pattern', rule_type, pattern);
    return { classifier, ...specimenOf(source, matches) };
  });
  for (const { classifier: own, examples } of all) {
    if (!all.some(({ classifier, matches }) => classifier !== own && examples.some(matches))) continue;
    const row = { table: 'ce_intent_classifier', id: own.id } as const;
    const results = examples
      .map((text) => ({
        text,
        found: all.filter(({ matches }) => matches(text)).map(({ classifier }) => classifier),
      }))
      .filter(({ found }) => found.includes(own));
    const ties = (other: Classifier): boolean =>
      other.priority === own.priority && other.intent !== own.intent;
    const tie = results.find(({ found }) => found[0]?.priority === own.priority && found.some(ties));
    const rival = tie?.found.find(ties);
    if (tie && rival) {
      if (paired.has(`${rival.id} ${own.id}`)) continue;
      paired.add(`${own.id} ${rival.id}`);
      review.warn(
        'CLASSIFIER_OVERLAP',
        row,
        `It overlaps with classifier ${rival.id} at the same priority: "${tie.text}" matches both ${own.intent} and ${rival.intent}, so the user is asked which. Narrow a pattern, or give one a lower priority number.`,
      );
      continue;
    }
    const differs = ({ intent, state }: Classifier): boolean => intent !== own.intent || state !== own.state;
    const [first] = results;
    if (!first || !results.every(({ found: [best] }) => best && differs(best))) continue;
    const winner = first.found[0]!;
    review.warn(
      'CLASSIFIER_OVERLAP',
      row,
      `It overlaps with classifier ${winner.id}, which comes first and takes its messages, such as "${first.text}", to ${winner.intent}/${winner.state}. Narrow that pattern, or give this row a lower priority number.`,
    );
  }
}
