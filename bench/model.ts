/** The scripted model, which always gives the right answer, to Turnkeep and to the agent, after a fixed time. */
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { completion, startScriptedModel } from '../test/support/scripted-model.ts';
import type { Meaning } from './loan-messages.ts';

export const MODEL_MS = 400;
const TOOLS = ['credit_rating', 'fraud_check', 'debt_summary', 'submit_application'];

export async function startModel() {
  let meaning: Meaning;
  const server = await startScriptedModel(async ({ body }) => {
    await sleep(MODEL_MS);
    return body.tools ? asAgent(meaning, body.messages) : asReader(meaning);
  });
  return {
    ...server,
    /** Conversations that need the model are held one at a time, so it is simply told what is being said. */
    expect: (next: Meaning): void => void (meaning = next),
  };
}

function asReader({ act, values }: Meaning): object {
  return {
    acts: act === 'edit' || act === 'affirm' ? [act] : [],
    intents: act === 'open' ? [{ intent: 'LOAN_APPLICATION', confidence: 0.95 }] : [],
    values,
    givesDetails: Object.keys(values).length > 0,
    confidence: 0.97,
  };
}

function asAgent({ act, loan }: Meaning, messages: { role: string; content: string }[]): object {
  const made = messages.length - 1 - messages.findLastIndex(({ role }) => role === 'user');
  const name = act === 'affirm' ? TOOLS[made / 2] : undefined;
  const text =
    act === 'affirm'
      ? `Done: ${messages.at(-1)!.content}`
      : `So far I have ${JSON.stringify(loan)}. What next?`;
  const args = name === 'submit_application' ? loan : { customerId: loan.customerId };
  const call = { id: randomUUID(), type: 'function', function: { name, arguments: JSON.stringify(args) } };
  const calling = {
    finish_reason: 'tool_calls',
    message: { role: 'assistant', content: null, tool_calls: [call] },
  };
  // LangGraph takes messages with the same id for one message.
  return { http: { body: { ...completion(text, name && calling), id: randomUUID() } } };
}
