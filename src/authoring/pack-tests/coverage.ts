/** Which rules fired, which states were entered and which responses were given. */
import type { Origins } from '../../config-repo/findings.ts';
import { ANY, UNKNOWN, type Config, type Scoped, type TurnLog } from '../../engine/index.ts';

export interface Covered {
  what: 'rules' | 'states' | 'responses';
  total: number;
  missed: { name: string; place: string | undefined }[];
}

const scopeName = ({ intent, state }: Scoped): string => `${intent}/${state}`;

export class Coverage {
  private readonly reached = new Set<string>();

  constructor(private readonly config: Config) {}

  add(reply: Scoped & { log: TurnLog }): void {
    this.reached.add(scopeName(reply));
    for (const { stage, payload } of reply.log.events) {
      this.reached.add(scopeName(payload as unknown as Scoped));
      if (stage === 'RULE_MATCH') this.reached.add(`ce_rule:${payload.ruleId as number}`);
      if (stage === 'RESOLVE_RESPONSE') this.reached.add(`ce_response:${payload.responseId as number}`);
    }
  }

  report(origins: Origins = {}): Covered[] {
    const { responses, prompts, classifiers } = this.config;
    const rules = Object.values(this.config.rules).flatMap(({ rows }) => rows);
    const from = (table: string, rows: (Scoped & { id: number })[]): (Scoped & { key: string })[] =>
      rows.map(({ id, intent, state }) => ({ key: `${table}:${id}`, intent, state }));
    const targets = rules.flatMap((rule) =>
      rule.action.kind === 'SET_STATE' ? [{ ...rule, state: rule.action.state }] : [],
    );
    // A state is placed at the last of these that names it.
    const named = [
      ...from('ce_intent_classifier', classifiers),
      ...from('ce_rule', [...rules, ...targets]),
      ...from('ce_prompt_template', prompts.rows),
      ...from('ce_response', responses.rows),
    ].filter(({ intent, state }) => intent !== ANY && state !== ANY && state !== UNKNOWN);
    const states = [...new Map(named.map((row) => [scopeName(row), row.key]))];
    const ofRows = (what: Covered['what'], rows: ReturnType<typeof from>): Covered => ({
      what,
      total: rows.length,
      missed: rows
        .filter(({ key }) => !this.reached.has(key))
        .map((row) => ({
          name: `${row.key.replace(':', ' ')} in ${scopeName(row)}`,
          place: origins[row.key],
        })),
    });
    const missed = states
      .filter(([name]) => !this.reached.has(name))
      .map(([name, key]) => ({ name: `state ${name}`, place: origins[key] }));
    return [
      ofRows('rules', from('ce_rule', rules)),
      { what: 'states', total: states.length, missed },
      ofRows('responses', from('ce_response', responses.rows)),
    ];
  }
}
