import { pino, type Logger } from 'pino';

export function createLog(env: NodeJS.ProcessEnv): Logger {
  return pino(
    { level: env.TURNKEEP_LOG_LEVEL || 'info', base: undefined },
    pino.destination({ fd: 2, sync: true }),
  );
}
