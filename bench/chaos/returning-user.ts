import { isDeepStrictEqual } from 'node:util';
import { agreedIn, type Overtaken } from './restore-check.ts';
import type { Scenario } from './scenario.ts';
import { UNKNOWN } from './script.ts';
import { User, type UserOptions } from './user.ts';

/**
 * A user whom the restore cut short. Their app sends its last message again, and they go on with whatever is asked,
 * agreeing again to what they had agreed to. If that leads nowhere, and they know of no write, they begin anew.
 */
export async function comeBack(
  { before }: Overtaken,
  scenario: Scenario,
  options: UserOptions,
): Promise<Pick<Overtaken, 'after' | 'anew'>> {
  const agreed = agreedIn(before, scenario);
  const tellsOfWrite = ({ text }: { text: string }) => typeof scenario.claim(text) === 'object';
  async function play(user: User): Promise<void> {
    const { heard } = user.record;
    await user.resume(before.sent.at(-1)!);
    while (!heard.some(tellsOfWrite)) {
      const { text } = heard.at(-1)!;
      const shown = scenario.shown(text);
      if (UNKNOWN.test(text)) await user.awaitNews();
      else if (shown && agreed.some((values) => isDeepStrictEqual(values, shown))) await user.say('yes');
      else if (scenario.secret?.asked.test(text)) await user.say(scenario.secret.of(before.user));
      else if (/try again/.test(text)) await user.say('try again');
      else return;
    }
  }
  const after = await new User({ ...options, idPrefix: 'r' }).play({ play });
  if (after.gaveUp || [...before.heard, ...after.heard].some(tellsOfWrite)) return { after };
  const anew = await new User({ ...options, conversationId: `${before.conversationId}-anew` }).play(scenario);
  return { after, anew };
}
