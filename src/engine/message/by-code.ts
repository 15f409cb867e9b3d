/** Understanding a message with no model: from the open question, the schema and the classifiers. */
import { isUnderway } from '../run/flow-runs.ts';
import type { Classifier } from '../contract/config.ts';
import { understood, type Request, type Understanding } from '../turn/pass.ts';
import type { Option } from '../contract/state.ts';
import type { Turn } from '../turn/turn.ts';
import { blankReading, nameWords, pickFrom, type Act, type Reading } from '../../language/index.ts';
import { cancelledRun } from './cancelling.ts';
import { classify, foremost } from './classify.ts';
import { withoutCodes } from '../masking/secrets.ts';
import { answerToPlan } from './plan-answer.ts';
import { readInRun, readOpening } from './situation.ts';

export interface CodeVerdict {
  reading: Reading;
  /** The best that can be done with no model. */
  understanding: Understanding;
  /** Whether a model could add nothing. */
  settled: boolean;
}

const PATTERN_ACTS = [
  ['DialogueActStep.REGEX_AFFIRM', 'affirm'],
  ['DialogueActStep.REGEX_NEGATE', 'negate'],
  ['DialogueActStep.REGEX_EDIT', 'edit'],
  ['DialogueActStep.REGEX_RESET', 'restart'],
  ['DialogueActStep.REGEX_GREETING', 'greeting'],
] as const;

export function understandByCode(turn: Turn): CodeVerdict {
  const supposed = turn.host.suppose?.meaning(turn);
  if (supposed) return { reading: turn.pass.reading, understanding: supposed, settled: true };
  const text = turn.secretText ?? turn.pass.text;
  const reading = withPackPatterns(turn, readInRun(turn, text));
  const picked = answerToClarification(turn, reading) ?? answerToPlan(turn, reading);
  if (picked) return { reading, understanding: picked, settled: true };

  const { acts, values, doubts, guesses, guessedAct } = reading;
  const aside = acts.includes('help') ? text : reading.aside;
  const offers = Object.keys(values).length > 0 || doubts.length > 0;
  const underway = isUnderway(turn.run);
  // "I want a loan for 5000" has the form of an answer, and may be another flow's request.
  const elsewhere = reading.unfamiliar && otherIntents(turn, classify(turn, text)).length > 0;
  const whole =
    reading.certainty === 'sure' && !elsewhere && !acts.some((act) => act === 'more' || act === 'resend');
  if (whole && (underway || offers)) {
    const others = aside ? otherIntents(turn, classify(turn, aside)) : undefined;
    const request =
      others && (others.length > 0 || reading.aside)
        ? requestFor(withoutCodes(turn, aside), others)
        : undefined;
    const understanding = understood({ acts, values, doubts, request });
    return { reading, understanding, settled: !request || request.candidates.length === 1 };
  }

  const cancels = cancelledRun(turn, text);
  if (cancels) return { reading, understanding: understood({ acts: ['cancel'], cancels }), settled: true };

  const rows = classify(turn, text);
  const others = underway ? otherIntents(turn, rows) : rows;
  if (others.length > 0) {
    const tone = acts.filter((act: Act) => act === 'question' || act === 'greeting');
    const request = requestFor(withoutCodes(turn, text), others);
    const understanding = understood({ certain: false, acts: tone, request });
    const mayAnswer =
      underway &&
      (offers ||
        Object.keys(guesses).length > 0 ||
        acts.includes('nearYes') ||
        acts.includes('edit') ||
        rows.length > others.length);
    return { reading, understanding, settled: others.length === 1 && !mayAnswer };
  }
  if (whole && !reading.aside)
    return { reading, understanding: understood({ acts, values, doubts }), settled: true };
  // The request that began the run, made again, perhaps with values.
  const again = rows.length > 0 ? readOpening(turn, text) : undefined;
  if (
    again?.certainty === 'sure' &&
    (again.unread === '' || reading.certainty === 'lost') &&
    !acts.includes('nearYes')
  ) {
    const understanding = understood({ certain: false, values: again.values, doubts: again.doubts });
    return { reading, understanding, settled: Object.keys(again.values).length + again.doubts.length > 0 };
  }
  const understanding = understood({ understood: false, certain: false, guesses, guessedAct });
  return { reading, understanding, settled: false };
}

/** A pack's `REGEX_*` rows add to what the reader knows. */
function withPackPatterns(turn: Turn, reading: Reading): Reading {
  if (reading.certainty === 'sure' && !reading.acts.includes('nearYes')) return reading;
  const found = PATTERN_ACTS.find(([setting]) => turn.settings[setting]?.(turn.pass.text.trim()));
  return found ? { ...blankReading('sure'), acts: [found[1]] } : reading;
}

/** A message that mentions the flow under way does not start it again. */
export function otherIntents<Row extends { intent: string }>(turn: Turn, rows: Row[]): Row[] {
  if (!turn.settings['IntentResolutionStep.STICKY_INTENT']) return rows;
  return rows.filter(({ intent }) => intent !== turn.run.intent);
}

function requestFor(text: string, rows: Classifier[]): Request {
  return { text, candidates: foremost(rows), source: 'CLASSIFIER' };
}

/** A clarification is open for one turn, whatever the answer. */
function answerToClarification(turn: Turn, { acts, certainty }: Reading): Understanding | undefined {
  const { clarification } = turn.state;
  if (!clarification) return undefined;
  delete turn.state.clarification;
  // "No" is a refusal, even where one label has that word.
  if (certainty === 'sure' && acts.includes('negate') && turn.message.choiceId === undefined)
    return undefined;
  if (clarification.kind === 'intent') {
    const option = pickOption(turn, clarification.options);
    return (
      option &&
      understood({ request: { text: clarification.text, candidates: [option], source: 'CLASSIFIER' } })
    );
  }
  const option = pickOption(turn, clarification.options);
  return option && understood({ acts: ['affirm'], actionKey: option.id });
}

function pickOption<Picked extends Option>(
  { message, clock, config }: Turn,
  offered: Picked[],
): Picked | undefined {
  const options = offered.map(({ id, label }) => ({ id, label, terms: [nameWords(id).join(' ')] }));
  const list = { options, shown: options.map(({ id }) => id) };
  const ids =
    message.choiceId === undefined ? pickFrom(message.text, list, clock, config.lexicon) : [message.choiceId];
  return ids.length === 1 ? offered.find(({ id }) => id === ids[0]) : undefined;
}
