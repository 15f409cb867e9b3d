// Temporal's SDK loads this by its path with `require`, past any TypeScript loader.
import { DefaultFailureConverter } from '@temporalio/common';

/** Moves a failure's message and stack into a payload, where the codec encrypts them. */
export const failureConverter = new DefaultFailureConverter({ encodeCommonAttributes: true });
