export { conversation } from './conversation.ts';
export { retention } from './retention.ts';
