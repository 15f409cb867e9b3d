import type { Permission } from '../../engine/index.ts';
import { readJson, writeJson, type JsonObject } from '../../data/json.ts';
import { messageOf } from '../../data/errors.ts';
import { variantsOf } from '../compile/parts.ts';
import type { Text } from '../compile/plan-shape.ts';
import { Mistake } from '../findings.ts';
import type { Draft } from '../packs/pack.ts';
import { parseRow } from '../rows/parse-row.ts';
import type { TableName } from '../rows/tables.ts';
import { FlowNames } from './flow-names.ts';

/** Keys and list positions, from the flow down. */
export type Path = (string | number)[];

/** Gathers one flow's rows, each with the line of the step that it came from. */
export class FlowBuilder {
  readonly names = new FlowNames();
  readonly properties: JsonObject = {};
  /** The `keep` list of each choice slot. */
  readonly kept = new Map<string, string[]>();
  /** The line of the step that first collects each slot. */
  readonly slotPlaces = new Map<string, string>();
  private readonly states = new Set<string>();

  constructor(
    private readonly draft: Draft,
    readonly intent: string,
    private readonly placeAt: (path: Path) => string,
  ) {}

  add(path: Path, table: TableName, row: object, parts?: Map<string, string>): void {
    const plain = readJson(writeJson(row)) as JsonObject;
    this.draft.rows.push({ table, row: parseRow(table, plain), place: this.placeAt(path), parts });
  }

  /** A mistake in one step is reported at its line, and the others are still read. */
  attempt<T>(path: Path, work: () => T): T[] {
    try {
      return [work()];
    } catch (error) {
      const code = error instanceof Mistake ? error.code : 'BAD_PLAN';
      this.draft.findings.push({
        severity: 'error',
        code,
        table: 'flows',
        row: this.intent,
        message: messageOf(error),
        place: this.placeAt(path),
      });
      return [];
    }
  }

  /** Adds a state that asks something, and gives its code, which is numbered if it is taken. */
  question(path: Path, wanted: string, mode: 'COLLECT' | 'CONFIRM', text: Text): string {
    let state_code = wanted;
    for (let count = 2; this.states.has(state_code); count++) state_code = `${wanted}_${count}`;
    this.states.add(state_code);
    for (const slot of Object.keys(this.properties).slice(this.slotPlaces.size))
      this.slotPlaces.set(slot, this.placeAt(path));
    this.mode(path, state_code, mode);
    for (const { locale, source } of variantsOf(text)) {
      this.add(path, 'ce_response', { intent_code: this.intent, state_code, exact_text: source, locale });
    }
    return state_code;
  }

  mode(path: Path, state_code: string, interaction_mode: string, allows?: Permission[]): void {
    const row = { intent_code: this.intent, state_code, response_type: 'TEXT', interaction_mode };
    this.add(path, 'ce_prompt_template', { ...row, interaction_contract: allows && { allows } });
  }

  /** A choice keeps only those fields of its item that the flow goes on to use. */
  keepFieldsInUse(): void {
    for (const [slot, keep] of this.kept) {
      keep.push(
        ...[...(this.names.fields.get(slot) ?? [])].filter(
          (field) => ![...keep, 'value', 'label'].includes(field),
        ),
      );
    }
  }
}
