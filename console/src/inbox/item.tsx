import type { ReactNode } from 'react';
import { When } from '../parts/when.tsx';
import { hrefOf, Link } from '../shell/router.tsx';

/** Says what was done, and reads the inbox again. With `gone`, the item is no longer waiting. */
export type Done = (said: string, gone?: boolean) => void;

interface Props {
  title: string;
  of: { conversationId: string; customer?: string | null };
  since: string;
  tag?: ReactNode;
  children: ReactNode;
}

export function Item({ title, of: { conversationId, customer }, since, tag, children }: Props): ReactNode {
  return (
    <article className="card item stack" aria-label={`${title}, ${conversationId}`}>
      <header>
        <div className="row between">
          <h3>{title}</h3>
          {tag}
        </div>
        <p className="muted">
          <Link href={hrefOf('conversations', { id: conversationId })}>{conversationId}</Link>
          {customer && ` · Customer ${customer}`} · Since <When at={since} />
        </p>
      </header>
      {children}
    </article>
  );
}
