/** The guardrail's gate: which writes need an approval, from an operator unless a rule or a hook grants it. */
import type { Call } from '../contract/state.ts';
import type { Turn } from '../turn/turn.ts';

export const APPROVAL_REQUIRED = 'SENSITIVE_ACTION_APPROVAL_REQUIRED';

/** The text, less the spacing and invisible characters that would hide a phrase from a pattern. */
export function sanitized(text: string): string {
  if (!/[^ -~]| {2}/.test(text)) return text.trim();
  return text
    .normalize('NFKC')
    .replace(/\p{Cf}/gu, '')
    .replace(/\s+/g, ' ')
    .trim();
}

export function guardedText({ settings }: Turn, text: string): string {
  return settings['convengine.flow.guardrail.sanitize-input'] ? sanitized(text) : text;
}

export function isSensitive(turn: Turn, text: string): boolean {
  const patterns = turn.settings['convengine.flow.guardrail.sensitive-patterns'];
  if (patterns.length === 0) return false;
  const guarded = guardedText(turn, text);
  return patterns.some((found) => found(guarded));
}

/** Whether the guardrail holds the write back. The whole run counts, since the last message is often a plain "yes". */
export function isGuarded(turn: Turn, call: Call): boolean {
  const { settings, run, pass } = turn;
  if (!settings['convengine.flow.guardrail.enabled'] || pass.signals.approval_granted) return false;
  if (!settings['convengine.flow.guardrail.require-approval-for-sensitive-actions']) return false;
  if (run.sensitive || settings['convengine.flow.guardrail.approval-gate-fail-closed']) return true;
  return isSensitive(turn, call.name) || isSensitive(turn, pass.text);
}
