import { MemorySaver } from '@langchain/langgraph';
import { graphPeer } from './graph.ts';
import type { Peer } from './server.ts';

export const graphInMemory = (): Peer => graphPeer(new MemorySaver());
