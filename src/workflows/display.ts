/** What operators read in Temporal's Web UI. Search attributes bypass the payload codec, so they hold only codes. */
import { setCurrentDetails, upsertSearchAttributes, workflowInfo } from '@temporalio/workflow';
import { ATTRIBUTES, type Status } from './messages.ts';

/** An upsert costs an event, so only what has changed is sent. A new run inherits the rest. */
export function updateAttributes(status: Status): void {
  const held = workflowInfo().typedSearchAttributes;
  const changed = Object.entries(ATTRIBUTES)
    .map(([field, key]) => ({ key, value: status[field as keyof typeof ATTRIBUTES] }))
    .filter(({ key, value }) => value !== null && held.get(key) !== value);
  if (changed.length > 0)
    upsertSearchAttributes(changed as Parameters<typeof upsertSearchAttributes>[0] & []);
}

/** Details add nothing to the history. */
export function updateDetails({ intent, state, turn, version, awaiting, inFlight }: Status): void {
  const waits = inFlight.length > 0 ? inFlight.map(asCode).join(', ') : awaiting;
  const after = `after turn ${turn}${version === null ? '' : `, on configuration version ${version}`}`;
  setCurrentDetails(`${asCode(intent)} is in state ${asCode(state)}, ${after}.\n\nWaiting for ${waits}.`);
}

/** Details are Markdown, and a pack's code may name a state anything. */
function asCode(text: string): string {
  return `\`${text.replace(/[`\s]+/g, ' ')}\``;
}
