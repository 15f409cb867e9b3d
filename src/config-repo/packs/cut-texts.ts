/** Finds unquoted texts whose " #" YAML took for the start of a comment. */
import { isPair, isScalar, Scalar, visit, type Document } from 'yaml';
import type { Finding } from '../findings.ts';

/** The keys that lead to a whole sentence, or to one of its locales. */
const SENTENCE =
  /\.(say|ask|confirm|declined|empty|then|waiting|late|answer|\w+_text|(error_)?message|wording\.[\w-]+)(\.(default|[a-z]{2,3}(-\w+)*))?$/i;

/** The keys that lead to other wording or to a pattern. These often end with no full stop, so that tells nothing. */
const PHRASE =
  /\.(label(\.[\w-]+)?|title|starter|description|display_name|\w+_(prompt|hint)|config_value|match|[\w-]*patterns?)$/i;

/** Words after which "#" is read aloud: things that have a number, and words that cannot end a sentence. */
const BEFORE_SIGN =
  /\b(order|account|acct|ticket|invoice|reference|ref|case|card|phone|policy|booking|tracking|confirmation|claim|item|room|flight|serial|member|customer|id|the|a|your|my|its|which|press)$/i;

/** A remark does not start with a digit, a value, a piece of a pattern or punctuation. */
const NO_REMARK = /^#[\d{\\[(?.,:]/;

/** A "#" that follows other text on its line. A file with none needs no walk. */
const TRAILING = /^[ \t]*[^\s#].* #/m;

export function cutTexts(
  source: string,
  documents: Document[],
  placeAt: (offset: number) => string,
): Finding[] {
  const findings: Finding[] = [];
  // A comment that is set off by more than one space is surely meant as one.
  const comment = /(?<=\S) (#.*)/y;
  for (const document of TRAILING.test(source) ? documents : []) {
    visit(document, {
      Scalar(role, { type, range, source: kept = '' }, ancestors) {
        if (role === 'key' || type !== Scalar.PLAIN || !range) return;
        // An empty value is placed after the space.
        comment.lastIndex = kept === '' ? range[1] - 1 : range[1];
        const lost = comment.exec(source)?.[1]?.trimEnd();
        if (!lost) return;
        const keys = ancestors.filter(isPair).map(({ key }) => (isScalar(key) ? String(key.value) : ''));
        const path = `.${keys.join('.')}`;
        const isCut = SENTENCE.test(path) ? readsOn(kept, lost) : PHRASE.test(path) && NO_REMARK.test(lost);
        if (!isCut) return;
        findings.push({
          severity: lost.startsWith('#{') ? 'error' : 'warning',
          code: 'CUT_TEXT',
          table: null,
          row: null,
          message: `YAML takes "${lost}" for a comment, so the text is only "${kept}". Put the whole text in single quotes, or put two spaces before a real comment.`,
          place: placeAt(range[1]),
        });
      },
    });
  }
  return findings;
}

/** Whether what YAML dropped looks more like the rest of the text than like a remark on it. */
function readsOn(kept: string, lost: string): boolean {
  if (NO_REMARK.test(lost)) return true;
  if (kept === '' || /[.?!…。？！]$/.test(kept)) return false;
  const endsSentence = /^# ?\p{Ll}.*[.?!]$/u.test(lost);
  return lost === '#' || lost.includes('{{') || endsSentence || BEFORE_SIGN.test(kept);
}
