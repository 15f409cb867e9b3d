import { homedir } from 'node:os';
import { join } from 'node:path';

/** This user's folder for what can be built or fetched again. */
export function cacheFolder(): string {
  return join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'turnkeep');
}
