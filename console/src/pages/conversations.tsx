import { useEffect, useState, type ReactNode } from 'react';
import { useRead } from '../api.ts';
import { Attention, ATTENTION } from '../parts/attention.tsx';
import { PageHead } from '../parts/page-head.tsx';
import { Empty, Loaded } from '../parts/states.tsx';
import { When } from '../parts/when.tsx';
import type { ConversationList, ConversationSummary, Overview } from '../shapes.ts';
import { go, hrefOf, Link, useRoute, type Params } from '../shell/router.tsx';
import { Conversation } from './conversation.tsx';

const PAUSE_MS = 250;

export function Conversations(): ReactNode {
  const { id } = useRoute().params;
  return id ? <Conversation key={id} id={id} /> : <Search />;
}

/** The value, once typing has paused. */
function useSettled(value: string | undefined): string | undefined {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [value]);
  return settled?.trim() || undefined;
}

function Search(): ReactNode {
  const { q, intent, state, attention, cursor } = useRoute().params;
  const filters = { q, intent, state, attention };
  const filter = (change: Params): void =>
    go(hrefOf('conversations', { ...filters, ...change }), 'replaceState');
  const query = {
    q: useSettled(q),
    state: useSettled(state)?.toUpperCase(),
    intent,
    attention,
    cursor,
    limit: 50,
  };
  const list = useRead<ConversationList>('admin/conversations', query, { keepPreviousData: true });
  const intents = useRead<Overview>('admin/overview').data?.intents.map(({ code }) => code) ?? [];

  return (
    <div className="page">
      <PageHead title="Conversations" about="The most recently active come first." />
      <div className="filters" role="search">
        <label>
          Search
          <input
            type="search"
            maxLength={200}
            placeholder="Id, customer or last message"
            value={q ?? ''}
            onChange={(event) => filter({ q: event.target.value })}
          />
        </label>
        <label>
          Intent
          <select value={intent ?? ''} onChange={(event) => filter({ intent: event.target.value })}>
            <option value="">Any</option>
            {[...new Set([...intents, 'UNKNOWN', intent || 'UNKNOWN'])].map((code) => (
              <option key={code}>{code}</option>
            ))}
          </select>
        </label>
        <label>
          State
          <input
            placeholder="Any"
            value={state ?? ''}
            onChange={(event) => filter({ state: event.target.value })}
          />
        </label>
        <label>
          Needs
          <select value={attention ?? ''} onChange={(event) => filter({ attention: event.target.value })}>
            <option value="">No filter</option>
            {Object.entries({ any: 'Any attention', ...ATTENTION }).map(([value, name]) => (
              <option key={value} value={value}>
                {name}
              </option>
            ))}
          </select>
        </label>
      </div>
      <div className="card" aria-busy={list.isLoading}>
        <Loaded read={list}>
          {({ conversations }) =>
            conversations.length > 0 ? (
              <Table rows={conversations} />
            ) : Object.values(filters).some(Boolean) ? (
              <Empty title="No conversation matches">
                <Link href={hrefOf('conversations')}>Clear the filters</Link>
              </Empty>
            ) : (
              <Empty title="No conversations yet">
                <Link href={hrefOf('')}>Start one in the playground</Link>
              </Empty>
            )
          }
        </Loaded>
      </div>
      <nav className="row end" aria-label="More conversations">
        {cursor && (
          <Link className="button" href={hrefOf('conversations', filters)}>
            Newest
          </Link>
        )}
        {list.data?.next && (
          <Link className="button" href={hrefOf('conversations', { ...filters, cursor: list.data.next })}>
            Older
          </Link>
        )}
      </nav>
    </div>
  );
}

function Table({ rows }: { rows: ConversationSummary[] }): ReactNode {
  return (
    <table className="conversations">
      <thead>
        <tr>
          {['Conversation', 'Last message', 'Intent and state', 'Turns', 'Active'].map((name) => (
            <th key={name} scope="col">
              {name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={row.conversationId}>
            <td>
              <Link href={hrefOf('conversations', { id: row.conversationId })}>{row.conversationId}</Link>
              {row.customer && <small>Customer {row.customer}</small>}
            </td>
            <td>
              <bdi>{row.lastMessage}</bdi>
            </td>
            <td>
              <div className="row">
                <span className="tag">{row.intent}</span>
                <span className="tag accent">{row.state}</span>
                <Attention of={row} />
              </div>
            </td>
            <td>{row.turns.toLocaleString()}</td>
            <td>
              <When at={row.updatedAt} />
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
