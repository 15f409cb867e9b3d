/** All that a chaos run needs to know about one kind of conversation. */
import type { Answer } from '../../seeds/example-service.ts';
import type { UserRecord, Values, Write } from './evidence.ts';
import type { Random } from './random.ts';
import type { User } from './user.ts';

export interface Scenario {
  packs: string[];
  /** The tool whose safety class the run sets. */
  writeTool: string;
  /** The reply that asks for a secret, the messages that give one, and a user's right one. */
  secret?: { asked: RegExp; typed: RegExp; of(user: number): string };
  startService(options: ServiceOptions): Promise<Service>;
  /** One user's part, to its end. Throws if the conversation does not go as it must. */
  play(user: User, random: Random): Promise<void>;
  /** The values that a reply asks to have confirmed, if it does. */
  shown(reply: string): Values | undefined;
  /** The writes that the user agreed to, judged by their own record alone. */
  confirmed(record: UserRecord): { values: Values; at: number }[];
  /** What a reply says of the write: that it was made (with the values it names), that none was, or neither. */
  claim(reply: string): { reference: string; values: Values } | 'no write' | undefined;
}

export interface ServiceOptions {
  /** Users are numbered from 0. Each needs an account of their own, by which the service tells them apart. */
  users: number;
  /** False makes each request take effect, whatever its `Idempotency-Key`. */
  deduplicates: boolean;
  /** Every call must go through this. */
  disturb: Disturb;
}

export type Disturb = (call: { user: number; writes: boolean }, serve: () => Answer) => Promise<Answer>;

export interface Service {
  /** Tells the workers where it is. */
  env: NodeJS.ProcessEnv;
  /** Its own log of what took effect, which grows as it runs. */
  writes: Write[];
  close(): Promise<void>;
}
