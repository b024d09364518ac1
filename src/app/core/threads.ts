export const threadCalls = {};
