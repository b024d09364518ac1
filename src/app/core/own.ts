export const ownCalls = {};
