import { readdirSync, readFileSync } from 'node:fs';
import { Worker } from '@temporalio/worker';
import { pino } from 'pino';
import { expect, it } from 'vitest';
import { installTemporalRuntime } from '../../src/cli/process/temporal-runtime.ts';
import { workflowBundle } from '../../src/worker/workflow-bundle.ts';

installTemporalRuntime(pino({ level: 'silent' }));

const FOLDER = 'test/fixtures';
const saved = (name: string) => readFileSync(`${FOLDER}/${name}`, 'utf8');
const replay = async (history: string) =>
  Worker.runReplayHistory({ workflowBundle: await workflowBundle() }, JSON.parse(history));

const histories = readdirSync(FOLDER, { recursive: true, encoding: 'utf8' }).filter((path) =>
  /histories.+json$/.test(path),
);

it.each(histories)('replays %s', async (name) => {
  await expect(replay(saved(name))).resolves.toBeUndefined();
});

it('fails on a history that was tampered with', async () => {
  const tampered = saved('histories/loan.json').replace('"callTool"', '"runTask"');

  await expect(replay(tampered)).rejects.toThrow(/nondetermin/i);
});
