/** How long a whole loan takes. Each must end with the right application at the bank. */
import assert from 'node:assert';
import { atLeast, inTurn, sideBySide, timed, type Figure } from '../figures.ts';
import { loanLines } from '../loan-messages.ts';
import { MODEL_MS } from '../model.ts';
import type { Rig, SubjectName } from '../rig.ts';
import { userAt } from '../user.ts';

const ROUNDS = 5;

export async function* conversations({ urls, model, bank }: Rig): AsyncGenerator<Figure> {
  for (const form of ['plain', 'free'] as const) {
    const calls: Record<string, number> = {};
    const hold = async (name: SubjectName): Promise<number> => {
      const [user, lines, before] = [userAt(urls[name]), loanLines(form), model.requests.length];
      const ms = await timed(async () => {
        for (const line of lines) {
          model.expect(line);
          const { modelCalls } = await user.say(
            line.text,
            name === 'floor' && line.act === 'affirm' ? { loan: line.loan } : {},
          );
          if (name === 'turnkeep')
            assert.equal(modelCalls > 0, form === 'free' && line.act !== 'greet', line.text);
        }
        // A model's word confirms no write in Turnkeep, which asks for a plain yes.
        if (name === 'turnkeep' && form === 'free') await user.say('yes');
      });
      const { applicationId, ...submitted } = bank.applications.pop()!;
      assert.deepEqual(submitted, lines.at(-1)!.loan);
      calls[name] = model.requests.length - before;
      return ms;
    };
    const names: SubjectName[] =
      form === 'plain' ? ['turnkeep', 'agent', 'graph', 'floor'] : ['turnkeep', 'agent'];
    const values = await sideBySide(names, ROUNDS, (name) =>
      inTurn(name === 'agent' || form === 'free' ? 1 : 8, () => hold(name)),
    );
    const measure = form === 'plain' ? 'The five-turn loan' : 'The loan with four free-form messages';
    yield {
      measure: `${measure}, with a scripted model at ${MODEL_MS} ms a call`,
      unit: 'ms',
      values,
      ...atLeast(values.agent / values.turnkeep, form === 'plain' ? 5 : 2),
    };
    yield { measure, unit: 'model calls', values: calls };
  }
}
