import { levels, pino, stdTimeFunctions, type Logger } from 'pino';

const LEVELS = [...Object.keys(levels.values), 'silent'];
const HELD_BYTES = 2 ** 20;

/** JSON lines on stderr. They are written at once, so that none is lost with the process. */
export function createLog(env: NodeJS.ProcessEnv, fallback: string = 'info'): Logger {
  const level = env.TURNKEEP_LOG_LEVEL?.trim().toLowerCase() || fallback;
  if (!LEVELS.includes(level)) {
    throw new Error(`TURNKEEP_LOG_LEVEL is "${level}", and must be one of: ${LEVELS.join(', ')}.`);
  }
  const stderr = pino.destination({ fd: 2, sync: true, maxLength: HELD_BYTES });
  // A log that cannot be written, as on a full disk, must not fail the work. An empty write tries the held lines.
  stderr.on('error', () => {}).on('drop', () => stderr.write(''));
  return pino(
    {
      level,
      base: undefined,
      timestamp: stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
    },
    stderr,
  );
}
