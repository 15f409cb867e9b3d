/** `ce_config` rows, which hold the settings, the engine's wording and the word lists. */
import {
  DEFAULT_SETTINGS,
  DEFAULT_WORDING,
  itemsOf,
  SETTINGS,
  type Config,
  type Phrase,
  type SettingName,
} from '../../engine/index.ts';
import { localized } from '../../expressions/templates/localized.ts';
import { checkWordList, compileLexicon, successorOf } from '../../language/index.ts';
import { Mistake, suggest } from '../findings.ts';
import { inColumn, type Compiler } from './compiler.ts';
import { refuseDoubledBackslashes, template } from './parts.ts';
import { REFUSED_SETTINGS } from './refused-settings.ts';

/** As in Spring, `ttl-turns`, `ttlTurns` and `TTL_TURNS` are one name. */
const relaxed = (name: string): string => name.toLowerCase().replace(/[-_\s]/g, '');

const ALIASES: Record<string, SettingName> = {
  'McpPlanner.DB_SYSTEM_PROMPT': 'McpPlanner.SYSTEM_PROMPT',
  'McpPlanner.DB_USER_PROMPT': 'McpPlanner.USER_PROMPT',
  'McpToolStep.MCP_TOOL_MAX_LOOPS': 'convengine.mcp.tool-max-loops',
};
const NAMES = new Map([
  ...Object.keys(SETTINGS).map((name) => [relaxed(name), name as SettingName] as const),
  ...Object.entries(ALIASES).map(([alias, name]) => [relaxed(alias), name] as const),
]);
const isAlias = (name: string): boolean =>
  Object.keys(ALIASES).some((alias) => relaxed(alias) === relaxed(name));

export function isSettingName(name: string): boolean {
  return NAMES.has(relaxed(name));
}

export function compileSettings(compiler: Compiler): Pick<Config, 'settings' | 'wording' | 'lexicon'> {
  const [settings, preferred] = [{}, {}] as [Record<string, unknown>, Record<string, unknown>];
  const wording = { ...DEFAULT_WORDING };
  const variants = new Map<Phrase, Parameters<typeof localized>[0]>();
  const words: Record<'extend' | 'replace', Record<string, string[]>> = { extend: {}, replace: {} };

  compiler.each('ce_config', ({ config_id, config_type, config_key, config_value: value }) => {
    const given = `${config_type}.${config_key}`;
    const [, phrase, locale = null] =
      /^turnkeep\.wording\.([^.]+)(?:\.(?:default|(.+)))?$/i.exec(given) ?? [];
    const [, how, list] = /^turnkeep\.words\.(extend|replace)\.(.+)$/i.exec(given) ?? [];
    if (phrase) {
      const name = phraseNamed(phrase);
      const others = variants.get(name) ?? [{ locale: null, template: DEFAULT_WORDING[name] }];
      variants.set(name, [
        { locale, template: template(given, value.trim()) },
        ...others.filter((one) => one.locale !== locale),
      ]);
      wording[name] = localized(variants.get(name)!);
    } else if (how && list) {
      const change = how.toLowerCase() as keyof typeof words;
      inColumn(given, 'BAD_SETTING', () => checkWordList(list, itemsOf(value)));
      const successor = successorOf(list);
      if (successor) {
        const message = `The word list ${list} no longer exists, and its phrases are not used. Put them in ${successor}.`;
        compiler.report('ce_config', config_id, 'RETIRED_WORD_LIST', message, 'warning');
      } else words[change][list] = itemsOf(value);
    } else {
      const name = settingNamed(given);
      if (name.includes('REGEX_')) refuseDoubledBackslashes(given, value);
      (isAlias(given) ? preferred : settings)[name] = inColumn(given, 'BAD_SETTING', () =>
        SETTINGS[name].read(value),
      );
    }
  });
  return {
    settings: { ...DEFAULT_SETTINGS, ...settings, ...preferred },
    wording,
    lexicon: compileLexicon(words),
  };
}

function settingNamed(given: string): SettingName {
  const name = NAMES.get(relaxed(given));
  if (name) return name;
  const refusal = REFUSED_SETTINGS.find(([prefix]) => relaxed(given).startsWith(relaxed(prefix)));
  if (refusal)
    throw new Mistake('UNSUPPORTED_SETTING', `${given} is not supported: ${refusal[1]}. Remove it.`);
  throw new Mistake(
    'UNKNOWN_SETTING',
    `There is no setting ${given}.${suggest(given, Object.keys(SETTINGS))}`,
  );
}

function phraseNamed(given: string): Phrase {
  const phrases = Object.keys(DEFAULT_WORDING) as Phrase[];
  const phrase = phrases.find((name) => relaxed(name) === relaxed(given));
  if (phrase) return phrase;
  throw new Mistake('UNKNOWN_SETTING', `There is no wording named ${given}.${suggest(given, phrases)}`);
}
