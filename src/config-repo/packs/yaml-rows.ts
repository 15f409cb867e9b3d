import { isCollection, isMap, isNode, isScalar, isSeq, type Document, type Pair } from 'yaml';
import { isObject } from '../../data/json.ts';
import { messageOf } from '../../data/errors.ts';
import { parseConnection } from './connections.ts';
import { isSettingName } from '../compile/settings.ts';
import { Mistake, suggest } from '../findings.ts';
import { addFlow, type Path } from '../flows/flow-rows.ts';
import { isTextColumn, parseRow } from '../rows/parse-row.ts';
import { keyOf, TABLE_NAMES, type TableName } from '../rows/tables.ts';
import type { Draft } from './pack.ts';
import { readYaml, type YamlFile } from './yaml-document.ts';

const SECTIONS = [...TABLE_NAMES, 'flows', 'connections', 'convengine', 'turnkeep'];

export function addYamlFile(draft: Draft, file: string): void {
  const yaml = readYaml(file);
  draft.slips.push(...yaml.cutTexts());
  for (const document of yaml.documents) new RowCollector(draft, yaml, document).read();
}

class RowCollector {
  constructor(
    private readonly draft: Draft,
    private readonly yaml: YamlFile,
    private readonly document: Document,
  ) {}

  read(): void {
    const { contents } = this.document;
    this.attempt(contents, null, () => {
      for (const pair of this.pairsOf(contents, 'A pack file')) {
        this.attempt(pair.key, null, () => this.section(nameOf(pair).toLowerCase(), pair.value));
      }
    });
  }

  private section(name: string, node: unknown): void {
    if (!SECTIONS.includes(name))
      throw new Mistake('UNKNOWN_KEY', `There is no section ${name}.${suggest(name, SECTIONS)}`);
    if (name === 'connections') return this.connections(node);
    if (name === 'flows') return this.flows(node);
    if (name === 'convengine' || name === 'turnkeep') return this.settings(name, [], node);
    if (isEmpty(node)) return;
    if (!isSeq(node))
      throw new Mistake('BAD_ROW', `${name} must be a list of rows, each starting with "- ".`);
    for (const item of node.items.filter((row) => !isEmpty(row))) {
      this.attempt(item, name as TableName, () => this.row(name as TableName, item));
    }
  }

  private row(table: TableName, node: unknown): void {
    // What was typed is what a text column gets: 1.10 and true are not read as a number and a boolean.
    for (const pair of isMap(node) ? node.items : []) {
      const { value } = pair;
      if (isScalar(value) && value.value !== null && isTextColumn(table, nameOf(pair).toLowerCase())) {
        value.value = typeof value.value === 'string' ? value.value.replace(/\n$/, '') : value.source;
      }
    }
    const given = this.valueOf(node);
    const toolCode = table === 'ce_mcp_db_tool' && isObject(given) ? given.tool_code : undefined;
    if (toolCode !== undefined) delete (given as Record<string, unknown>).tool_code;
    const place = this.yaml.placeOf(node);
    this.draft.rows.push({
      table,
      row: parseRow(table, given),
      place,
      toolCode: toolCode?.toString().trim(),
    });
  }

  private flows(node: unknown): void {
    for (const pair of this.pairsOf(node, 'flows')) {
      const placeAt = (path: Path): string => {
        const inner = isCollection(pair.value) && path.length > 0 ? pair.value.getIn(path, true) : pair.key;
        return inner === undefined ? placeAt(path.slice(0, -1)) : this.yaml.placeOf(inner);
      };
      this.attempt(pair.key, null, () =>
        addFlow(this.draft, nameOf(pair), this.valueOf(pair.value), placeAt),
      );
    }
  }

  private connections(node: unknown): void {
    for (const pair of this.pairsOf(node, 'connections')) {
      this.attempt(pair.key, null, () => {
        const name = nameOf(pair);
        if (Object.hasOwn(this.draft.connections, name))
          throw new Mistake('DUPLICATE_ROW', `Two connections are named ${name}.`);
        this.draft.connections[name] = parseConnection(name, this.valueOf(pair.value));
      });
    }
  }

  /** Each setting becomes a `ce_config` row. */
  private settings(type: string, path: string[], node: unknown): void {
    if (isEmpty(node)) return;
    const key = path.join('.');
    if (isMap(node) && !isSettingName(`${type}.${key}`)) {
      for (const pair of node.items) this.settings(type, [...path, nameOf(pair)], pair.value);
      return;
    }
    this.attempt(node, 'ce_config', () => {
      const row = parseRow('ce_config', {
        config_type: type,
        config_key: key,
        config_value: this.valueOf(node),
      });
      this.draft.rows.push({ table: 'ce_config', row, place: this.yaml.placeOf(node) });
    });
  }

  private pairsOf(node: unknown, what: string): Pair[] {
    if (isEmpty(node)) return [];
    if (isMap(node)) return node.items;
    throw new Mistake('BAD_FILE', `${what} must be a mapping of names to values.`);
  }

  private valueOf(node: unknown): unknown {
    return isNode(node) ? node.toJS(this.document) : node;
  }

  private attempt(node: unknown, table: TableName | null, work: () => void): void {
    try {
      work();
    } catch (error) {
      const code = error instanceof Mistake ? error.code : 'BAD_YAML';
      const key = table && isMap(node) ? keyOf(table, node.toJSON() as object) : null;
      const place = this.yaml.placeOf(node);
      this.draft.findings.push({
        severity: 'error',
        code,
        table,
        row: key ?? null,
        message: messageOf(error),
        place,
      });
    }
  }
}

function nameOf({ key }: Pair): string {
  return String(isScalar(key) ? key.value : key).trim();
}

function isEmpty(node: unknown): boolean {
  return node === null || (isScalar(node) && node.value === null);
}
