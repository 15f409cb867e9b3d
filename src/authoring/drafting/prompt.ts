import { writeJson } from '../../data/json.ts';
import type { ModelRequest } from '../../effects/effects.ts';
import { packFileSchema } from '../pack-tests/file-schemas.ts';
import type { DraftRequest } from './draft-pack.ts';

/** A draft with hundreds of findings has a few causes, which the first ones show. */
const FINDINGS_SHOWN = 30;

export function draftingPrompt(
  request: DraftRequest,
  last: { pack: string; warnings: string[] } | undefined,
): ModelRequest['messages'] {
  const instructions = [
    'You write one YAML pack file for Turnkeep, which runs transactional conversations.',
    'Answer with the YAML alone. The request is JSON, and describes the conversation that is wanted.',
    'Use "flows". A flow has a regular expression in "match", and "steps" that collect, confirm, call and say.',
    'Texts are templates, in which {{name}} gives a slot. Every write needs a "confirm" step before it.',
    'Declare each service under "connections". Use no task or handler, as there is no code.',
    'If includeMcp is false, call no tool.',
    `The file must fit this JSON Schema: ${writeJson(packFileSchema())}`,
  ];
  const repair =
    last &&
    `Your last draft:\n${last.pack}\n\nMend these findings, and give the whole file again:\n` +
      last.warnings.slice(0, FINDINGS_SHOWN).join('\n');
  return [
    { role: 'system', content: instructions.join('\n') },
    { role: 'user', content: writeJson(request) },
    ...(repair ? [{ role: 'user' as const, content: repair }] : []),
  ];
}
