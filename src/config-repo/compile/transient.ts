/** A transient write only proves who the user is. Whether a write is one cannot be told from its arguments. */
import type { CallStep, Plan } from '../../engine/index.ts';

const DEFAULT_RESENDS = 2;

/** The slots and results that the call's arguments read. */
export function rootsOf({ args = [] }: Pick<CallStep, 'args'>): string[] {
  return args.flatMap(([, { paths }]) => paths.map(([root]) => root!));
}

/** Throws for the writes that may be transient and do not say. `resent` names the calls that a user may ask for again. */
export function refuseUndeclared(calls: CallStep[], resent: string[]): void {
  const causes = calls.flatMap(({ name, seals, transient, secrets }) => {
    if (!seals || transient !== undefined) return [];
    if (secrets.length > 0) return `The write ${name} takes the secret ${secrets[0]}.`;
    return resent.includes(name) ? `The write ${name} is named by resend.` : [];
  });
  if (causes.length === 0) return;
  throw new Error(
    `${causes.join(' ')} Give such a write "transient: true" if it only sends or checks a code, so that it is made ` +
      'again for each yes. Give it "transient: false" if it does what the user asked for, and must be made once.',
  );
}

/** A code may be asked for again where its check takes the result of the transient call that sent it. */
export function impliedResends(calls: CallStep[]): Plan['resendable'] {
  const entries = calls.flatMap((proof) => {
    const sender = calls.find(({ name, transient }) => transient && rootsOf(proof).includes(name));
    return sender
      ? proof.secrets.map((slot) => [slot, { step: sender.name, max: DEFAULT_RESENDS }] as const)
      : [];
  });
  return new Map(entries);
}
