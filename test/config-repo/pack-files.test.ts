import { describe, expect, it } from 'vitest';
import { loadPacks } from '../../src/config-repo/packs/load-packs.ts';
import { writePack } from '../support/in-memory.ts';

const load = (text) => loadPacks([writePack({ 'a.yaml': text })]);

describe('a pack file', () => {
  it.each(['', '# Nothing\n', 'ce_intent: []'])('that holds only %j is refused', async (text) => {
    await expect(load(text)).rejects.toThrow('no row and no connection');
  });

  it.each([
    ['```yaml\nce_intent: [{intent_code: A}]\n```', /a.yaml:1 .*Markdown fence/],
    ['ce_intent:\n\u00A0\u00A0- intent_code: A', /a.yaml:2 .*no-break space/],
    ['ce_intent:\n  -\u00A0intent_code: A', /a.yaml:2 .*no-break space/],
    ['ce_intent:\n  - intent_code:\u00A0A', /a.yaml:2 .*no-break space/],
  ])('pasted as %j names the cause', async (text, cause) => {
    await expect(load(text)).rejects.toThrow(cause);
  });

  it('keeps a no-break space and a fence that are inside a text', async () => {
    const { rows } = await load(
      'ce_intent:\n  - intent_code: A\n    description: |\n      5\u00A0km\n      ```',
    );
    expect(rows.ce_intent[0].description).toBe('5\u00A0km\n```');
  });
});
