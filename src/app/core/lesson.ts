export const lessonCalls = {};
