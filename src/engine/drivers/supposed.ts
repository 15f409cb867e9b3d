/** Runs a turn on suppositions, for the checker. The pipeline is the real one, and nothing outside it is asked. */
import type { Archive, Suppositions, TurnHost, TurnInput } from '../contract/turn-contract.ts';
import type { JsonObject } from '../../data/json.ts';
import { DECIDING_STEPS, runPipeline } from '../turn/pipeline.ts';
import { Turn } from '../turn/turn.ts';

/** What the turn records goes to its suppositions, and what it says is of no account. */
class SupposedTurn extends Turn {
  override audit(stage: string, payload: JsonObject = {}): undefined {
    this.host.suppose!.note(this, stage, payload);
  }

  override say(): string {
    return '.';
  }
}

/** Gives the turn once it is through. Whatever a step or a supposition throws is thrown on. */
export async function supposeTurn(
  input: TurnInput,
  extensions: TurnHost['extensions'],
  suppose: Suppositions,
): Promise<Turn> {
  const none = (): Promise<never[]> => Promise.resolve([]);
  const archive: Archive = {
    config: () => Promise.resolve(input.config),
    recentTurns: none,
    searchTurns: none,
  };
  const model: TurnHost['effects']['model'] = (key) => Promise.resolve(suppose.modelAnswer(turn, key));
  const effects = { model } as TurnHost['effects'];
  const turn = new SupposedTurn(input, {
    archive,
    effects,
    extensions,
    suppose,
    log: { events: [], steps: [] },
  });
  await runPipeline(turn, DECIDING_STEPS);
  return turn;
}
