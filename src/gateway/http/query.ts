import { z } from 'zod';

/** A number in a query string or a header. */
export function wholeNumber(min = 0, max = Number.MAX_SAFE_INTEGER) {
  const problem = `must be a whole number from ${min}${max < Number.MAX_SAFE_INTEGER ? ` to ${max}` : ''}`;
  return z.coerce.number(problem).int(problem).min(min, problem).max(max, problem);
}
