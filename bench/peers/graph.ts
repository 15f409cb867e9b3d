/** The loan as a hand-coded graph with no model. Its patterns read the benchmark's messages and little else. */
import {
  Annotation,
  Command,
  END,
  interrupt,
  START,
  StateGraph,
  type BaseCheckpointSaver,
} from '@langchain/langgraph';
import { report, submit, type Loan, type Report } from './bank.ts';
import type { Peer } from './server.ts';

const State = Annotation.Root({
  message: Annotation<string>,
  loan: Annotation<Partial<Loan>>({ reducer: (held, given) => ({ ...held, ...given }), default: () => ({}) }),
  reply: Annotation<string>,
});
type Values = typeof State.State;

function valuesIn(message: string): Partial<Loan> {
  const customerId = /customer id (\d+)/i.exec(message)?.[1];
  const months = /(\d+) months/i.exec(message)?.[1];
  const amount = /(?:amount to |, )(\d{4,})/i.exec(message)?.[1];
  return {
    ...(customerId && { customerId }),
    ...(months && { tenureMonths: Number(months) }),
    ...(amount && { requestedAmount: Number(amount) }),
  };
}

function collect({ message, loan }: Values): Command {
  const given = valuesIn(message);
  if (Object.keys({ ...loan, ...given }).length === 3)
    return new Command({ update: { loan: given }, goto: 'confirm' });
  const reply = /loan/i.test(message) ? 'Please give the customer id, amount and tenure.' : 'How can I help?';
  return new Command({ update: { loan: given, reply }, goto: END });
}

function confirm({ loan }: Values): Command {
  const answer: string = interrupt(`Please confirm: ${JSON.stringify(loan)}. Proceed?`);
  const given = valuesIn(answer);
  const agreed = Object.keys(given).length === 0 && /\b(yes|go ahead|proceed)\b/i.test(answer);
  return new Command({ update: { loan: given }, goto: agreed ? 'credit' : 'confirm' });
}

const check =
  (name: Parameters<typeof report>[1], passes: (result: Report, loan: Loan) => boolean, next: string) =>
  async ({ loan }: Values): Promise<Command> =>
    passes(await report(loan.customerId!, name), loan as Loan)
      ? new Command({ goto: next })
      : new Command({ update: { reply: 'Declined.' }, goto: END });

export function graphPeer(checkpointer: BaseCheckpointSaver): Peer {
  const graph = new StateGraph(State)
    .addNode('collect', collect, { ends: ['confirm', END] })
    .addNode('confirm', confirm, { ends: ['confirm', 'credit'] })
    .addNode(
      'credit',
      check('credit-rating', ({ creditRating }) => creditRating > 750, 'fraud'),
      { ends: ['fraud', END] },
    )
    .addNode(
      'fraud',
      check('fraud', ({ flagged }) => !flagged, 'debt'),
      { ends: ['debt', END] },
    )
    .addNode(
      'debt',
      check(
        'debt',
        ({ dti, availableCredit }, loan) => dti <= 0.65 && availableCredit >= 0.15 * loan.requestedAmount,
        'submit',
      ),
      { ends: ['submit', END] },
    )
    .addNode('submit', async ({ loan }, { configurable }) => {
      const { applicationId } = await submit(loan as Loan, configurable!.thread_id);
      return { reply: `Submitted, as ${applicationId}.` };
    })
    .addEdge(START, 'collect')
    .compile({ checkpointer });

  // A real app would ask the checkpointer, at the cost of one more read in every turn.
  const interrupted = new Set<string>();
  return async (thread_id, message) => {
    const input = interrupted.delete(thread_id) ? new Command({ resume: message }) : { message };
    const result: Values & { __interrupt__?: { value: string }[] } = await graph.invoke(input as never, {
      configurable: { thread_id },
      durability: 'sync',
    });
    if (!result.__interrupt__) return result.reply;
    interrupted.add(thread_id);
    return result.__interrupt__[0].value;
  };
}
