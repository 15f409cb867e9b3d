/** A failure that the engine can name. It ends the turn with this code. */
export class TurnError extends Error {
  constructor(
    readonly code: string,
    message: string,
    /** Whether sending the message again may help. */
    readonly recoverable = false,
  ) {
    super(message);
  }
}
