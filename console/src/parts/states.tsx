/** What stands in for content that is loading, missing or out of reach. */
import type { ReactNode } from 'react';
import type { Read } from '../api.ts';

export function Loading(): ReactNode {
  return (
    <p className="loading" role="status">
      <span className="spinner" /> Loading…
    </p>
  );
}

export function Empty({ title, children }: { title: string; children?: ReactNode }): ReactNode {
  return (
    <div className="empty">
      <h2>{title}</h2>
      {children && <p>{children}</p>}
    </div>
  );
}

export function Problem({ error, retry }: { error: Error | undefined; retry?: () => void }): ReactNode {
  if (!error) return null;
  return (
    <div className="problem" role="alert">
      <span>{error.message}</span>
      {retry && (
        <button type="button" className="small" onClick={retry}>
          Try again
        </button>
      )}
    </div>
  );
}

/** What was read before stays in view under an error. */
export function Loaded<T>({
  read,
  children,
}: {
  read: Read<T>;
  children: (data: T) => ReactNode;
}): ReactNode {
  const { data, error, mutate } = read;
  return (
    <>
      <Problem error={error} retry={() => void mutate()} />
      {data === undefined ? !error && <Loading /> : children(data)}
    </>
  );
}
