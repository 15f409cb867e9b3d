import type { Template } from './template.ts';

/** The exact locale, then its language, then a variant of that, then one with no locale, then the first. */
export function forLocale<T extends { locale: string | null }>(
  variants: readonly T[],
  locale: string | undefined,
): T {
  if (variants.length === 1) return variants[0]!;
  const wanted = locale?.toLowerCase() ?? '';
  const language = wanted.split('-')[0];
  const tests = [
    (own: string | null) => own === wanted,
    (own: string | null) => own === language,
    (own: string | null) => own?.split('-')[0] === language,
    (own: string | null) => own === null,
  ];
  const found = tests.map((fits) => variants.find((variant) => fits(variant.locale?.toLowerCase() ?? null)));
  return found.find(Boolean) ?? variants[0]!;
}

/** One template that renders the variant for its scope's locale. */
export function localized(variants: { locale: string | null; template: Template }[]): Template {
  if (variants.length === 1) return variants[0]!.template;
  return {
    source: variants[0]!.template.source,
    paths: variants.flatMap(({ template }) => template.paths),
    render: (scope) => forLocale(variants, scope.locale).template.render(scope),
  };
}
