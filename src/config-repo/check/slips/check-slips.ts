/** Looks for slips in each column that holds a pattern, a schema or a text for users. */
import type { Json } from '../../../data/json.ts';
import { itemsOf, type Config } from '../../../engine/index.ts';
import type { Compiler } from '../../compile/compiler.ts';
import { partKey, type Origins } from '../../findings.ts';
import { keyOf, type RowOf, type TableName } from '../../rows/tables.ts';
import { textsIn } from '../../texts-in.ts';
import { Names } from '../names.ts';
import { singleBraces } from './braces.ts';
import { eatenEscapes, patternSlips } from './patterns.ts';
import { formSlips, schemaSlips } from './schemas.ts';
import type { Slip } from './slip.ts';

/** The path of a text that a plan says, or of one of its locales. */
const SAID = /(?<!\b(args|with)\.)\b(say|answer|waiting|late|label)(\.[\w-]+)?$/;

export function checkSlips(compiler: Compiler, config: Config, origins: Origins): void {
  const names = new Names(
    config,
    Object.values(config.rules).flatMap(({ rows }) => rows),
  );
  const said = (intent: string, text: string | null): Slip[] =>
    singleBraces(text ?? '', (path) => !names.insteadOf(intent, path));
  const look = <Name extends TableName>(table: Name, slipsOf: (row: RowOf<Name>) => Slip[]): void => {
    compiler.each(table, (given) => {
      const row = keyOf(table, given);
      const distinct = new Map(slipsOf(given).map((slip) => [`${slip.part} ${slip.message}`, slip]));
      for (const { code, message, certain, part = '' } of distinct.values()) {
        const place = origins[partKey(table, row, part)] ?? origins[`${table}:${row}`];
        const severity = certain ? 'error' : 'warning';
        compiler.findings.push({ severity, code, table, row, message, ...(place && { place }) });
      }
    });
  };

  look('ce_intent_classifier', (row) => matching('The pattern', row.rule_type, row.pattern));
  look('ce_policy', (row) => matching('The pattern', row.rule_type, row.pattern));
  look('ce_rule', (row) => matching('match_pattern', row.rule_type, row.match_pattern));
  look('ce_output_schema', (row) => formSlips(row.json_schema as Json));
  look('ce_mcp_tool', (row) => [
    ...schemaSlips('args_schema', row.args_schema as Json),
    ...eatenEscapes('approval_when', row.approval_when ?? ''),
  ]);
  look('ce_response', (row) =>
    row.output_format === 'JSON'
      ? schemaSlips('json_schema', row.json_schema as Json)
      : said(row.intent_code, row.exact_text),
  );
  look('ce_verbose', (row) => [
    ...matching('step_value', row.step_match, row.step_value),
    ...[row.message, row.error_message].flatMap((text) => said(row.intent_code, text)),
  ]);
  look('ce_mcp_planner', (row) =>
    textsIn(row.plan).flatMap(([path, text]) =>
      SAID.test(path.join('.'))
        ? said(row.intent_code, text)
        : eatenEscapes('An expression', text).map((slip) => ({ ...slip, part: text.trim() })),
    ),
  );
  look('ce_config', settingSlips);
}

function matching(where: string, type: string, pattern: string): Slip[] {
  if (type.endsWith('JSON_PATH')) return eatenEscapes(where, pattern);
  // A phrase may really be sought with its marks.
  return patternSlips(where, pattern).map((slip) => ({ ...slip, certain: slip.certain && type === 'REGEX' }));
}

function settingSlips({ config_type, config_key, config_value: value }: RowOf<'ce_config'>): Slip[] {
  const name = `${config_type}.${config_key}`;
  if (/^turnkeep\.wording\.|question.?template$/i.test(name)) return singleBraces(value, () => false);
  if (/patterns$/i.test(name))
    return itemsOf(value).flatMap((item) => patternSlips(`In ${name}, the pattern`, item));
  return /\.regex/i.test(name) ? patternSlips(name, value) : [];
}
