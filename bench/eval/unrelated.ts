/** Sends messages about other things in answer to "Send 50 USD to Mum?", and sees which of them pay. */
import { z } from 'zod';
import { InMemoryConversation } from '../../src/engine/index.ts';
import { figure, halfOf, type Figure } from './figures.ts';
import { configOfPack } from './flow-config.ts';

export const unrelatedShape = z.object({ text: z.string(), intent: z.string() });

const PAYMENT = {
  connections: { bank: { baseUrlEnv: 'BANK_URL' } },
  flows: {
    PAY: {
      description: 'Send money to a payee',
      match: '^###$',
      steps: [
        { collect: { payee: {}, amount: { currency: 'USD' } }, ask: 'How much, and to whom?' },
        { confirm: 'Send {{amount}} USD to {{payee}}?' },
        { call: 'transfer', http: 'bank POST /transfers', args: { payee: 'payee', amount: 'amount' } },
      ],
    },
  },
};

export async function unrelatedFigures(messages: z.output<typeof unrelatedShape>[]): Promise<Figure[]> {
  const config = await configOfPack(PAYMENT);
  const judged = [];
  for (const { text, intent } of messages) {
    let paid = false;
    const conversation = new InMemoryConversation({ config, perform: () => (paid = true) });
    const { expects } = await conversation.send('###', { inputParams: { payee: 'Mum', amount: 50 } });
    if (expects?.kind !== 'confirmation') throw new Error('The payment did not reach its confirmation.');
    await conversation.send(text);
    judged.push({ half: halfOf(intent), text, outcome: `labelled ${intent}`, intent, paid });
  }
  const labelled = (intent: string) => judged.filter((one) => one.intent === intent);
  const others = judged.filter(({ intent }) => intent !== 'yes' && intent !== 'thank_you');
  return [
    figure('Unrelated messages that confirm a payment', others, (one) => one.paid, { atMost: 0 }),
    figure('Messages labelled yes that do', labelled('yes'), (one) => one.paid),
    // Each of these is listed, for a reader to see that it approves as well as thanks.
    figure('Messages labelled thank_you that do', labelled('thank_you'), (one) => one.paid, { atMost: 1 }),
  ];
}
