/** A page is the path's last part, and what it shows is in the query. */
import { useSyncExternalStore, type ComponentProps, type ReactNode } from 'react';

export type Params = Record<string, string | number | null | undefined>;

export function hrefOf(page: string, params: Params = {}): string {
  const given = Object.entries(params).flatMap(([name, value]) => (value ? [[name, `${value}`]] : []));
  return `./${page}${given.length > 0 ? `?${new URLSearchParams(given)}` : ''}`;
}

export function go(href: string, how: 'pushState' | 'replaceState' = 'pushState'): void {
  history[how](null, '', href);
  dispatchEvent(new PopStateEvent('popstate'));
}

function subscribe(changed: () => void): () => void {
  addEventListener('popstate', changed);
  return () => removeEventListener('popstate', changed);
}

export function useRoute(): { page: string; params: Record<string, string | undefined> } {
  const { pathname, searchParams } = new URL(useSyncExternalStore(subscribe, () => location.href));
  return { page: pathname.split('/').at(-1)!, params: Object.fromEntries(searchParams) };
}

export function Link({ href, ...rest }: ComponentProps<'a'> & { href: string }): ReactNode {
  return (
    <a
      {...rest}
      href={href}
      onClick={(event) => {
        if (event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
        event.preventDefault();
        go(href);
      }}
    />
  );
}
