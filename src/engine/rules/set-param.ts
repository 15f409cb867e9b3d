import { readJson, writeJson, type Json } from '../../data/json.ts';
import { ENGINE_KEYS, SETTABLE_SIGNALS } from '../convengine/signals.ts';
import { TurnError } from '../../data/turn-error.ts';
import type { Turn } from '../turn/turn.ts';

/** Sets one of `inputParams` for a rule or a hook. A signal lasts for the turn, and any other key for the run. */
export function setParam(turn: Turn, key: string, value: Json): void {
  const copy = readJson(writeJson(value));
  if (SETTABLE_SIGNALS.has(key)) Object.assign(turn.pass.signals, { [key]: copy });
  else if (ENGINE_KEYS.has(key)) throw new TurnError('INVALID_RULE_ACTION', `${key} belongs to the engine.`);
  else turn.run.params[key] = copy;
}
