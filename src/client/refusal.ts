const STATUS = {
  INVALID_REQUEST: 400,
  UNAUTHORIZED: 401,
  FORBIDDEN: 403,
  NOT_FOUND: 404,
  MESSAGE_ID_CONFLICT: 409,
  OUTCOME_NOT_UNKNOWN: 409,
  MAY_STILL_BE_SENT: 409,
  NOT_WAITING: 409,
  WRITES_UNSETTLED: 409,
  BODY_TOO_LARGE: 413,
  TOO_MANY_UNANSWERED: 429,
  RATE_LIMITED: 429,
  UNAVAILABLE: 503,
} as const;

/** A request that was not accepted, with a message fit to show its sender. */
export class Refusal extends Error {
  constructor(
    readonly errorCode: keyof typeof STATUS,
    message: string,
    /** For a 429 or a 503. */
    readonly retryAfterSeconds = 1,
  ) {
    super(message);
  }

  get status(): number {
    return STATUS[this.errorCode];
  }
}
