/** The loan as a tool-calling agent, with an interrupt before the submit. */
import { Command, type BaseCheckpointSaver } from '@langchain/langgraph';
import { ChatOpenAI } from '@langchain/openai';
import { createAgent, humanInTheLoopMiddleware, tool } from 'langchain';
import { z } from 'zod';
import { report, submit } from './bank.ts';
import type { Peer } from './server.ts';

const PROMPT = `You take loan applications. Collect the customer id, the amount and the tenure in months, and have the user
confirm them. Then check the credit rating (over 750), fraud and debt (dti at most 0.65, and credit of at least 15% of the
amount), in that order, and stop at the first that fails. If all pass, submit the application.`;

const customer = z.object({ customerId: z.string() });
const check = (name: string, path: Parameters<typeof report>[1]) =>
  tool(async ({ customerId }) => JSON.stringify(await report(customerId, path)), {
    name,
    description: `Reads a customer's ${path} report.`,
    schema: customer,
  });

const tools = [
  check('credit_rating', 'credit-rating'),
  check('fraud_check', 'fraud'),
  check('debt_summary', 'debt'),
  tool(async (loan, { toolCall }) => JSON.stringify(await submit(loan, toolCall!.id!)), {
    name: 'submit_application',
    description: 'Submits the loan application.',
    schema: customer.extend({ requestedAmount: z.number(), tenureMonths: z.number() }),
  }),
];

export function agentPeer(checkpointer: BaseCheckpointSaver): Peer {
  const agent = createAgent({
    model: new ChatOpenAI({
      model: 'scripted',
      apiKey: 'none',
      configuration: { baseURL: process.env.OPENAI_BASE_URL },
    }),
    systemPrompt: PROMPT,
    tools,
    middleware: [humanInTheLoopMiddleware({ interruptOn: { submit_application: true } })],
    checkpointer,
  });
  return async (thread_id, content) => {
    const config = { configurable: { thread_id }, durability: 'sync' as const };
    let result = await agent.invoke({ messages: [{ role: 'user', content }] }, config);
    // The user has just said yes, so the app approves at once, and the agent is not charged a sixth turn.
    if (result.__interrupt__)
      result = await agent.invoke(new Command({ resume: { decisions: [{ type: 'approve' }] } }), config);
    return result.messages.at(-1)!.text;
  };
}
