/** `turnkeep/client`: talks to a gateway, from Node or a browser. It loads nothing of the server. */
export { TurnkeepClient, type CallOptions, type SendOptions } from '../client/http/turnkeep-client.ts';
export { TurnkeepError, type ClientOptions } from '../client/http/transport.ts';
export type { Answer, PendingReply, TurnReply } from '../client/answers.ts';
export type { FeedbackReceipt, FeedbackRequest } from '../client/feedback.ts';
export type { MessageRequest } from '../client/message-request.ts';
export type { PageQuery } from '../client/paging.ts';
export type { HistoryEntry } from '../client/records.ts';
export type { Envelope, StreamEvent, StreamOptions } from '../client/stream.ts';
export { readJson, writeJson } from '../data/json.ts';
