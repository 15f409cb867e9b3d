import { levels, pino, stdTimeFunctions, type Logger } from 'pino';

const LEVELS = [...Object.keys(levels.values), 'silent'];

/** JSON lines on stderr. They are written at once, so that none is lost with the process. */
export function createLog(env: NodeJS.ProcessEnv, fallback: string = 'info'): Logger {
  const level = env.TURNKEEP_LOG_LEVEL?.trim().toLowerCase() || fallback;
  if (!LEVELS.includes(level)) {
    throw new Error(`TURNKEEP_LOG_LEVEL is "${level}", and must be one of: ${LEVELS.join(', ')}.`);
  }
  return pino(
    {
      level,
      base: undefined,
      timestamp: stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
    },
    pino.destination({ fd: 2, sync: true }),
  );
}
