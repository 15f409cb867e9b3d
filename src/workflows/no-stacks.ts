// Runs once in the sandbox, before its globals are frozen. For the Web UI's call stack, the SDK records a stack
// trace for every promise, which is a tenth of all that a turn costs. Current details say more of a conversation.
Error.stackTraceLimit = 0;
