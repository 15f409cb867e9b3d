/** ConvEngine's settings that would have no effect here, by the start of their names, each with the reason. */
export const REFUSED_SETTINGS: [prefix: string, reason: string][] = [
  ['DialogueActStep.SCHEMA_PROMPT', "the schema of the model's answer is fixed"],
  ['DialogueActStep.QUERY_REWRITE_SCHEMA', "the schema of the model's answer is fixed"],
  ['AgentIntentCollisionResolver.', 'the question needs no model; word it with turnkeep.wording.whichIntent'],
  ['convengine.audit.rate-limit', 'audit rows are never dropped; choose them with level and exclude-stages'],
  ['convengine.audit.dispatch', 'listeners read the stream, and never hold up a turn'],
  ['convengine.audit.persistence', "audit rows are stored in the turn's own transaction"],
  ['convengine.transport.stomp', 'there is no STOMP; use the SSE stream'],
  ['convengine.transport.sse', 'the SSE stream is always on, and resumes where it left off'],
  ['convengine.mcp.http-api.defaults.connect-timeout-ms', 'read-timeout-ms covers the whole call'],
  ['convengine.mcp.http-api.defaults.retry-on-io-exception', "the tool's safety class decides that"],
  ['convengine.experimental', 'set TURNKEEP_GENERATE_SQL=true on the gateway'],
  ['convengine.mcp.db.knowledge', 'there is no built-in knowledge tool; write it as a SQL tool'],
  ['convengine.tables', 'the tables have fixed names'],
];
