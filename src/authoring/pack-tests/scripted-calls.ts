/** Answers a conversation's effects from a test's scripts. Nothing else runs, so nothing leaves the process. */
import type { Target } from '../../config-repo/compile/target.ts';
import { suggest } from '../../config-repo/findings.ts';
import type { Config } from '../../engine/index.ts';
import {
  EffectError,
  type EffectRequest,
  type TaskRequest,
  type ToolRequest,
} from '../../effects/effects.ts';
import { parseJson, readJson, writeJson, type Json, type JsonObject } from '../../data/json.ts';
import { notSent } from '../../connectors/tools/failures.ts';
import { buildRequest } from '../../connectors/tools/http/request.ts';
import { statusError } from '../../connectors/tools/http/response.ts';
import type { Code } from '../../connectors/tools/load-code.ts';
import type { Handler } from '../../connectors/tools/pack-code.ts';
import { mapResult } from '../../connectors/tools/result-mapping.ts';
import type { Mismatch, SeenCall } from './expectations.ts';
import type { Answer, Scripts } from './test-shape.ts';

const PARTS = ['tools', 'model'] as const;
type Part = (typeof PARTS)[number];
export type Scripted = Partial<Record<Part, Scripts>>;

const PURPOSES = ['understand', 'extract', 'plan', 'respond', 'disambiguate', 'summarise'];
const IMPACTS = { unsent: 'none', refused: 'refused', unknown: 'unknown' } as const;
const NOWHERE = new URL('http://service.invalid');

interface Script {
  part: Part;
  name: string;
  answers: Answer[];
  given: number;
}

export class ScriptedCalls {
  calls: SeenCall[] = [];
  prompts: string[] = [];
  private faults: Mismatch[] = [];
  private ofTurn: Script[] = [];
  private readonly standing: Script[];

  /** Of the `sources`, an earlier one comes first. */
  constructor(
    private readonly config: Config,
    private readonly code: Code,
    sources: Scripted[],
  ) {
    this.standing = sources.flatMap(scriptsIn);
  }

  beginTurn(turn: Scripted): void {
    [this.calls, this.prompts, this.faults] = [[], [], []];
    this.ofTurn = scriptsIn(turn);
  }

  /** The calls of this turn that had no answer to give. */
  get unanswered(): Mismatch[] {
    return this.faults;
  }

  /** This turn's own scripts that it did not use up. */
  get unused(): Mismatch[] {
    return this.ofTurn
      .filter(({ answers, given }) => given < answers.length)
      .map(({ part, name, answers, given }) => ({
        path: [part, name],
        message: `is scripted for this turn, which used ${given} of its ${answers.length} answer(s)`,
      }));
  }

  async perform(request: EffectRequest): Promise<Json> {
    if (request.kind !== 'model') this.calls.push(describeCall(request));
    else if (request.name !== 'summarise') this.prompts.push(...request.messages.map((one) => one.content));
    const script = [...this.ofTurn, ...this.standing].find((one) => answers(one, request));
    // No reply waits for a summary, so a test that is not about memory need not script one.
    if (!script && request.name === 'summarise') throw notSent('NOT_SCRIPTED', 'No summary is scripted.');
    if (!script) this.refuse(this.whatToScript(request));
    const answer = script.answers[Math.min(script.given++, script.answers.length - 1)]!;
    if (answer.status ?? answer.fails) throw this.failure(answer);
    const given = answer.run ? await this.runOwnCode(request) : (answer.result ?? answer.raw ?? null);
    if (request.kind === 'model') return typeof given === 'string' ? given : writeJson(given);
    const mapped = request.kind === 'tool' && answer.result === undefined;
    return mapResult(given, mapped ? targetOf(request).mapping : undefined);
  }

  private failure({ status, body, fails, code, message }: Answer): EffectError {
    const retried = this.config.settings['convengine.mcp.http-api.defaults.retry-status-codes'];
    const http = status
      ? statusError({ status, headers: new Headers() } as Response, retried, body)
      : undefined;
    const failure = { code: 'CALL_FAILED', message: 'The call failed.', ...http?.failure };
    return new EffectError(
      { ...failure, ...(code && { code }), ...(message && { message }) },
      fails ? { retryable: fails !== 'refused', impact: IMPACTS[fails] } : http!.verdict,
    );
  }

  private async runOwnCode(request: EffectRequest): Promise<Json> {
    const handler = request.kind === 'model' ? undefined : this.handlerOf(request);
    if (!handler || request.kind === 'model')
      this.refuse(
        `"run: true" is for a pack's own task or handler, and ${request.name} has none. Give it a result.`,
      );
    const { name, args, writeKey: idempotencyKey, claims = {}, timeoutMs } = request;
    const signal = AbortSignal.timeout(timeoutMs);
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise<never>((_, reject) => {
      timer = setTimeout(() => reject(new Error(`No answer came within ${timeoutMs} ms.`)), timeoutMs);
    });
    try {
      const work = handler(args, { name, idempotencyKey, claims, signal, progress: () => {} });
      return readJson(writeJson((await Promise.race([work, late])) ?? {}));
    } finally {
      clearTimeout(timer);
    }
  }

  private handlerOf(request: ToolRequest | TaskRequest): Handler<JsonObject> | undefined {
    const { tasks, tools, toolGroups } = this.code;
    if (request.kind === 'task') {
      const task = tasks.get(request.name) ?? tasks.get(beanOf(request.name));
      return task?.run.bind(task) as Handler<JsonObject> | undefined;
    }
    const target = targetOf(request);
    const ofGroup = target.type === 'handler' ? toolGroups.get(target.group.toLowerCase()) : undefined;
    return tools.get(request.name.toLowerCase()) ?? ofGroup;
  }

  private whatToScript(request: EffectRequest): string {
    const { kind, name } = request;
    const mend = (part: Part): string =>
      `Add to the turn, the test or the file:\n${part}: { ${name}: { result: ... } }`;
    if (kind === 'model')
      return `The model was asked to ${name}, and no answer is scripted. ${mend('model')}`;
    const own = this.handlerOf(request) ? `\nor { run: true } to run the pack's own code for it.` : '';
    const args = writeJson(describeCall(request).args);
    return `${name} was called with ${args}, and no answer is scripted. ${mend('tools')}${own}`;
  }

  private refuse(message: string): never {
    this.faults.push({ path: [], message });
    throw notSent('NOT_SCRIPTED', message);
  }
}

/** The scripts whose names nothing could ever ask for. */
export function strayScripts(source: Scripted, { toolByCode }: Config, { tasks }: Code): Mismatch[] {
  return scriptsIn(source).flatMap(({ part, name }) => {
    const known = part === 'model' ? PURPOSES : [...toolByCode.keys(), ...tasks.keys()];
    const own = [name, beanOf(name)].map((one) => one.toLowerCase());
    if (known.some((one) => own.includes(one.toLowerCase()) || beanOf(one).toLowerCase() === own[0]))
      return [];
    const what = part === 'model' ? 'nothing that the model is asked' : 'no tool or task of these packs';
    return [{ path: [part, name], message: `is ${what}.${suggest(name, known)}` }];
  });
}

function scriptsIn(source: Scripted): Script[] {
  return PARTS.flatMap((part) =>
    Object.entries(source[part] ?? {}).map(([name, list]) => ({
      part,
      name,
      answers: [list].flat(),
      given: 0,
    })),
  );
}

function answers({ part, name }: Script, request: EffectRequest): boolean {
  const names = request.kind === 'task' ? [request.name, beanOf(request.name)] : [request.name];
  return (
    (part === 'model') === (request.kind === 'model') &&
    names.some((one) => one.toLowerCase() === name.toLowerCase())
  );
}

/** Throws, as the real call would, where the request cannot be built. */
function describeCall(request: ToolRequest | TaskRequest): SeenCall {
  const { name, args, safety } = request;
  if (request.kind === 'task') return { name, safety, args: args.args ?? {}, slots: args.slots ?? {} };
  const target = targetOf(request);
  if (target.type !== 'http') return { name, safety, args };
  const { method, url, body } = buildRequest(NOWHERE, target, request);
  const http = `${method} ${url.pathname}${url.search}`;
  return { name, safety, args, http, body: body === undefined ? null : (parseJson(body) ?? body) };
}

function targetOf({ target }: ToolRequest): Target {
  return target as unknown as Target;
}

function beanOf(name: string): string {
  return name.split(':')[0]!;
}
