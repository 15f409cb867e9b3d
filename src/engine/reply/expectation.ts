import { listedOffers } from '../choices/listing.ts';
import type { JsonObject } from '../../data/json.ts';
import type { Reply } from '../contract/turn-contract.ts';
import type { Turn } from '../turn/turn.ts';
import { answerTo } from '../contract/waiting.ts';

const SHOWN_KEYWORDS = ['type', 'format', 'enum', 'minimum', 'maximum', 'pattern'];

/** What an app needs in order to draw buttons or a form for the open question. */
export function expectationOf(turn: Turn): Pick<Reply, 'choices' | 'expects'> {
  const { run, state } = turn;
  if (state.clarification) {
    return {
      choices: state.clarification.options.map(({ id, label }) => ({ id, label })),
      expects: { kind: 'choice' },
    };
  }
  if (run.waiting.dormant) return { expects: { kind: 'confirmation' } };
  if (run.waiting.kind === 'check') return { expects: { kind: 'check' } };
  const listed = listedOffers(turn);
  if (listed) {
    const choices = listed.shown.map(({ id, label, number }) => ({ id, label, number }));
    return { choices, expects: { kind: 'choice', slot: listed.slot, more: listed.more } };
  }
  if (turn.awaits === 'nothing') return {};
  const slots = turn.asked.map((name) => describeSlot(turn, name));
  if (slots.length > 0) return { expects: { kind: 'slots', slots } };
  return { expects: { kind: turn.awaits === 'callback' ? 'result' : answerTo(turn.awaits) } };
}

function describeSlot({ form }: Turn, name: string): JsonObject {
  const { label = name, schema = {} } = form?.slot(name) ?? {};
  const keywords = Object.entries(schema).filter(([keyword]) => SHOWN_KEYWORDS.includes(keyword));
  return {
    name,
    label,
    ...Object.fromEntries(keywords),
    ...(schema['x-secret'] === true && { secret: true }),
  };
}
