/** The tables on which SQL files run, in a PostgreSQL that lives in memory. */
import { openEmbeddedDatabase, type EmbeddedDatabase } from '../../store/connection/database.ts';
import { migrate } from '../../store/connection/migrate.ts';
import { columnsOf, keyColumn, NUMBERED_TABLES, TABLE_NAMES, type TableName } from '../rows/tables.ts';

/** The setting from which a new row learns which statement made it. */
export const STATEMENT_SETTING = 'turnkeep.statement';

export async function openScratch(): Promise<EmbeddedDatabase> {
  const scratch = await openEmbeddedDatabase();
  await migrate(scratch);
  const [link] = await scratch.query<{ name: string }>(
    `select conname as name from pg_constraint where conrelid = 'ce_mcp_db_tool'::regclass and contype = 'f'`,
  );
  await scratch.exec(`
    create sequence row_order;
    alter table ce_prompt_template add output_format text;
    alter table ce_output_schema add schema_type text;
    alter table ce_mcp_db_tool drop constraint "${link!.name}",
      add foreign key (tool_id) references ce_mcp_tool on delete cascade on update cascade;
    ${TABLE_NAMES.map(loosened).join('\n')}
    ${NUMBERED_TABLES.map(numbered).join('\n')}`);
  return scratch;
}

/** Blank and missing values are let in, to be reported row by row. */
function loosened(table: TableName): string {
  const optional = [...columnsOf(table).keys()].slice(1).map((column) => `alter ${column} drop not null`);
  return `alter table ${table} drop constraint if exists ${table}_scope_not_blank, ${optional.join(', ')},
    add row_statement int default current_setting('${STATEMENT_SETTING}', true)::int,
    add row_order bigint default nextval('row_order'), add row_generated boolean;`;
}

/**
 * Seeds mix keys of their own with generated ones, and count on a sequence that stands elsewhere. So a generated
 * key follows the highest, and makes way if a later row names it.
 */
function numbered(table: TableName): string {
  const key = keyColumn(table);
  const follow =
    table === 'ce_rule' ? 'update ce_verbose set rule_id = free where rule_id = new.rule_id;' : 'null;';
  return `alter table ${table} alter ${key} drop default;
    create function number_${table}() returns trigger language plpgsql as $$
      declare free bigint := (select coalesce(max(${key}), 0) + 1 from ${table});
      begin
        new.row_generated := new.${key} is null;
        if new.row_generated then new.${key} := free; return new; end if;
        update ${table} set ${key} = free where ${key} = new.${key} and row_generated;
        if found then ${follow} end if;
        return new;
      end $$;
    create trigger numbering before insert on ${table} for each row execute function number_${table}();`;
}
