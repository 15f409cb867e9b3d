import { z } from 'zod';
import { admit } from '../client/admit.ts';
import {
  conversationId as conversationIdSchema,
  messageId as messageIdSchema,
  messageRequest,
  parse,
  requireWithinSize,
  type AddressedRequest,
} from '../client/message-request.ts';
import { Refusal } from '../client/refusal.ts';
import { isObject, parseJson } from '../data/json.ts';
import { auditOutsideTurn } from '../store/records/audit.ts';
import type { Database } from '../store/connection/database.ts';
import { driverError, isOutage } from '../store/connection/outages.ts';
import type { ReceivedSignal, RejectedSignal } from '../workflows/messages.ts';

export interface ReadSignal {
  received: ReceivedSignal;
  body: unknown;
  messageId: string | null;
  /** The sender says that the message is in the inbox, and that this is only its ids and text. */
  announces: boolean;
}

const NO_LONGER_STORED = 'The signal is for a message that was erased, or lost in a restore.';

const workflowId = z.object({ 'The workflow id': conversationIdSchema });

export function readSignal(received: ReceivedSignal): ReadSignal {
  const body = 'json' in received ? parseJson(received.json) : undefined;
  const fields = isObject(body) ? body : {};
  const messageId = messageIdSchema.safeParse(fields.messageId).data ?? null;
  return { received, body, messageId, announces: fields.accepted === true };
}

/** Puts signals in the inbox, in order, under the rules for HTTP. Those that break them are audited and returned. */
export async function admitSignals(
  database: Database,
  conversationId: string,
  signals: ReadSignal[],
): Promise<RejectedSignal[]> {
  const rejected: RejectedSignal[] = [];
  for (const signal of signals) {
    // It lacks the message's sender and parameters, and taking its id would bar the app's own resend.
    if (signal.announces) {
      rejected.push({ messageId: signal.messageId, errorCode: 'NOT_FOUND', message: NO_LONGER_STORED });
      continue;
    }
    try {
      await admit(database, requestIn(signal, conversationId), 'signal');
    } catch (error) {
      if (isOutage(error)) throw error;
      const errorCode = error instanceof Refusal ? error.errorCode : 'INTERNAL_ERROR';
      const payload = { messageId: signal.messageId, errorCode, message: driverError(error).message };
      rejected.push(payload);
      if (!conversationIdSchema.safeParse(conversationId).success) continue;
      const event = { key: signal.received.key, stage: 'SIGNAL_REJECTED', payload };
      await auditOutsideTurn(database, conversationId, event);
    }
  }
  return rejected;
}

function requestIn({ received, body }: ReadSignal, conversationId: string): AddressedRequest {
  parse(workflowId, { 'The workflow id': conversationId });
  if ('problem' in received) throw new Refusal('INVALID_REQUEST', received.problem);
  requireWithinSize(received.json);
  const request = parse(messageRequest, body);
  if (!request.messageId) throw new Refusal('INVALID_REQUEST', 'messageId is required in a signal.');
  if ((request.conversationId ?? conversationId) !== conversationId) {
    throw new Refusal('INVALID_REQUEST', 'conversationId differs from the id of the workflow.');
  }
  return { ...request, conversationId } as AddressedRequest;
}
