/** One LangGraph peer, `agent` or `graph`, on its PostgreSQL checkpointer and behind the same HTTP server as Turnkeep. */
import { PostgresSaver } from '@langchain/langgraph-checkpoint-postgres';
import Fastify from 'fastify';
import { agentPeer } from './agent.ts';
import { graphPeer } from './graph.ts';

/** Takes a turn, and gives its reply. */
export type Peer = (conversationId: string, message: string) => Promise<string>;

const form = process.argv[2] as 'agent' | 'graph';
const checkpointer = PostgresSaver.fromConnString(process.env.DATABASE_URL!, { schema: `langgraph_${form}` });
await checkpointer.setup();
const peer = { agent: agentPeer, graph: graphPeer }[form](checkpointer);

const app = Fastify();
app.post<{ Body: { conversationId: string; message: string } }>(
  '/api/v1/conversation/message',
  async ({ body }) => ({
    success: true,
    payload: { type: 'TEXT', value: await peer(body.conversationId, body.message) },
  }),
);
console.log(await app.listen({ host: '127.0.0.1', port: 0 }));
