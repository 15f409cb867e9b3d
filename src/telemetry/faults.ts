/** What may be told of an error. Its message never is, since that may quote a user's words, a row or a URL. */
export interface Fault {
  type: string;
  /** Such as a SQLSTATE, `ECONNREFUSED` or a gRPC status. */
  code?: string;
  /** The PostgreSQL constraint that was broken. */
  constraint?: string;
  /** Where it was thrown, innermost first. */
  at?: string[];
  cause?: Fault;
}

const FRAMES = 5;
const CAUSES = 3;

export function faultOf(error: unknown, causes: number = CAUSES): Fault {
  if (!(error instanceof Error)) return { type: typeof error };
  const { code, constraint_name } = error as { code?: unknown; constraint_name?: string };
  return {
    type: error.constructor.name,
    code: code === undefined ? undefined : plainCode(code),
    constraint: constraint_name,
    at: framesOf(error),
    cause: error.cause && causes > 0 ? faultOf(error.cause, causes - 1) : undefined,
  };
}

/** A pack's code chooses its own error codes, and may put anything there. */
export function plainCode(code: unknown): string {
  return /^([A-Z][A-Z\d_]{0,63}|\d[\dA-Z]{0,4})$/.test(String(code)) ? String(code) : 'OTHER';
}

/** A message may have lines that look like frames, so only what follows it is read. */
function framesOf({ stack = '', message }: Error): string[] | undefined {
  const start = stack.indexOf(`: ${message}\n`);
  if (start === -1) return undefined;
  return stack
    .slice(start + message.length)
    .match(/(?<=^ {4}at ).*:\d+:\d+\)?$/gm)
    ?.slice(0, FRAMES);
}
