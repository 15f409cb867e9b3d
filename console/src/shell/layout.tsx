import { useEffect, useRef, type ReactNode } from 'react';
import { useInbox } from '../inbox/use-inbox.ts';
import { Conversations } from '../pages/conversations.tsx';
import { Flow } from '../pages/flow.tsx';
import { Inbox } from '../pages/inbox.tsx';
import { Playground } from '../pages/playground.tsx';
import { Versions } from '../pages/versions.tsx';
import { Empty } from '../parts/states.tsx';
import { currentSession, signOut } from '../session.ts';
import { Boundary } from './boundary.tsx';
import mark from './mark.svg';
import { hrefOf, Link, useRoute } from './router.tsx';

const PAGES = [
  { path: '', title: 'Playground', View: Playground, icon: 'M4 5h16v11H10l-6 4z' },
  {
    path: 'flow',
    title: 'Flow',
    View: Flow,
    icon: 'M9 3h6v5H9zM3 16h6v5H3zM15 16h6v5h-6zM12 8v4M6 16v-4h12v4',
  },
  { path: 'conversations', title: 'Conversations', View: Conversations, icon: 'M4 6h16M4 12h16M4 18h10' },
  { path: 'inbox', title: 'Inbox', View: Inbox, icon: 'M3 13l3-8h12l3 8v6H3zM3 13h5l1 3h6l1-3h5' },
  {
    path: 'versions',
    title: 'Versions',
    View: Versions,
    icon: 'M4 12a8 8 0 1 0 3-6.200L4 9M4 4v5h5M12 8v4l3 2',
  },
];

export function Layout(): ReactNode {
  const { page, params } = useRoute();
  const current = PAGES.find(({ path }) => path === page);
  const { count } = useInbox();
  const session = currentSession();
  const main = useRef<HTMLElement>(null);

  // As after a page load, the keyboard goes on from the top of what is new.
  const place = `${page} ${params.id}`;
  const shown = useRef(place);
  useEffect(() => {
    if (shown.current !== place) main.current?.focus();
    shown.current = place;
  }, [place]);
  useEffect(() => void (document.title = `${current?.title ?? 'Not found'} · Turnkeep`), [current]);

  return (
    <div className="layout">
      <button className="skip" onClick={() => main.current?.focus()}>
        Skip to content
      </button>
      <header className="sidebar">
        <div className="brand">
          <img src={mark} alt="" width={24} height={24} /> Turnkeep
        </div>
        <nav aria-label="Pages">
          {PAGES.map(({ path, title, icon }) => (
            <Link key={path} href={hrefOf(path)} aria-current={path === page ? 'page' : undefined}>
              <svg viewBox="0 0 24 24" aria-hidden="true">
                <path d={icon} />
              </svg>
              {title}
              {path === 'inbox' && count && <span className="count">{count}</span>}
            </Link>
          ))}
        </nav>
        {session && (
          <div className="account">
            <span>{session.operator || 'Admin'}</span>
            <button className="small" onClick={signOut}>
              Sign out
            </button>
          </div>
        )}
      </header>
      <main ref={main} tabIndex={-1} key={page}>
        <Boundary>
          {current ? (
            <current.View />
          ) : (
            <Empty title="There is no such page">Choose one from the menu.</Empty>
          )}
        </Boundary>
      </main>
    </div>
  );
}
