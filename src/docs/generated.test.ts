import { expect, test } from 'vitest';
import { generatePages } from '../../scripts/docs.ts';

test('the generated parts of the reference match the code', () => {
  for (const { path, written, fresh } of generatePages()) {
    expect(written, `${path} is stale. Run \`npm run docs\`.`).toBe(fresh);
  }
});
